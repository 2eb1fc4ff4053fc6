"""Run parsers in another process, so that a file that hangs or crashes one fails alone."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from common.errors import InputError
from corpus.readers import limits

Parse = Callable[[bytes], Iterable[Any]]

_shared = threading.local()


def isolated(parse: Parse, content: bytes) -> Iterator[Any]:
    """What `parse(content)` yields, which must be plain enough for JSON."""
    shared = getattr(_shared, "process", None)
    with tempfile.TemporaryDirectory(prefix="kpsite-") as folder:
        Path(folder, "content").write_bytes(content)
        with nullcontext(shared) if shared else closing(_Process()) as process:
            process.run(parse, folder)
        with Path(folder, "results").open("rb") as results:
            yield from map(json.loads, results)


@contextmanager
def in_one_process() -> Iterator[None]:
    """Starting a process takes far longer than parsing a small file, so many files share one."""
    with closing(_Process()) as _shared.process:
        try:
            yield
        finally:
            _shared.process = None


class _Process:
    """Started by its first file, and again after a file has ended it."""

    def __init__(self) -> None:
        self.child: Any = None

    def run(self, parse: Parse, folder: str) -> None:
        if self.child and self.child.poll() is not None:
            self.close()
        self.child = self.child or subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=Path(__file__).parents[2],  # Python would import from the user's folder first.
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
        )
        started, timer = time.monotonic(), threading.Timer(limits.READER_SECONDS, self.child.kill)
        timer.start()
        try:
            with suppress(BrokenPipeError):
                self.child.stdin.write(_message([parse.__module__, parse.__name__, folder]))
            answer = self.child.stdout.readline()
        finally:
            timer.cancel()
        if not answer:
            status = self.close()
            if time.monotonic() - started >= limits.READER_SECONDS:
                raise InputError(f"reading it took over {limits.READER_SECONDS} seconds")
            raise InputError(_stopped(f"status {status}"))
        if refusal := json.loads(answer):
            raise InputError(refusal)

    def close(self) -> int | None:
        child, self.child = self.child, None
        if child:
            with child:
                child.kill()
        return child and child.returncode


def _message(value: object) -> bytes:
    return f"{json.dumps(value)}\n".encode()


def _stopped(detail: str) -> str:
    return f"its reader stopped, so it is damaged or too complex ({' '.join(detail.split())[:200]})"


def _cap_resources() -> None:
    """The CPU cap ends a hung parser even if the process that waits for it has been killed."""
    with suppress(ImportError, ValueError):  # Windows has no caps, and macOS none on memory.
        import resource

        seconds = int(time.process_time()) + 2 * limits.READER_SECONDS
        resource.setrlimit(
            resource.RLIMIT_CPU, (seconds, resource.getrlimit(resource.RLIMIT_CPU)[1])
        )
        resource.setrlimit(resource.RLIMIT_DATA, (limits.READER_BYTES,) * 2)


def _parse(module: str, function: str, folder: str) -> str:
    """The cause if the file is refused."""
    _cap_resources()
    try:
        parse = getattr(import_module(module), function)
        with Path(folder, "results").open("wb") as results:
            results.writelines(map(_message, parse(Path(folder, "content").read_bytes())))
    except InputError as error:
        return str(error)
    except Exception as error:
        return _stopped(f"{type(error).__name__}: {error}")
    return ""


def _serve() -> None:
    with os.fdopen(os.dup(1), "wb", buffering=0) as answers:
        os.dup2(2, 1)  # What a library prints must not pass for an answer.
        for request in sys.stdin.buffer:
            answers.write(_message(_parse(*json.loads(request))))


if __name__ == "__main__":
    _serve()
