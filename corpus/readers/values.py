"""From whatever a cell or a JSON field holds to clean text, lists, years and DOIs."""

import ast
import json
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote

from common.errors import InputError

PLACEHOLDERS = {
    "[no abstract available]", "[no author name available]", "[no title available]",
    "[no author id available]", "[anonymous]", "n/a", "#n/a", "[]",
}  # fmt: skip
DOI = re.compile(r"\b10\.\d{4,9}/\S+")
YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|2[01]\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
FEWEST_TOKENS = 10
SUPERSCRIPTS = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
POWER = re.compile(r"[-−–+]?\d+")
LOCANT = r"(?:\d{1,3}[a-zA-Zα-ω]?|[A-Zα-ωnomp]|cis|trans)['′’″]{0,2}"
INNER_COMMAS = re.compile(
    rf"(?<![^\W_]){LOCANT}(?:,{LOCANT}){{1,12}}(?=[-‐–(\[])|\b\d+(?:,(?:\d+|X[XY]*)){{1,4}}\b(?![.,]\S)"
)
"""Within one term: "2,3-butanediol", "N,N-dimethylformamide", "1,000 genomes", "47,XXY"."""
BRACKETS = {"(": 1, "[": 1, ")": -1, "]": -1}


@lru_cache(maxsize=1024)
def column_key(heading: str) -> str:
    """`Course_Title`, `course title` and `courseTitle` are one heading."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", heading).casefold()))


def as_text(value: object) -> str:
    """Text that any database can store. A list is of paragraphs, or of a tokenised text's words."""
    if isinstance(value, str):
        text = storable(value).strip()
        if len(text) < 30 and text.lower() in PLACEHOLDERS:
            return ""
        return as_text(items) if (items := written_list(text)) else text
    if isinstance(value, list):
        items = list(filter(None, map(as_text, value)))
        are_tokens = len(items) >= FEWEST_TOKENS and not any(" " in item for item in items)
        return (" " if are_tokens else "\n\n").join(items)
    if isinstance(value, dict):
        return "\n\n".join(filter(None, map(as_text, value.values())))
    if isinstance(value, float):
        return "" if value != value else str(int(value) if value.is_integer() else value)
    return "" if value is None else str(value)


def storable(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        text = text.replace("\0", " ")
    if "\x1b" in text:
        text = COLOUR_CODE.sub("", text)
    return text if text.isascii() else unicodedata.normalize("NFC", decoded(text))


def decoded(text: str) -> str:
    """The text, unless it holds a byte that `Source.lines` could not decode."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        near = text[max(0, error.start - 15) : error.start + 15].encode(errors="replace").decode()
        raise InputError(
            f"a character cannot be decoded at “{' '.join(near.split())}”; choose the file's "
            "encoding, or save it as UTF-8 (in Excel, as “CSV UTF-8” or XLSX)"
        ) from None
    return text


def raised(power: str) -> str:
    """A number's exponent, in a form that cannot be taken for more of its digits."""
    high = power.translate(SUPERSCRIPTS)
    return high if set(power) <= set(map(chr, SUPERSCRIPTS)) else f"^{power}"


def one_line(value: object) -> str:
    return " ".join(as_text(value).split())


def as_id(value: object) -> str:
    return without_point(one_line(value))


def without_point(text: str) -> str:
    """Spreadsheets and pandas may write the id 12 as 12.0."""
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def written_list(text: str) -> list | None:
    """The items of a cell such as `['a', 'b']`, which is how scripts write lists into tables."""
    if text.startswith(("['", '["', "[{")) and text.endswith("]"):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                if isinstance(items := parse(text), list):
                    return items
    return None


def as_items(value: object, commas: bool = True) -> list:
    """A list as it is; a cell split at the strongest separator that it uses."""
    if isinstance(value, list):
        return value
    if not isinstance(value, str):
        return [] if value is None or value != value else [value]
    if (items := written_list(value.strip())) is not None:
        return items
    text = as_text(value)
    for separators in (";；", "|", "•·", "\n", ",，、" if commas else ""):
        if len(items := _split_outside_brackets(text, separators)) > 1:
            return items
    return [text] if text else []


def _split_outside_brackets(text: str, separators: str) -> list[str]:
    if not any(separator in text for separator in separators):
        return [text]
    balanced = sum(text.count(mark) * step for mark, step in BRACKETS.items()) == 0
    terms = INNER_COMMAS.finditer(text) if "," in separators else ()
    inner = {place for term in terms for place in range(*term.span())}
    items, start, depth = [], 0, 0
    for mark in re.finditer(f"[{separators}()\\[\\]]", text):
        if mark[0] in BRACKETS:
            depth += BRACKETS[mark[0]] * balanced
        elif depth <= 0 and mark.start() not in inner:
            items.append(text[start : mark.start()])
            start = mark.end()
    return [*items, text[start:]]


def as_phrases(value: object) -> list[str]:
    return list(dict.fromkeys(filter(None, (one_line(_label(item)) for item in as_items(value)))))


def _label(item: object) -> object:
    if isinstance(item, dict):
        return next(filter(None, map(item.get, ("phrase", "display_name", "name", "tag"))), "")
    return item


def as_year(value: object) -> int | None:
    """The year of a date in any spelling. A spreadsheet may have grouped its digits."""
    text = re.sub(r"^([12])[,.'’\s](\d{3})\b", r"\1\2", as_text(value))
    return int(match[1]) if (match := YEAR.search(text)) else None


def as_doi(value: object) -> str:
    """Bare and in lower case, since DOIs ignore case."""
    text = as_text(value)
    match = DOI.search(unquote(text.replace("&", " ")) if "://" in text else text)
    return match[0].rstrip(".,;").lower() if match else ""
