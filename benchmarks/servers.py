"""Throwaway PostgreSQL and Redis servers on loopback.

`python -m benchmarks.servers COMMAND...` runs a command with both in its environment.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

# PostgreSQL refuses to run as root.
POSTGRES_USER = "postgres" if os.geteuid() == 0 else None
# As in docker-compose.yml.
TUNING = (
    "-c max_connections=200 -c shared_buffers=512MB -c random_page_cost=1.1 -c jit=off "
    "-c default_toast_compression=lz4"
)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for_port(port: int, seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while True:
        try:
            socket.create_connection(("127.0.0.1", port)).close()
            return
        except ConnectionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def postgres_program(name: str) -> str:
    """Debian keeps the server's programs off the PATH."""
    return str(max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=name))


class Postgres:
    """A folder that was used before keeps its databases."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.port = folder, free_port()
        self.url = self.url_of("postgres")
        if not (folder / "PG_VERSION").exists():
            folder.mkdir(parents=True, exist_ok=True)
            if POSTGRES_USER:
                shutil.chown(folder, POSTGRES_USER)
            self.call("initdb", "--auth=trust", "-U", "postgres", "--locale=C.UTF-8", "--no-sync")

    def url_of(self, database: str) -> str:
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def call(self, program: str, *arguments: str, check: bool = True) -> None:
        command = [postgres_program(program), "-D", str(self.folder), *arguments]
        subprocess.run(command, check=check, user=POSTGRES_USER, cwd="/", stdout=subprocess.DEVNULL)

    def create(self, database: str, template: str = "template1") -> str:
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE IF EXISTS {database} WITH (FORCE)")
            connection.execute(f"CREATE DATABASE {database} TEMPLATE {template}")
        return self.url_of(database)

    def start(self) -> None:
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} {TUNING}"
        self.call("pg_ctl", "start", "-t", "600", "-o", options, "-l", str(self.folder / "log"))

    def stop(self) -> None:
        """As abruptly as a crash: the next start recovers from the log."""
        self.call("pg_ctl", "stop", "--mode=immediate", check=False)


class Redis:
    """It keeps nothing on disk, so a restart empties it."""

    def __init__(self) -> None:
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self) -> None:
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_for_port(self.port)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()


@contextmanager
def team_servers(folder: Path | None = None) -> Iterator[tuple[Postgres, Redis]]:
    with TemporaryDirectory(prefix="kpsite-postgres-") as throwaway:
        postgres, redis = Postgres(folder or Path(throwaway)), Redis()
        postgres.start()
        try:
            redis.start()
            try:
                yield postgres, redis
            finally:
                redis.stop()
        finally:
            postgres.stop()


if __name__ == "__main__":
    with team_servers() as (database, broker):
        urls = {"DATABASE_URL": database.url, "CELERY_BROKER_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
