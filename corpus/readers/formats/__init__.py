"""The file formats. Each is a module here with `read(source)`, and one line in `FORMATS`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module

from corpus.readers.columns import Row
from corpus.readers.record import Refusal
from corpus.readers.source import Source

Rows = Iterator[Row | Refusal]


@dataclass(frozen=True)
class Format:
    label: str
    module: str
    suffixes: str
    opening: str = ""
    """A pattern by which the start of a file is known when its name does not tell."""
    fixed_columns: bool = False
    """Whether all records have the same columns, so that a missing one is reported once."""

    def read(self, source: Source) -> Rows:
        return import_module(f"{__name__}.{self.module}").read(source)


TABLE_HEADER = r"\APT\t[A-Z]{2}\t|\A(?=.*\t)(?:.{0,40}\t)?(?i:title|abstract|text)[\t\n]"
BIBTEX_ENTRY = r"\A\s*+(?:%.*\n\s*+)*+(?:.{1,40}\n\s*+){0,2}@\w+ *\{[^,=]*,\s*+[\w-]+ *="
"""At the start, or under a short banner: a text that merely quotes an entry is not BibTeX."""
FORMATS = (
    Format("JSON", "json_records", ".jsonl .ndjson .json", r'\A\s*(\[\s*)?\{\s*"[^"\n]*"\s*:'),
    Format("CSV", "table", ".csv .tsv .tab", TABLE_HEADER, fixed_columns=True),
    Format("Excel", "table", ".xlsx .xlsm .xlsb .xls .ods", fixed_columns=True),
    Format("PDF", "pdf", ".pdf", r"\A\s*%PDF-"),
    Format("DOCX", "word", ".docx"),
    Format("HTML", "web_page", ".html .htm .xhtml", r"\A\s*<(?i:!doctype html|html)"),
    Format("Markdown", "markdown", ".md .markdown .qmd .rmd"),
    Format("RIS", "ris", ".ris", r"^TY\s{1,2}[-–]\s"),
    Format("MEDLINE", "medline", ".nbib .medline", r"^PMID- *\d"),
    Format("Web of Science", "web_of_science", ".ciw .isi", r"^PT [A-Z]\s{1,3}^[A-Z][A-Z0-9] "),
    Format("EndNote", "endnote", ".enw", r"\A\s*%0 +\w"),
    Format("BibTeX", "bibtex", ".bib .bibtex", BIBTEX_ENTRY),
    Format("text", "text", ".text .abstr"),
)
READABLE = ", ".join([*(known.label for known in FORMATS), "ZIP"])
UNTELLING_SUFFIXES = ("", ".txt", ".final", ".dat")


def format_of(source: Source) -> Format | None:
    for known in FORMATS:
        if source.suffix in known.suffixes.split():
            return known
    start = source.opening().replace("\r", "\n")
    return _by_opening(start) or (FORMATS[-1] if source.suffix in UNTELLING_SUFFIXES else None)


def holds_records(text: str) -> bool:
    """Whether a pasted text is in one of the formats, and not prose."""
    return _by_opening(text[:4096]) is not None


def _by_opening(start: str) -> Format | None:
    told = (known for known in FORMATS if known.opening and re.search(known.opening, start, re.M))
    return next(told, None)
