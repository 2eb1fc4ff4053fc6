import argparse

from kpsite.boot import start_django


def configure(parser: argparse.ArgumentParser) -> None:
    # With no options of its own, it passes all of Django's on, --help included.
    parser.prefix_chars = "\0"
    parser.add_argument("arguments", nargs=argparse.REMAINDER, metavar="...")


def run(args: argparse.Namespace) -> None:
    start_django()
    from django.core.management import execute_from_command_line

    execute_from_command_line(["kpsite manage", *args.arguments])
