"""`kpsite convert`: the documents in files, as an import would read them."""

import argparse

from corpus.readers.record import Record
from kpsite.commands.inputs import Inputs, add_files_argument, say_left_out
from kpsite.commands.output import Result, Row, add_format_option, print_results

COLUMNS = ("id", "title", "abstract", "body", "authors", "year", "tags", "keyphrases", "doi")
WHEN_PRESENT = ("keyphrases_by", "gold_stems", "keyword_line", "language", "split")
SUMMARY = ("id", "year", "authors", "words", "keyphrases", "title")


def configure(parser: argparse.ArgumentParser) -> None:
    add_files_argument(parser)
    add_format_option(parser)


def run(args: argparse.Namespace) -> int:
    inputs = Inputs.from_args(args)
    header, rows_of = (SUMMARY, _summary) if args.format == "table" else (COLUMNS, _cells)
    print_results(map(_result, inputs), args.format, header, rows_of)
    say_left_out(inputs.survey)
    return inputs.status


def _result(record: Record) -> Result:
    result = {name: getattr(record, name) for name in COLUMNS}
    result["authors"] = [author.name for author in record.authors]
    if any(author.orcid or author.source_id for author in record.authors):
        result["author_details"] = [author.as_dict() for author in record.authors]
    return result | {name: value for name in WHEN_PRESENT if (value := getattr(record, name))}


def _cells(result: Result) -> list[Row]:
    values = (result[name] for name in COLUMNS)
    return [[_list_cell(value) if isinstance(value, list) else value for value in values]]


def _list_cell(items: list[str]) -> str:
    """A lone item with a comma ends in a semicolon, or it would be read back as two."""
    return "; ".join(items) + (";" if len(items) == 1 and "," in items[0] else "")


def _summary(result: Result) -> list[Row]:
    words = len(result["abstract"].split()) + len(result["body"].split())
    title = result["title"] or (result["abstract"] or result["body"])[:80]
    authors, keyphrases = len(result["authors"]), len(result["keyphrases"])
    return [(result["id"], result["year"], authors, words, keyphrases, title)]
