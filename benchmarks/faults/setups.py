"""The two set-ups, and the ways in which each is broken."""

import os
import random
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import connect

import psutil
from django.core.management import call_command

from benchmarks.common import KPSITE
from benchmarks.servers import Postgres, Redis, postgres_program, team_servers
from benchmarks.sites import Site, family_of, kill, wait_until

Fault = Callable[[], None]
SILENCE = 3
VARIABLES = {
    "DJANGO_SETTINGS_MODULE": "benchmarks.faults.settings",
    "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[2]), os.getenv("PYTHONPATH", "")]),
    "KPSITE_JOB_SILENCE_SECONDS": str(SILENCE),
    "KPSITE_WORKER_PROCESSES": "1",
    "KPSITE_WEB_PROCESSES": "1",
}


def pool_of(process: subprocess.Popen[bytes] | psutil.Process) -> list[psutil.Process]:
    return [each for each in family_of(process) if "spawn_main" in command_of(each)]


def command_of(process: psutil.Process) -> str:
    try:
        return " ".join(process.cmdline())
    except psutil.Error:
        return ""


class Embedded:
    """`kpsite serve` on SQLite. It restarts its own worker; we restart only the server."""

    def __init__(self, site: Site) -> None:
        self.site, self.server = site, site.start(*KPSITE, "serve")
        self.kills = [self.kill_worker, self.kill_web, self.kill_process, self.kill_everything]
        self.outages = [self.empty_broker]

    def restart(self) -> None:
        self.server.wait()
        self.server = self.site.start(*KPSITE, "serve")

    def kill_worker(self) -> None:
        kill(wait_until(lambda: psutil.Process(self.server.pid).children()))

    def kill_process(self) -> None:
        kill(wait_until(lambda: pool_of(self.server)))

    def kill_web(self) -> None:
        self.server.kill()
        self.restart()

    def kill_everything(self) -> None:
        kill(family_of(self.server))
        self.restart()

    def empty_broker(self) -> None:
        for message in (self.site.home / "queue").iterdir():
            message.unlink(missing_ok=True)
        (self.site.home / "queue" / "0_half-written.batches.msg").write_text('{"body": ')

    def after_full_disk(self) -> None:
        """Nothing needs an operator."""

    def is_sound(self) -> bool:
        with closing(connect(self.site.home / "kpsite.sqlite3")) as database:
            dangling = database.execute("PRAGMA foreign_key_check").fetchall()
            return (
                database.execute("PRAGMA integrity_check").fetchall() == [("ok",)] and not dangling
            )


class Team:
    """Gunicorn and two workers on PostgreSQL and Redis. We restart what dies, as Docker would."""

    def __init__(self, site: Site, postgres: Postgres, redis: Redis) -> None:
        self.site, self.postgres, self.redis = site, postgres, redis
        self.web, self.workers = site.start_web(), [site.start_worker(), site.start_worker()]
        self.kills = [self.kill_worker, self.kill_web, self.kill_process, self.kill_everything]
        self.outages = [self.restart_redis, self.restart_postgres]

    def kill_worker(self) -> None:
        self.site.stop(self.workers.pop(0))
        self.workers.append(self.site.start_worker())

    def kill_process(self) -> None:
        kill(wait_until(lambda: pool_of(random.choice(self.workers))))

    def kill_web(self) -> None:
        self.site.stop(self.web)
        self.web = self.site.start_web()

    def kill_everything(self) -> None:
        for fault in (self.kill_worker, self.kill_worker, self.kill_web):
            fault()

    def restart_redis(self) -> None:
        self.redis.stop()
        self.redis.start()

    def restart_postgres(self) -> None:
        self.postgres.stop()
        self.postgres.start()

    def after_full_disk(self) -> None:
        """PostgreSQL shuts itself down if it cannot write its log."""
        self.restart_postgres()

    def is_sound(self) -> bool:
        check = [postgres_program("pg_amcheck"), "--install-missing", "--heapallindexed"]
        return subprocess.run([*check, self.postgres.url]).returncode == 0


SetUp = Embedded | Team


@contextmanager
def embedded(disk: Path, log: Path) -> Iterator[SetUp]:
    with Site(disk / "home", log, **VARIABLES) as site:
        call_command("migrate", verbosity=0)
        yield Embedded(site)


@contextmanager
def team(disk: Path, log: Path) -> Iterator[SetUp]:
    with team_servers(disk / "postgres") as (postgres, redis):
        urls = {"DATABASE_URL": postgres.url, "CELERY_BROKER_URL": redis.url}
        with Site(disk / "home", log, **VARIABLES, **urls) as site:
            call_command("migrate", verbosity=0)
            yield Team(site, postgres, redis)


SET_UPS = {"embedded": embedded, "team": team}
