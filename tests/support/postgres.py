"""A throwaway PostgreSQL and PgBouncer on loopback, so that no test can touch a database that matters."""

import asyncio
import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import asyncpg

USER, PASSWORD = "trotter", "a-test-password"
_OWNER = "nobody" if os.geteuid() == 0 else None  # the servers refuse to run as root
_THRIFTY = (
    "-c fsync=off -c full_page_writes=off -c wal_level=minimal -c max_wal_senders=0 -c shared_buffers=32MB "
    "-c autovacuum=off -c jit=off -c track_counts=off"
)
_HANG_UP_ON_OTHERS = """
SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
"""
# Any change to a schema, to who may use it or to a database's settings writes a row in one of these catalogs.
_LAST_ALTERED = "SELECT " + ", ".join(
    f"(SELECT (count(*), max(xmin::text::bigint))::text FROM pg_{catalog})"
    for catalog in ("class", "attribute", "constraint", "trigger", "namespace", "db_role_setting")
)
_REVISION = "SELECT version_num FROM alembic_version"


def find_programs():
    """The folder of PostgreSQL's server programs, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


def find_pooler():
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def run_to_end(coroutine):
    return _in_a_thread(asyncio.run, coroutine)


def _in_a_thread(run, coroutine):
    """The caller's may have an event loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run, coroutine).result()


class Cluster:
    def __init__(self, programs, folder):
        self._programs = programs
        self._folder = folder
        self._names = (f"test_{number}" for number in itertools.count())
        self.port = free_port()

    def create(self):
        (self._folder / "password").write_text(PASSWORD)
        if _OWNER:
            shutil.chown(self._folder, _OWNER)
        self._run(
            "initdb", "-D", "data", "-U", USER, "--pwfile=password", "-A", "md5", "-E", "UTF8", "--no-locale", "-N"
        )

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' {_THRIFTY}"
        self._run("pg_ctl", "start", "-D", "data", "-w", "-l", "log", "-o", options)

    def stop(self):
        """As abruptly as a crash."""
        self._run("pg_ctl", "stop", "-D", "data", "-w", "-m", "immediate")

    @contextmanager
    def frozen(self):
        """Its sockets stay open and nothing answers, as on a paused machine."""
        server = int((self._folder / "data" / "postmaster.pid").read_text().split()[0])
        processes = [server, *(pid for (pid,) in run_to_end(self._execute("SELECT pid FROM pg_stat_activity")))]
        _signal(processes, signal.SIGSTOP)
        try:
            yield
        finally:
            _signal(processes, signal.SIGCONT)

    def new_database(self, copy_of="template1"):
        name = next(self._names)
        run_to_end(self._execute(f"CREATE DATABASE {name} TEMPLATE {_name_in(copy_of)}"))
        return self._url(name)

    def drop_database(self, url):
        run_to_end(self._execute(f"DROP DATABASE {_name_in(url)} WITH (FORCE)"))

    async def _execute(self, statement):
        async with _connected(self._url("postgres")) as connection:
            return await connection.fetch(statement)

    def _url(self, name):
        return f"postgres://{USER}:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments]
        done = subprocess.run(command, cwd=self._folder, user=_OWNER, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr


class Copies:
    """Lends copies of a database that has no rows. Emptying one for the next test is far quicker than a new copy."""

    def __init__(self, cluster, original, tables):
        """`tables` are in an order in which they can be emptied."""
        self._cluster, self._original, self._tables = cluster, original, tables
        self._loop = asyncio.new_event_loop()  # for a connection that outlasts the tests' own loops
        self._url = self._connection = self._as_copied = None

    @contextmanager
    def lent(self):
        if self._url is None:
            self._url = self._cluster.new_database(copy_of=self._original)
            self._connection = self._run(asyncpg.connect(self._url, ssl=False, loop=self._loop))
            self._as_copied = {query: self._run(self._connection.fetch(query)) for query in (_LAST_ALTERED, _REVISION)}
        url, self._url = self._url, None
        yield url
        if self._run(self._emptied()):
            self._url = url
        else:
            self._connection.terminate()
            self._cluster.drop_database(url)

    def close(self):
        self._connection.terminate()
        self._run(asyncio.sleep(0))  # in which its socket is closed
        self._loop.close()

    def _run(self, coroutine):
        return _in_a_thread(self._loop.run_until_complete, coroutine)

    async def _emptied(self):
        """False if the test changed more than the tables' rows, or hung up on everyone."""
        try:
            await self._connection.execute(_HANG_UP_ON_OTHERS)
        except (asyncpg.PostgresError, asyncpg.InterfaceError, OSError):
            return False
        for query, as_copied in self._as_copied.items():
            if await self._connection.fetch(query) != as_copied:
                return False
        deletions = "; ".join(f"DELETE FROM {table}" for table in self._tables)
        await self._connection.execute(f"BEGIN; LOCK {', '.join(self._tables)}; {deletions}; COMMIT")
        return True


@asynccontextmanager
async def _connected(url):
    connection = await asyncpg.connect(url, ssl=False)
    try:
        yield connection
    finally:
        await connection.close()


def _signal(processes, number):
    for pid in processes:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def _name_in(url):
    return url.rpartition("/")[2]


@contextmanager
def running_cluster(programs):
    with tempfile.TemporaryDirectory(prefix="trotter-postgres-") as folder:
        cluster = Cluster(programs, Path(folder))
        cluster.create()
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.stop()


@asynccontextmanager
async def running_pooler(program, cluster):
    """PgBouncer in transaction mode. Yields its port. It lends connections in turn, so nothing works by luck."""
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="trotter-pooler-") as folder:
        _configure_pooler(Path(folder), port, cluster.port)
        pooler = await asyncio.create_subprocess_exec(
            program, "pooler.ini", cwd=folder, user=_OWNER, stderr=asyncio.subprocess.PIPE
        )
        try:
            await pooler.stderr.readuntil(b"process up")
            yield port
        finally:
            pooler.kill()
            await pooler.communicate()


def _configure_pooler(folder, port, server_port):
    (folder / "users").write_text(f'"{USER}" "{PASSWORD}"\n')
    (folder / "pooler.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={server_port}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = md5\nauth_file = users\nlog_connections = 0\nlog_disconnections = 0\n"
        "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n"
    )
    if _OWNER:
        shutil.chown(folder, _OWNER)
