"""The FILE... argument that the file commands share."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace

from common.errors import InputError
from corpus.readers.choices import EVERY_TABLE, LAST_HEADER_ROW, Choices, encoding_named
from corpus.readers.columns import FIELDS
from corpus.readers.files import read_files
from corpus.readers.record import Record, Refusal
from corpus.readers.source import Source
from corpus.readers.survey import Survey
from corpus.readers.values import column_key
from kpsite.commands.output import say


def add_files_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a file, a folder, a ZIP, or - for standard input"
    )
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        type=_choice,
        metavar="NAME=FIELD",
        help="read a column as a field (id, title, abstract, body, authors, year, keyphrases, "
        "tags, doi); NAME= leaves it out",
    )
    parser.add_argument(
        "--header-row", type=_line, metavar="N", help="the line of a table's header; 0 for none"
    )
    add_encoding_option(parser)


def add_encoding_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding",
        type=_encoding,
        metavar="NAME",
        help="of the files that are not Unicode, such as cp1250; by default, Windows-1252",
    )


def _encoding(name: str) -> str:
    try:
        return encoding_named(name)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _line(text: str) -> int:
    if not (text.isdecimal() and int(text) <= LAST_HEADER_ROW):
        raise argparse.ArgumentTypeError(f"give a number from 0 to {LAST_HEADER_ROW}")
    return int(text)


def _choice(text: str) -> tuple[str, str]:
    column, equals, field = text.rpartition("=")
    if not equals or (field and field not in FIELDS):
        raise argparse.ArgumentTypeError(f"write NAME=FIELD, with one of {', '.join(FIELDS)}")
    return column, field


def say_left_out(survey: Survey) -> None:
    if survey.left_out:
        say(f"columns left out (see --column): {', '.join(survey.left_out)}")


def source_of(file: str, args: argparse.Namespace) -> Source:
    """A file that holds something other than documents."""
    return replace(
        Source.of(file), choices=Choices(encoding=args.encoding or ""), survey=Survey(say)
    )


class Inputs:
    """The records of the files. Each refusal is said on standard error, and the rest go on."""

    def __init__(
        self, files: Sequence[str], choices: Choices | None = None, needs_text: bool = True
    ) -> None:
        self.files, self.choices, self.needs_text = files, choices or Choices(), needs_text
        self.survey = Survey(say)
        self.read = self.refused = 0

    @classmethod
    def from_args(cls, args: argparse.Namespace) -> "Inputs":
        header_rows = {} if args.header_row is None else {EVERY_TABLE: args.header_row}
        return cls(args.files, Choices(dict(args.column), args.encoding or "", header_rows))

    @classmethod
    def beside(cls, file: str, args: argparse.Namespace, needs_text: bool = True) -> "Inputs":
        """Documents that the options about columns are not meant for."""
        return cls([file], Choices(encoding=args.encoding or ""), needs_text)

    def __iter__(self) -> Iterator[Record]:
        return (item for item in self.items() if isinstance(item, Record))

    def items(self) -> Iterator[Record | Refusal]:
        for item in read_files(self.files, self.choices, self.survey, self.needs_text):
            if isinstance(item, Refusal):
                self.refused += not item.aside
                say(item)
            else:
                self.read += 1
            yield item
        seen = {column_key(column) for column in self.survey.fields}
        for column in (column for column in self.choices.columns if column_key(column) not in seen):
            self.refused += 1
            say(f"--column: no file has a filled column named {column!r}")

    @property
    def status(self) -> int:
        """The command's exit status, once the records have been read."""
        return 1 if self.refused or not self.read else 0
