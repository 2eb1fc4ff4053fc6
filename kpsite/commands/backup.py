import argparse
import sys
from datetime import UTC, datetime
from pathlib import Path

from common.errors import InputError
from kpsite.boot import database_errors, start_django
from kpsite.commands.output import say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The site may keep running. The file holds all documents and accounts."
    parser.add_argument(
        "file",
        nargs="?",
        default=".",
        metavar="FILE",
        help="a new file, a folder for a dated one (default: this one), or - for standard output",
    )


def target_of(name: str) -> Path:
    path = Path(name)
    if path.is_dir():
        path /= f"kpsite-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.zip"
    if path.exists():
        raise InputError(f"{path} exists already; choose another name")
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent}")
    return path


def run(args: argparse.Namespace) -> None:
    start_django()
    from kpsite.backups import save_backup, write_backup

    with database_errors("cannot read the database"):
        if args.file == "-":
            missing = write_backup(sys.stdout.buffer)
        else:
            missing = save_backup(path := target_of(args.file))
            print(path)
    for name in missing:
        say(f"the stored file {name} is gone, so the backup lacks it")
