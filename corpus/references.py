"""Records as BibTeX and RIS, for reference managers."""

import re
from collections.abc import Iterable, Iterator

from common.zips import distinct_namer
from corpus.names import PARTICLES, dotted, folded_words, parse_name, written_parts
from corpus.readers.record import Record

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


def _parts(name: str) -> tuple[str, str, str]:
    """The family name, the given names and the suffix. "AB" would be read as one name."""
    given, family, suffixes = written_parts(name)
    while (
        len(given) > 1
        and given[-1].istitle()
        and given[-1].lower() in PARTICLES
        and "," not in name
    ):
        family = [given.pop(), *family]
    if parse_name(name).is_initials:
        given = [dotted(word) if word.isupper() else word for word in given]
    return " ".join(family) or _one_line(name), " ".join(given), " ".join(suffixes)


def with_whole_family_name(name: str, sort_name: str) -> str:
    """ "García Márquez, Gabriel", if the person's other spellings have shown where to sort it."""
    given, family, suffixes = written_parts(name)
    sorted_by = sort_name.partition("  ")[0].split()
    for start in range(1, len(given)) if "," not in name else ():
        if folded_words(" ".join(given[start:] + family)) == sorted_by:
            parts = given[start:] + family, given[:start], suffixes
            return ", ".join(" ".join(part) for part in parts if part)
    return name


def _bibtex_name(name: str) -> str:
    """Braces keep "Food and Drug Administration" one author, with no given name."""
    family, given, suffix = map(_latex, _parts(name))
    whole = " ".join(filter(None, (family, suffix)))
    if not given:
        return f"{{{whole}}}" if re.search(r"[ ,]|^(?:and|others)$", whole) else whole
    inverted = ", ".join(filter(None, (family, suffix, given)))
    return re.sub(r"(?i)(?<!\S)and(?![^\s,])", r"{\g<0>}", inverted)


def _ris_name(name: str) -> str:
    """A comma at the end keeps EndNote from taking an organisation's last word for a surname."""
    family, given, suffix = _parts(name)
    if given:
        return ", ".join(filter(None, (family, given, suffix)))
    whole = " ".join(filter(None, (family, suffix)))
    return f"{whole}," if " " in whole else whole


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
            "author": " and ".join(_bibtex_name(author.name) for author in record.authors),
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
            *(("AU", _ris_name(author.name)) for author in record.authors),
            *(("PY", record.year), ("DO", record.doi), ("AB", record.abstract)),
            *(("KW", phrase) for phrase in record.keyphrases),
        ]
        lines = "".join(f"{tag}  - {_one_line(value)}\r\n" for tag, value in fields if value)
        yield f"{lines}ER  - \r\n\r\n"
