import asyncio
from pathlib import Path
from urllib.parse import quote

import pytest
import sqlalchemy as sa

from bot.errors import Fatal
from bot.storage.engines.address import SqliteAddress, check_disk, parse_address
from bot.storage.engines.certificates import system_trust
from bot.storage.engines.connections import open_database
from tests.support.certificates import write_certificate
from tests.support.database_contents import opened, run_sql, unmigrated
from tests.support.optional import require
from tests.support.postgres import PASSWORD, USER, find_programs, running_cluster


async def ask(url, question):
    async with unmigrated(url) as database, database.read() as connection:
        return await connection.scalar(sa.text(question))


@pytest.mark.parametrize(
    ("text", "file"),
    [
        ("sqlite:///trotter.db", "trotter.db"),
        ("sqlite+aiosqlite:///data/games", "data/games"),
        ("sqlite:////var/lib/trotter/trotter.db", "/var/lib/trotter/trotter.db"),
        ("sqlite:///~/game night.db", "~/game night.db"),
        ("backups/monday.sqlite3", "backups/monday.sqlite3"),
        ("~no-such-user/games.db", "./~no-such-user/games.db"),
    ],
)
def test_a_sqlite_address_names_its_file(text, file):
    assert parse_address(text) == SqliteAddress(Path(file.replace("~/", f"{Path.home()}/")))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("hunter2", "not a database URL"),
        ("postgres://ann:hunter2/games", "not a database URL"),
        ("postgres://ann:hunter2@127.0.0.1:port/games", "not a database URL"),
        ("mysql://ann:hunter2@127.0.0.1/games", "other than SQLite or PostgreSQL"),
        ("sqlite://", "names no SQLite file"),
        ("sqlite://hunter2.db", "names no SQLite file"),
        ("sqlite:///:memory:", "names no SQLite file"),
        ("postgres://ann:a@hunter2@127.0.0.1/games", "%40"),
        ("postgres://ann:a@b/hunter2@127.0.0.1/games", "%40"),
        ("postgres://ann:a@hunter2?b@127.0.0.1/games", "%40"),
        ("postgres://ann:a?hunter2@127.0.0.1/games", "%3F"),
        ("postgres://ann:hunter2@127.0.0.1/games?sslmode=yes", "unknown sslmode"),
    ],
)
def test_a_bad_address_is_refused_without_being_repeated(text, complaint):
    with pytest.raises(Fatal, match=complaint) as refusal:
        parse_address(text)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("text", ["postgres://ann:hunter2@db/games", "postgres://ann@db/games?password=hunter2"])
def test_an_address_never_prints_its_password(text):
    address = parse_address(text)
    assert str(address) == "the PostgreSQL database games on db"
    assert "hunter2" not in repr(address)


def test_a_file_name_that_the_locale_cannot_spell_is_refused_with_the_cure(monkeypatch):
    monkeypatch.setattr("os.fsencode", lambda name: name.encode("ascii"))
    with pytest.raises(Fatal, match="PYTHONUTF8=1"):
        parse_address("José.db")


def disk_warning(address, environment):
    """For a file that DATABASE_URL names. The default one is refused wherever that is warned about."""
    if warning := check_disk(address, environment, chosen=True):
        with pytest.raises(Fatal, match=r"PostgreSQL.*all the same, set DATABASE_URL"):
            check_disk(address, environment, chosen=False)
    else:
        assert check_disk(address, environment, chosen=False) is None
    return warning


def test_only_sqlite_on_a_dyno_is_warned_about():
    sqlite, postgres = parse_address("trotter.db"), parse_address("postgres://db/games")
    assert "LOST" in disk_warning(sqlite, {"DYNO": "worker.1"})
    assert disk_warning(sqlite, {}) is None
    assert disk_warning(postgres, {"DYNO": "worker.1"}) is None


@pytest.mark.parametrize(
    ("variable", "host"), [("RAILWAY_PROJECT_ID", "Railway"), ("RENDER", "Render"), ("FLY_APP_NAME", "Fly")]
)
def test_other_hosts_that_wipe_their_disk_are_warned_unless_the_file_is_on_a_volume(variable, host, monkeypatch):
    monkeypatch.setattr("os.path.ismount", lambda folder: str(folder) in ("/", "/data"))
    for wiped in ("/app/trotter.db", "/trotter.db"):
        warning = disk_warning(parse_address(wiped), {variable: "set"})
        assert warning.startswith(host)
        assert "LOST" in warning
    for kept in ("/data/trotter.db", "postgres://db/games"):
        assert disk_warning(parse_address(kept), {variable: "set"}) is None


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+asyncpg", "postgresql+psycopg2"])
async def test_each_form_that_hosts_hand_out_connects(postgres_url, scheme):
    url = postgres_url.replace("postgres", scheme, 1) + "?sslmode=prefer&channel_binding=require&application_name=pigs"
    assert await ask(url, "SHOW application_name") == "pigs"


@pytest.mark.parametrize(
    ("password", "written"),
    [(odd, quote(odd, safe="")) for odd in ("p@ss:w/rd?#%41", "pörk chöp+🐷")] + [("a:b/c#d+e$[f]", "a:b/c#d+e$[f]")],
)
async def test_an_odd_password_reaches_the_server_intact(postgres_url, password, written):
    role = f"owner_of_{postgres_url.rpartition('/')[2]}"
    await run_sql(postgres_url, f"CREATE ROLE {role} LOGIN PASSWORD '{password}'")
    assert await ask(postgres_url.replace(f"{USER}:{PASSWORD}", f"{role}:{written}"), "SELECT current_user") == role


@pytest.mark.parametrize(
    ("part", "mistake", "reason"),
    [
        (PASSWORD, "hunter2", "password authentication failed"),
        ("/test_", "/missing_", "does not exist"),
        ("?", "?sslmode=require", "rejected SSL"),
        ("?", "?ssl=true", "rejected SSL"),
        ("?", "?sslmode=verify-full&sslrootcert=missing.crt", "No such file"),
        ("?", "?target_session_attrs=standby", "attribute"),
    ],
)
async def test_a_failure_to_connect_gives_the_reason_and_no_password(postgres_url, part, mistake, reason):
    with pytest.raises(Fatal, match=reason) as refusal:
        await open_database(parse_address(f"{postgres_url}?".replace(part, mistake)), attempts=1)
    assert PASSWORD not in str(refusal.value)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("place", ["127.0.0.1:99999/games", "/games?host=127.0.0.1&port=many"])
async def test_an_impossible_port_is_refused(place):
    with pytest.raises(Fatal, match="host or port is malformed"):
        await open_database(parse_address(f"postgres://ann:hunter2@{place}"))


def switch_on_encryption(folder):
    with (folder / "postgresql.conf").open("a") as configuration:
        configuration.write("ssl = on\n")
    return write_certificate(folder)


async def test_the_url_decides_whether_the_connection_is_encrypted_and_whom_it_trusts(monkeypatch):
    encrypted = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
    with running_cluster(require(find_programs(), "PostgreSQL")) as cluster:
        url = cluster.new_database()
        certificate = await asyncio.to_thread(switch_on_encryption, Path(await ask(url, "SHOW data_directory")))
        cluster.stop()
        cluster.start()
        async with opened(f"{url}?sslmode=require") as store, store.database.read() as connection:
            assert await connection.scalar(sa.text(encrypted)) is True
        assert await ask(url, encrypted) is True
        assert await ask(f"{url}?sslmode=disable", encrypted) is False

        assert await ask(f"{url}?sslmode=verify-full&sslrootcert={certificate}", encrypted) is True
        with pytest.raises(Fatal, match=r"certificate is not trusted .self.signed.*sslrootcert"):
            await open_database(parse_address(f"{url}?sslrootcert=system"))
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))  # OpenSSL's own way to choose the system's store
        assert await ask(f"{url}?sslmode=verify-full&sslrootcert=system", encrypted) is True


@pytest.mark.parametrize("mode", ["", "&sslmode=require", "&sslmode=verify-ca", "&sslmode=verify-full"])
def test_trusting_the_systems_store_always_checks_the_host_name(mode):
    assert system_trust(parse_address(f"postgres://db/games?sslrootcert=system{mode}").dsn).check_hostname
