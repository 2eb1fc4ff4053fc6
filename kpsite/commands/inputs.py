"""The FILE... argument that the file commands share."""

import argparse
from collections.abc import Iterator, Sequence

from corpus.readers.columns import FIELDS, Choices
from corpus.readers.files import read_files
from corpus.readers.record import Record, Refusal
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


def _choice(text: str) -> tuple[str, str]:
    column, equals, field = text.rpartition("=")
    if not equals or (field and field not in FIELDS):
        raise argparse.ArgumentTypeError(f"write NAME=FIELD, with one of {', '.join(FIELDS)}")
    return column, field


def say_left_out(survey: Survey) -> None:
    if survey.left_out:
        say(f"columns left out (see --column): {', '.join(survey.left_out)}")


class Inputs:
    """The records of the files. Each refusal is said on standard error, and the rest go on."""

    def __init__(
        self,
        files: Sequence[str],
        choices: Choices | None = None,
        survey: Survey | None = None,
        needs_text: bool = True,
    ) -> None:
        self.files, self.choices, self.needs_text = files, choices or {}, needs_text
        self.survey = survey or (Survey() if choices else None)
        self.read = self.refused = 0

    @classmethod
    def from_args(cls, args: argparse.Namespace) -> "Inputs":
        return cls(args.files, dict(args.column))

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
        seen = {column_key(column) for column in self.survey.fields} if self.survey else set()
        for column in (column for column in self.choices if column_key(column) not in seen):
            self.refused += 1
            say(f"--column: no file has a filled column named {column!r}")

    @property
    def status(self) -> int:
        """The command's exit status, once the records have been read."""
        return 1 if self.refused or not self.read else 0
