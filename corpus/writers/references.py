"""Records as BibTeX and RIS, for reference managers."""

import re
from collections.abc import Iterable, Iterator

from corpus.readers.record import Record
from corpus.writers.names import distinct_namer

# Braces are spelt out, since BibTeX counts even an escaped one.
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
)
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=[`!?])(?=`)")


def _one_line(value: object) -> str:
    return " ".join(str(value or "").split())


def _latex(text: str) -> str:
    return _LIGATURE.sub("{}", _one_line(text).translate(_LATEX))


def _person(name: str) -> str:
    """Braces keep "Food and Drug Administration" one author."""
    is_plain = " and " not in f" {_one_line(name).lower()} " and name.count(",") < 3
    return _latex(name) if is_plain else f"{{{_latex(name)}}}"


def _keywords(phrases: list[str]) -> str:
    """Commas are the custom. Readers split at semicolons instead where there are any."""
    if any("," in phrase for phrase in phrases):
        return "; ".join(phrases) + ";" * (len(phrases) == 1)
    return ", ".join(phrases)


def bibtex_entries(records: Iterable[Record]) -> Iterator[str]:
    key_for = distinct_namer(barred=r"[^\w.:/+-]")
    for record in records:
        fields = {
            "title": _latex(record.title),
            "author": " and ".join(_person(author.name) for author in record.authors),
            "year": record.year,
            # Styles read this field verbatim.
            "doi": re.sub(r"[{}\\\s]", "", record.doi),
            "abstract": _latex(record.abstract),
            "keywords": _latex(_keywords(record.keyphrases)),
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        yield f"@misc{{{key_for(record.id)},\n{lines}}}\n\n"


def ris_entries(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        fields = [
            *(("TY", "GEN"), ("ID", record.id), ("TI", record.title)),
            *(("AU", author.name) for author in record.authors),
            *(("PY", record.year), ("DO", record.doi), ("AB", record.abstract)),
            *(("KW", phrase) for phrase in record.keyphrases),
        ]
        lines = "".join(f"{tag}  - {_one_line(value)}\r\n" for tag, value in fields if value)
        yield f"{lines}ER  - \r\n\r\n"
