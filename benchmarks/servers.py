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

# PostgreSQL refuses to run as root.
POSTGRES_USER = "postgres" if os.geteuid() == 0 else None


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


class Postgres:
    def __init__(self, folder: Path) -> None:
        self.folder, self.port = folder, free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        if POSTGRES_USER:
            shutil.chown(folder, POSTGRES_USER)
        self.call("initdb", "--auth=trust", "--username=postgres", "--locale=C.UTF-8", "--no-sync")

    def call(self, program: str, *arguments: str) -> None:
        # Debian keeps the server's programs off the PATH.
        found = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"))
        command = [str(found[-1]) if found else program, "-D", str(self.folder), *arguments]
        subprocess.run(command, check=True, user=POSTGRES_USER, cwd="/", stdout=subprocess.DEVNULL)

    def start(self) -> None:
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}"
        self.call("pg_ctl", "start", "--wait", "-o", options, "-l", str(self.folder / "log"))

    def stop(self) -> None:
        """As abruptly as a crash: the next start recovers from the log."""
        self.call("pg_ctl", "stop", "--mode=immediate")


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
def team_servers() -> Iterator[tuple[Postgres, Redis]]:
    with TemporaryDirectory(prefix="kpsite-postgres-") as folder:
        postgres, redis = Postgres(Path(folder)), Redis()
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
