"""The file formats. Each is a module here with `read(source)`, and one line in `FORMATS`."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module

from common.errors import InputError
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
    """A pattern by which the start of a text file is known, whatever its name."""
    fixed_columns: bool = False
    """Whether all records have the same columns, so that a missing one is reported once."""
    instead: str = ""
    """What to bring, if this format is known only so that it can be refused by name."""

    def read(self, source: Source) -> Rows:
        if self.instead:
            raise InputError(f"this is {self.label}, which cannot be read; {self.instead}")
        return import_module(f"{__name__}.{self.module}").read(source)


def _unread(label: str, opening: str, instead: str = "export RIS or CSV instead") -> Format:
    return Format(label, "", "", opening, instead=instead)


TEXT_HEADING = r'"?(?i:(?:(?:document|article|item|course) )?title|abstract|text|description)"?'
CELL_END = r"(?:\t|[,;](?! ))"
TABLE_HEADER = (
    rf"\APT\t[A-Z]{{2}}\t|\A(?:.*\n){{0,5}}?(?=.*{CELL_END})(?:[^\t,;\n]{{0,40}}{CELL_END})*?"
    rf"{TEXT_HEADING}(?:\n|{CELL_END}(?=[\w\"]))"
)
BIBTEX_ENTRY = (
    r"\A\s*+(?:%.*\n\s*+)*+(?:.{1,40}\n\s*+){0,2}"
    r"@(?:\w+ *\{[^,=]*,\s*+[\w-]+ *=|(?i:string|preamble|comment) *\{)"
)
"""At the start, or under a short banner: a text that merely quotes an entry is not BibTeX."""
XML_ROOT = (
    r"\A\s*(?:<[?!][^<>]*>\s*)*(?:<!DOCTYPE (?:Pubmed|article|pmc)|<Pubmed(?:Book)?Article|"
    r"<pmc-articleset|<xml>\s*<records|<article\b[^<>]*>\s*<(?:front|processing-meta)\b)"
)
BANNER = r"(?m)^\s?"
"""A database may print lines of its own above the first record."""

PDF = Format("PDF", "pdf", ".pdf")
WORD = Format("DOCX", "word", ".docx")
WORKBOOK = Format("Excel", "table", ".xlsx .xlsm .xlsb .xls .ods", fixed_columns=True)
WEB_PAGE = Format(
    "HTML", "web_page", ".html .htm .xhtml", r"\A\s*(?:<[?!][^<>]*>\s*)*<(?i:!doctype html|html)"
)
TEXT = Format("text", "text", ".text .abstr")
FORMATS = (
    Format("JSON", "json_records", ".jsonl .ndjson .json", r'\A\s*(\[\s*)?\{\s*"[^"\n]*"\s*:'),
    Format("CSV", "table", ".csv .tsv .tab", TABLE_HEADER, fixed_columns=True),
    WORKBOOK,
    PDF,
    WORD,
    Format("PubMed and JATS XML", "xml_records", ".xml .nxml", XML_ROOT),
    WEB_PAGE,
    Format("Markdown", "markdown", ".md .markdown .qmd .rmd"),
    Format("RIS", "ris", ".ris", rf"{BANNER}TY\s{{1,2}}[-–]\s"),
    Format("MEDLINE", "medline", ".nbib .medline", rf"{BANNER}(?:PMID-\s*\d|OWN\s-\s\w)"),
    Format("Web of Science", "web_of_science", ".ciw .isi", rf"{BANNER}PT [A-Z]\s+[A-Z][A-Z0-9] "),
    Format("EndNote", "endnote", ".enw", r"\A\s*%0 +\w"),
    Format("RefWorks", "refworks", "", rf"{BANNER}RT [A-Z][\w ,/]+\s+(?:SR|ID|A1|T1) "),
    Format("BibTeX", "bibtex", ".bib .bibtex", BIBTEX_ENTRY),
    TEXT,
)
UNREAD = (
    _unread("Scopus's plain text", r"\A\s*Scopus\s+EXPORT DATE:", "export CSV or RIS instead"),
    _unread(
        "Ovid's text export",
        r"(?m)^(?:Result )?<1\.? ?>\s+(?:[A-Z][\w /]+\n+[ \t]|[A-Z]{2} +- )"
        r"|^(?:Result )?1\.\s+(?:Title|Unique Identifier|Accession Number)\n+[ \t]"
        r"|^\[[A-Z].*\]\s+(?:UI|AN): \d",
    ),
    _unread("Embase's plain text", rf"{BANNER}RECORD 1\s+[A-Z ]{{4,}}\n"),
    _unread("EBSCO's text export", rf"{BANNER}Record: 1\s+Title:"),
    _unread("the Cochrane Library's plain text", rf"{BANNER}Record #1 of \d"),
    _unread("ProQuest's text export", r"(?m)^_{20,}\s+Document 1 of \d"),
    _unread(
        "PubMed's summary or abstract text",
        r"(?s)\A\s*1[.:] [^\n]{0,300}?(?:\n[^\n]*){0,5}?\. (?:19|20)\d\d[ ;.].*\bPMID: \d",
        "save it in the format called PubMed instead",
    ),
    _unread("an RTF file", r"\A\{\\rtf", "save it as DOCX"),
)
ZIP = _unread("a ZIP", "", "name it .zip")
OLD_OFFICE = _unread(
    "a locked file, or one in an old Office format", "", "save it as DOCX or XLSX, with no password"
)
READABLE = ", ".join([*(known.label for known in FORMATS), "ZIP"])
UNTELLING_SUFFIXES = ("", ".txt", ".final", ".dat")
OWN_START = re.compile(r"\s*(?:(?:TY|PMID|OWN|FN|PT|RT|Scopus)\b|[@%{\[<])")


def format_of(source: Source) -> Format | None:
    """What the content says, and else what the name does."""
    named = _by_suffix(source)
    if signed := by_signature(source):
        return signed if signed is not ZIP or may_be_misnamed(source) else None
    start = source.opening().replace("\r\n", "\n").replace("\r", "\n")
    if named and named.opening and re.search(named.opening, start):
        return named
    told = _by_opening(start)
    if named and (named.fixed_columns or named.module in ("markdown", "web_page")):
        # These may quote a record below their first line, and a table's reader knows a web page.
        return told if told and told is not WEB_PAGE and OWN_START.match(start) else named
    return told or named or (TEXT if source.suffix in UNTELLING_SUFFIXES else None)


def may_be_misnamed(source: Source) -> bool:
    """Slides and e-books are ZIPs as well, but their names are no mistake."""
    return source.suffix in UNTELLING_SUFFIXES or _by_suffix(source) is not None


def by_signature(source: Source) -> Format | None:
    """The formats that are not text."""
    head = source.head(1024)
    if head.lstrip().startswith(b"%PDF-"):
        return PDF
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        named = _by_suffix(source)
        return WORKBOOK if named and named.fixed_columns else OLD_OFFICE
    if head.startswith(b"PK\x03\x04"):
        with suppress(zipfile.BadZipFile), source.open() as file, zipfile.ZipFile(file) as package:
            parts = set(package.namelist())
            if "[Content_Types].xml" in parts or "mimetype" in parts:
                is_sheet = b"opendocument.spreadsheet" in head or any(p[:3] == "xl/" for p in parts)
                is_word = any(part.startswith("word/") for part in parts)
                return WORKBOOK if is_sheet else WORD if is_word else None
            return ZIP
    return None


def holds_records(text: str) -> bool:
    """Whether a pasted text is in one of the formats, and not prose."""
    return _by_opening(text[:4096].replace("\r\n", "\n")) is not None


def _by_suffix(source: Source) -> Format | None:
    return next((known for known in FORMATS if source.suffix in known.suffixes.split()), None)


def _by_opening(start: str) -> Format | None:
    told = (each for each in FORMATS + UNREAD if each.opening and re.search(each.opening, start))
    return next(told, None)
