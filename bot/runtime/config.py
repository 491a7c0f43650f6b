"""Reads the settings from the environment and from `.env` in the working folder. The environment wins."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from bot.errors import Fatal
from bot.runtime.env_file import append_value, read_values, unquoted

NAMES = (
    "DISCORD_TOKEN", "DATABASE_URL", "BACKUP_DAYS", "LOG_LEVEL", "COMPUTER_DELAY", "SHARD_COUNT", "SHARD_IDS",
    "CACHE_DIR",
)  # fmt: skip
LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")
LONGEST_COMPUTER_DELAY = 60
TOKEN_REMEDY = (
    "Copy the token from the Bot page of your application at https://discord.com/developers/applications "
    "(Reset Token) and put DISCORD_TOKEN=<the token> in a .env file in this folder, or in the environment."
)
TOKEN_REJECTED = f"Discord rejected DISCORD_TOKEN. {TOKEN_REMEDY}"
_GARBLED = re.compile("[\ufffd\x00-\x08\x0e-\x1f\x7f-\x9f]")


@dataclass(frozen=True, slots=True)
class Settings:
    token: str = field(default="", repr=False)
    database_url: str = field(default="sqlite:///trotter.db", repr=False)
    log_level: str = "INFO"
    computer_delay: float = 1.5
    shard_count: int | None = None
    shard_ids: tuple[int, ...] | None = None
    cache_folder: Path | None = None
    backup_days: int = 7  # how long the copies of a SQLite file are kept; 0 if none are made
    database_chosen: bool = field(default=False, compare=False)  # DATABASE_URL was set, if only to its default

    def require_token(self) -> str:
        """Return the token, or raise Fatal if it is missing or malformed."""
        if not self.token:
            raise Fatal(f"DISCORD_TOKEN is not set. {TOKEN_REMEDY} To play without a token, run the demo command.")
        if not re.fullmatch(r"[\w.-]+", self.token, re.ASCII):
            raise Fatal(f"DISCORD_TOKEN holds spaces or other characters that no token has. {TOKEN_REMEDY}")
        return self.token


def load_settings() -> Settings:
    return parse_settings(read_environment())


def cache_folder() -> Path | None:
    """Read CACHE_DIR alone, for commands that need no other setting."""
    return _folder(_require_clean_text("CACHE_DIR", read_environment().get("CACHE_DIR", "")))


def read_environment(env_file: Path = Path(".env")) -> dict[str, str]:
    """Return the raw text of each setting that has a value."""
    found = {}
    for source in (read_values(env_file, NAMES), os.environ):
        for name in NAMES:
            if value := unquoted(source.get(name) or ""):
                found[name] = value
    return found


def check_settings(values: Mapping[str, str]) -> tuple[Settings, list[str]]:
    """Parse the valid settings, and return them with an error message for each of the rest."""
    usable: dict[str, str] = {}
    problems = []
    for name in filter(values.__contains__, NAMES):
        try:
            parse_settings(usable | {name: values[name]})
        except Fatal as error:
            problems.append(str(error))
        else:
            usable[name] = values[name]
    return parse_settings(usable), problems


def parse_settings(values: Mapping[str, str]) -> Settings:
    """Parse the settings' text, and raise Fatal at the first bad value."""
    for name, value in values.items():
        _require_clean_text(name, value)
    defaults = Settings()
    shard_count = _shard_count(values["SHARD_COUNT"]) if "SHARD_COUNT" in values else None
    return Settings(
        token=unquoted(re.sub(r"(?i)^bot\s+", "", values.get("DISCORD_TOKEN", ""))),
        database_url=values.get("DATABASE_URL", defaults.database_url),
        log_level=_log_level(values.get("LOG_LEVEL", defaults.log_level)),
        computer_delay=_delay(values["COMPUTER_DELAY"]) if "COMPUTER_DELAY" in values else defaults.computer_delay,
        shard_count=shard_count,
        shard_ids=_shard_ids(values["SHARD_IDS"], shard_count) if "SHARD_IDS" in values else None,
        cache_folder=_folder(values.get("CACHE_DIR")),
        backup_days=_backup_days(values["BACKUP_DAYS"]) if "BACKUP_DAYS" in values else defaults.backup_days,
        database_chosen="DATABASE_URL" in values,
    )


def save_token(token: str, env_file: Path = Path(".env")) -> None:
    """Append the token to `.env`, where it overrides any earlier one, and make the file private. Raises OSError."""
    append_value(env_file, "DISCORD_TOKEN", token)


def _require_clean_text(name: str, value: str) -> str:
    if _GARBLED.search(value):
        raise Fatal(f"{name} holds characters that cannot be read. Save .env as UTF-8, and type that line again.")
    return value


def _bad_value(name: str, value: str, wanted: str) -> Fatal:
    # A long value may be a token or a password on the wrong line.
    shown = repr(value) if len(value) <= 16 else "a value that cannot be used"
    return Fatal(f"{name} is set to {shown}. Set it to {wanted}, or remove it.")


def _log_level(value: str) -> str:
    level = "WARNING" if value.upper() == "WARN" else value.upper()
    if level not in LOG_LEVELS:
        raise _bad_value("LOG_LEVEL", value, f"one of {', '.join(LOG_LEVELS)}")
    return level


def _delay(value: str) -> float:
    if not re.fullmatch(r"\d+\.?\d*|\.\d+", value, re.ASCII) or float(value) > LONGEST_COMPUTER_DELAY:
        raise _bad_value(
            "COMPUTER_DELAY", value, f"a number of seconds from 0 to {LONGEST_COMPUTER_DELAY}, such as 1.5"
        )
    return float(value)


def _backup_days(value: str) -> int:
    if not re.fullmatch(r"\d{1,4}", value, re.ASCII):
        raise _bad_value("BACKUP_DAYS", value, "a whole number of days from 1 to 9999, or to 0 for no backups")
    return int(value)


def _shard_count(value: str) -> int:
    if not re.fullmatch(r"[1-9]\d{0,4}", value, re.ASCII):
        raise _bad_value("SHARD_COUNT", value, "a whole number from 1 to 99999")
    return int(value)


def _shard_ids(value: str, count: int | None) -> tuple[int, ...]:
    if count is None:
        raise Fatal("SHARD_IDS needs SHARD_COUNT. Set that to the number of shards over all your processes.")
    ids: set[int] = set()
    for part in re.split(r"[\s,]+", value.strip("[], ")):
        span = re.fullmatch(r"(\d{1,5})(?:-(\d{1,5}))?", part, re.ASCII)
        if not span or not int(span[1]) <= int(span[2] or span[1]) < count:
            raise _bad_value("SHARD_IDS", value, f"numbers from 0 to {count - 1}, such as 0,1 or 0-3")
        ids.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return tuple(sorted(ids))


def _folder(value: str | None) -> Path | None:
    if not value:
        return None
    try:
        os.fsencode(value)
        return Path(value).expanduser()
    except (RuntimeError, ValueError):  # no such home folder, or letters that this system's locale lacks
        raise _bad_value("CACHE_DIR", value, "a folder's full path") from None
