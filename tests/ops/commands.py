"""Running kpsite as its operator does: in a process of its own, on a data folder of its own."""

import os
import subprocess
import sys

OF_THE_TESTS = ("DATABASE_URL", "CELERY_BROKER_URL", "DJANGO_")


def embedded(home, **variables):
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(OF_THE_TESTS)
    }
    return inherited | {"KPSITE_HOME": str(home)} | variables


def kpsite(environment, *arguments, given=None):
    command = [sys.executable, "-m", "kpsite", *map(str, arguments)]
    return subprocess.run(command, env=environment, input=given, capture_output=True, timeout=300)


def output_of(environment, *arguments, given=None):
    done = kpsite(environment, *arguments, given=given)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout
