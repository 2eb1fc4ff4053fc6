"""The `kpsite` command. Only the chosen subcommand's module is imported, so it starts fast."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from common.errors import InputError

# name: (module in kpsite.commands, summary). A module has `configure(parser)` and `run(args)`.
COMMANDS = {
    "serve": ("serve", "run the site and a worker"),
    "worker": ("worker", "run one more worker"),
    "import": ("import_files", "import files into a collection"),
    "backup": ("backup", "copy all stored data to one file"),
    "restore": ("restore", "bring a backup back"),
    "manage": ("manage", "run a Django management command"),
    "convert": ("convert", "print the documents in files, as an import would read them"),
    "extract": ("extract", "find each document's keyphrases"),
    "contrast": ("contrast", "find the phrases that set members apart from their peers"),
    "experts": ("experts", "rank authors by how well they fit a text"),
    "evaluate": ("evaluate", "score predictions against gold keyphrases"),
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


class Version(argparse.Action):
    """Argparse's own needs the version beforehand, and looking it up would slow every start."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        print(f"kpsite {version('kpsite')}")
        parser.exit()


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = Parser(prog="kpsite", description="Keyphrases of documents, researchers and courses.")
    parser.add_argument("--version", action=Version, nargs=0, help="print the version and exit")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (module_name, summary) in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if argv and argv[0] == name:
            module = import_module(f"kpsite.commands.{module_name}")
            module.configure(subparser)
            subparser.set_defaults(run=module.run)
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None) -> int:
    # Processes are the parallelism. On our small matrices, a thread pool only burns CPU time.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        args = parse(sys.argv[1:] if argv is None else argv)
        status = args.run(args) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader has gone, as with `| head`. Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        print(f"kpsite: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
