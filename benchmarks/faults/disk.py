"""A small disk of our own, which can be filled without harm to the machine."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def small_disk(folder: Path) -> Iterator[Path]:
    """Where mounting is not allowed, it stays an ordinary folder."""
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=1g,mode=755", "tmpfs", str(folder)]
    subprocess.run(mount, stderr=subprocess.DEVNULL)
    try:
        yield folder
    finally:
        if folder.is_mount():
            subprocess.run(["umount", "--lazy", str(folder)], check=True)


@contextmanager
def filled(disk: Path) -> Iterator[None]:
    ballast = disk / "ballast"
    try:
        with ballast.open("wb", buffering=0) as file, suppress(OSError):
            while disk.is_mount():
                file.write(bytes(2**20))
        yield
    finally:
        ballast.unlink()
