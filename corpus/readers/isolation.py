"""Run a parser in a process of its own, so that a file that hangs or crashes it fails alone."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from corpus.errors import InputError
from corpus.readers import limits

REFUSED = 3


def isolated(parse: Callable[[bytes], Iterable[Any]], content: bytes) -> Iterator[Any]:
    """What `parse(content)` yields, which must be plain enough for JSON."""
    command = [sys.executable, "-m", __name__, parse.__module__, parse.__name__]
    with tempfile.TemporaryFile() as results:
        try:
            process = subprocess.run(
                command,
                input=content,
                cwd=Path(__file__).parents[2],  # Python would import from the user's folder first.
                stdout=results,
                stderr=subprocess.PIPE,
                timeout=limits.READER_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise InputError(f"reading it took over {limits.READER_SECONDS} seconds") from None
        if process.returncode == REFUSED:
            raise InputError(json.loads(process.stderr.splitlines()[-1]))
        if process.returncode:
            last_words = process.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            detail = last_words[:200] or f"status {process.returncode}"
            raise InputError(f"its reader stopped, so it is damaged or too complex ({detail})")
        results.seek(0)
        yield from map(json.loads, results)


def _cap_resources() -> None:
    """The CPU cap ends a hung parser even if the process that waits for it has been killed."""
    with suppress(ImportError, ValueError):  # Windows has no caps, and macOS none on memory.
        import resource

        resource.setrlimit(resource.RLIMIT_CPU, (2 * limits.READER_SECONDS,) * 2)
        resource.setrlimit(resource.RLIMIT_DATA, (limits.READER_BYTES,) * 2)


def _serve(module: str, function: str) -> None:
    _cap_resources()
    try:
        for result in getattr(import_module(module), function)(sys.stdin.buffer.read()):
            print(json.dumps(result))
    except InputError as error:
        print(f"\n{json.dumps(str(error))}", file=sys.stderr)
        sys.exit(REFUSED)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
