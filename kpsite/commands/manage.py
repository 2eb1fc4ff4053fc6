import argparse

from kpsite.boot import start_django


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("arguments", nargs=argparse.REMAINDER, metavar="...")


def run(args: argparse.Namespace) -> None:
    start_django()
    from django.core.management import execute_from_command_line

    execute_from_command_line(["kpsite manage", *args.arguments])
