"""What the benchmarks share: where the real corpora are, and how a command's cost is measured."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from corpus.readers.files import read_files
from corpus.readers.record import Record
from kpsite.boot import open_database

SHARED = Path(__file__).parent.parent.parent / "shared"
DATA = Path(os.environ.get("KPSITE_DATA", SHARED / "data"))
SCORE = DATA.parent / "tools" / "score.py"
KPSITE = (sys.executable, "-m", "kpsite")
LAUNCHER = (sys.executable, "-I", "-S", Path(__file__).with_name("launcher.py"))


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_mb: float


def measure(command: Sequence[str | Path], output: Path | str = os.devnull, **options: Any) -> Cost:
    """Run a command to its end. Start-up, and the children that it waits for, are included."""
    with Path(output).open("wb") as file, TemporaryFile() as figures:
        launch = [*LAUNCHER, str(figures.fileno()), *command]
        subprocess.run(launch, stdout=file, pass_fds=[figures.fileno()], check=True, **options)
        figures.seek(0)
        return Cost(*map(float, figures.read().split()))


def records_of(corpus: str) -> Iterator[Record]:
    """`corpus` is a name such as groups/acl."""
    found = read_files([DATA / f"{corpus}.jsonl.gz"])
    return (each for each in found if isinstance(each, Record))


@contextmanager
def throwaway_database() -> Iterator[None]:
    """Start Django in this process, on a new SQLite database."""
    with TemporaryDirectory() as home:
        os.environ["KPSITE_HOME"] = home
        for name in ("DATABASE_URL", "CELERY_BROKER_URL"):
            os.environ.pop(name, None)
        open_database()
        yield
