"""What the benchmarks share: where the real corpora are, and how a command's cost is measured."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(__file__).parent.parent.parent / "shared"
DATA = Path(os.environ.get("KPSITE_DATA", SHARED / "data"))
SCORE = DATA.parent / "tools" / "score.py"
KPSITE = (sys.executable, "-m", "kpsite")


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_mb: float


def measure(command: Sequence[str | Path], output: Path | str = os.devnull) -> Cost:
    """Run a command to its end. Start-up, and the children that it waits for, are included."""
    started = time.perf_counter()
    with Path(output).open("wb") as file:
        process = subprocess.Popen(command, stdout=file)
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, megabytes)
