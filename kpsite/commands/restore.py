import argparse
import shutil
import sys
from tempfile import TemporaryFile

from kpsite.boot import database_errors, start_django


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Stop the site first. A backup of SQLite fits PostgreSQL, and the reverse."
    parser.add_argument("file", metavar="FILE", help="a backup, or - for standard input")
    parser.add_argument(
        "--replace", action="store_true", help="delete all that this site holds now"
    )


def run(args: argparse.Namespace) -> None:
    start_django()
    from common.components import counted
    from corpus.models import Collection, Document, User
    from kpsite.backups import restore_backup

    with database_errors("nothing was restored"), TemporaryFile() as piped:
        if args.file == "-":
            shutil.copyfileobj(sys.stdin.buffer, piped)
        restore_backup(piped if args.file == "-" else args.file, args.replace)
    counts = (
        counted(model.objects.count(), str(model._meta.verbose_name))
        for model in (Collection, Document, User)
    )
    print(f"Restored {', '.join(counts)}")
