"""Parses DATABASE_URL, in the forms that people and hosting services write it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from bot.errors import Fatal

_FORMS = "Write it as sqlite:///trotter.db or postgres://user:password@host:5432/name."
_FILE_SUFFIXES = (".db", ".sqlite", ".sqlite3")
_SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
# asyncpg would send any other parameter to the server as a setting, and hosts add some meant for other drivers.
_PARAMETERS = {
    "host", "port", "user", "password", "passfile", "application_name", "options", "target_session_attrs",
    "sslmode", "sslrootcert", "sslcert", "sslkey", "sslcrl", "sslpassword",
}  # fmt: skip
_HOSTS_WITH_VOLUMES = {  # keyed by an environment variable that the service sets
    "RAILWAY_ENVIRONMENT": "Railway",
    "RAILWAY_ENVIRONMENT_ID": "Railway",
    "RAILWAY_ENVIRONMENT_NAME": "Railway",
    "RAILWAY_PROJECT_ID": "Railway",
    "RENDER": "Render",
    "FLY_APP_NAME": "Fly",
}


@dataclass(frozen=True, slots=True)
class SqliteAddress:
    file: Path

    def __str__(self) -> str:
        return f"the SQLite file {self.file}"


@dataclass(frozen=True, slots=True)
class PostgresAddress:
    dsn: str = field(repr=False)
    name: str

    def __str__(self) -> str:
        return f"the PostgreSQL database {self.name}"


Address = SqliteAddress | PostgresAddress


def parse_address(text: str, source: str = "DATABASE_URL") -> Address:
    """Parse a database URL or the path of a SQLite file, or raise Fatal.

    `source` names the setting in error messages. They never repeat the text, which may hold a password.
    """
    if "://" not in text and text.endswith(_FILE_SUFFIXES):
        return _sqlite(text)
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise Fatal(f"{source} is not a database URL. {_FORMS}") from None
    engine = url.drivername.partition("+")[0].lower()
    if engine == "sqlite":
        if url.host or not url.database or url.database == ":memory:":
            raise Fatal(f"{source} names no SQLite file, and games have to outlive the process. {_FORMS}")
        return _sqlite(url.database)
    if engine in ("postgres", "postgresql"):
        return _postgres(url, text, source)
    raise Fatal(f"{source} is for a database other than SQLite or PostgreSQL. {_FORMS}")


def check_disk(address: Address, environment: Mapping[str, str], *, chosen: bool) -> str | None:
    """Raise Fatal if the SQLite file is on a disk that the hosting service wipes.

    If the host has `chosen` that file by setting DATABASE_URL, return a warning instead.
    """
    danger = _danger(address.file, environment) if isinstance(address, SqliteAddress) else None
    if danger and not chosen:
        raise Fatal(f"{danger} To use this disk all the same, set DATABASE_URL to sqlite:///trotter.db.")
    return danger


def _danger(file: Path, environment: Mapping[str, str]) -> str | None:
    if "DYNO" in environment:
        return (
            "This dyno's disk is wiped at every restart, about daily, and with SQLite ALL GAMES AND RATINGS ARE LOST. "
            "Add a PostgreSQL database and set DATABASE_URL to it."
        )
    host = next((host for variable, host in _HOSTS_WITH_VOLUMES.items() if variable in environment), None)
    folder = file.absolute().parent
    if host is None or (os.path.ismount(folder) and folder != folder.parent):
        return None
    return (
        f"{host} wipes its disk at every deploy, and unless {folder} is on a volume ALL GAMES AND RATINGS ARE LOST. "
        "Set DATABASE_URL to a PostgreSQL database, or to a file on a volume, such as sqlite:////data/trotter.db."
    )


def _sqlite(path: str) -> SqliteAddress:
    try:
        os.fsencode(path)
    except UnicodeEncodeError:
        raise Fatal("The database's file name has letters that this system's locale lacks. Set PYTHONUTF8=1.") from None
    return SqliteAddress(Path(os.path.expanduser(path)))  # noqa: PTH111 - unlike Path.expanduser, it never raises


def _postgres(url: URL, text: str, source: str) -> PostgresAddress:
    if "@" in f"{url.host}{url.database}" or (url.password and "@" in text.partition("?")[2]):
        raise Fatal(f"{source} can be read in two ways. In the password, write @ as %40 and ? as %3F.")
    query = {name: value for name, value in url.query.items() if name in _PARAMETERS}
    if isinstance(ssl := url.query.get("ssl"), str):
        query.setdefault("sslmode", {"true": "require", "false": "disable"}.get(ssl, ssl))
    if query.get("sslmode", "prefer") not in _SSL_MODES:
        raise Fatal(f"{source} has an unknown sslmode. Use one of {', '.join(_SSL_MODES)}.")
    dsn = url.set(drivername="postgresql", query=query).render_as_string(hide_password=False)
    return PostgresAddress(dsn, f"{url.database or url.username} on {url.host or 'this machine'}")
