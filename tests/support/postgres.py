"""A throwaway PostgreSQL on loopback, so that no test can touch a database that matters."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

USER, PASSWORD = "trotter", "a-test-password"


def find_programs():
    """The folder of PostgreSQL's server programs, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Cluster:
    def __init__(self, programs, folder):
        self._programs = programs
        self._folder = folder
        self._owner = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root
        self._names = (f"test_{number}" for number in itertools.count())
        self.port = free_port()

    def create(self):
        (self._folder / "password").write_text(PASSWORD)
        if self._owner:
            shutil.chown(self._folder, self._owner)
        self._run(
            "initdb", "-D", "data", "-U", USER, "--pwfile=password", "-A", "md5", "-E", "UTF8", "--no-locale", "-N"
        )

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync=off"
        self._run("pg_ctl", "start", "-D", "data", "-w", "-l", "log", "-o", options)

    def stop(self):
        """As abruptly as a crash."""
        self._run("pg_ctl", "stop", "-D", "data", "-w", "-m", "immediate")

    def new_database(self):
        name = next(self._names)
        self._run("createdb", "--maintenance-db", self._url("postgres"), name)
        return self._url(name)

    def drop_database(self, url):
        self._run("dropdb", "--force", "--maintenance-db", self._url("postgres"), url.rpartition("/")[2])

    def _url(self, name):
        return f"postgres://{USER}:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments]
        done = subprocess.run(command, cwd=self._folder, user=self._owner, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr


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
