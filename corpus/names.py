"""A personal name as plain words, whichever way round it was written, and whether two spellings
could be one person's.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import takewhile, zip_longest
from pathlib import Path

from common.letters import fold

GIVEN_NAMES = Path(__file__).with_name("given_names.txt")
PARTICLES = {"van", "von", "de", "der", "den", "del", "della", "di", "da", "dos", "la", "le", "ter"}
BODY = re.compile(
    r"(?i)\b(?<!-)(?:academ(?:y|ies|ia|ie)|administration|agency|alliance|associa[tc]i[oó]n|"
    r"authority|executive|"
    r"bureau|cent(?:ers?|res?|ro)|coalition|collaborat(?:ion|ive|ors)|college|commission|committee|"
    r"company|congress|consortium|corporation|council|department|\w*gesellschaft|federation|"
    r"foundation|fund|gmbh|government|group|groupe|grupo|\w+gruppe|hospital|inc|initiative|"
    r"\w*institut[eo]?s?|investigators|laborator(?:y|ies)|library|llc|ltd|minist(?:ry|[eè]r\w+)|"
    r"museum|network|office|organi[sz]a[tc]i[oó]n|panel|partnership|program(?:me)?|project|school|"
    r"services|soci[eé]t[yé]|task force|team|trialists|union|universi[td]\w+)\b"
    r"|大学|研究[所院]|委员会|学会"
)
"""The words that say what kind of body an organisation is."""
OF = re.compile(r" (?:of|for|für|pour|on) ")
PUBLIC = re.compile(
    r"(?i:\b(?:(?:inter)?national|world|european|american|federal|united|health|study)\b)"
    r"|\bU\.S\. \w+$| (?:and|&) "
)


def is_organisation(name: str) -> bool:
    family, comma, given = name.partition(", ")
    if comma and " " not in family and not (OF.search(given) or BODY.search(given)):
        return False  # "Bureau, Julien"
    if OF.search(name) or BODY.search(name):
        words = [word for word in re.findall(r"\w+", name) if not only_initials(word)]
        return len(words) > 1 or not re.search(r"\b[A-Z]\b", name)
    return "," not in name and len(name.split()) > 1 and bool(PUBLIC.search(name))


def is_given_name(word: str) -> bool:
    return any(part in _given_names() for part in folded_words(word)[:1])


@cache
def _given_names() -> frozenset[str]:
    return frozenset(GIVEN_NAMES.read_text("utf-8").split())


def only_initials(text: str) -> bool:
    words = re.findall(r"\w+", text.split(",")[0])
    return bool(words) and all(word.isupper() and len(word) <= 3 for word in words)


_WORD = re.compile(r"[^\s.,;:()\[\]\"“”*†‡_/\-‐-―]+")
# An e-mail address, with the brackets or the label that came with it.
_ADDRESS = re.compile(
    r"[(<\[]?(?:(?:e-?mail(?: address)?|electronic address|mailto):\s*)?"
    r"[\w.%+'-]{1,64}@[\w-]+(?:\.[\w-]+)+\.?[)>\]]?",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r" ?[(\[][^()\[\]]{0,200}[)\]]")
_ROLE = re.compile(r"(?i)author|editor|\beds?\b|\bhrsg\b|contact|chair|^\W*$")
_MARKS = re.compile(
    r"(?<=[^\W\d_][a-zà-ž])(?:\d\d?|[¹²³⁴-⁹*†‡§]+)(?:,? ?(?:\d\d?\b|[¹²³⁴-⁹*†‡§]))*(?=[,;]| and |$)"
)
"""Of footnotes and affiliations."""
_DEGREE = re.compile(r", (?:M\.?D|Ph\.?D|M\.?Sc|MPH|RN|MBA)\b\.?")
_SMALL_INITIAL = re.compile(r"(?<=\b[A-Z]\.-)[a-z]\b")
_DOCTORATE = re.compile(r"\bPh\. ?D\b")
_PINYIN = re.compile(
    r"(?:(?:[zcs]h|[b-df-hj-np-tw-z])[iu]?(?:[aeiou]ng|[aeiu]n|a[io]|ei|ou|[aeiou])){1,2}"
)
TITLES = {"dr", "prof", "professor", "mr", "mrs", "ms", "sir", "phd"}
ORDINALS = {"2nd": "ii", "3rd": "iii", "4th": "iv"}
SUFFIXES = {"jr", "sr", *ORDINALS, *ORDINALS.values()}
NOBODY = {"", "anonymous", "anon", "unknown", "et al", "others"}
# "Wei LI" gives a family name in capitals, and "Wei LJ" gives initials.
SHORT_FAMILY_NAMES = {
    "cai", "cao", "cho", "dai", "du", "fan", "fu", "gao", "gu", "guo", "han", "he", "ho", "hu",
    "ito", "jin", "kim", "lam", "le", "lee", "li", "lim", "lin", "liu", "lu", "luo", "ma", "ng",
    "pan", "qi", "qin", "ren", "roy", "shi", "su", "sun", "tan", "wei", "wu", "xia", "xie", "xu",
    "yan", "yao", "ye", "yi", "yu", "zhu",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Name:
    given: tuple[str, ...]
    """Every word before the last. Without a comma, no rule tells where a family name starts."""
    family: str
    """The last word, or the whole name of an organisation."""
    suffix: str
    """Such as "jr", or the number by which DBLP tells namesakes apart."""
    is_initials: bool
    key: str
    """Equal for names that differ only in order, case, accents and punctuation."""

    @property
    def block(self) -> str:
        """What a name and its abbreviations have in common."""
        return f"{self.given[0][0]} {self.family}" if self.given else self.family

    @property
    def is_nobody(self) -> bool:
        return self.key in NOBODY


def folded_words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def spelling_key(name: str) -> str:
    return parse_name(name).key


def without_address(text: str) -> str:
    """Names are published, and e-mail addresses must not be."""
    return " ".join(_ADDRESS.sub(" ", text).split()).strip(",; ") if "@" in text else text


def without_notes(text: str) -> str:
    """Without what stands beside people's names: an address, a role, a footnote's mark."""

    def note(found: re.Match[str]) -> str:
        beside_person = not is_organisation(found.string[: found.start()][-60:])
        return (
            "" if _ROLE.search(found[0]) or (beside_person and BODY.search(found[0])) else found[0]
        )

    if "@" in text:
        text = _BRACKETED.sub(lambda found: "" if "@" in found[0] else found[0], text)
    text = _MARKS.sub("", _BRACKETED.sub(note, without_address(text)))
    # "García López, MD" gives initials, and "John Roe, MD" a degree.
    first, *rest = text.partition(",")[0].split() or [""]
    return _DEGREE.sub("", text) if rest and is_given_name(first) else text


@lru_cache(maxsize=2**16)
def parse_name(text: str) -> Name:
    text = without_notes(text)
    if is_organisation(text):
        whole = " ".join(folded_words(text))
        return Name((), whole, "", False, whole)
    given, family, suffixes = _parts(text)
    in_capitals = text.isupper()
    given = [
        piece
        for word in given
        for piece in (word.replace("'", "") if _is_initials(word, in_capitals) else [word])
    ]
    words = [folded for word in (*given, *family) if (folded := fold(word))] or [""]
    spelt_out = any(map(_is_spelt_out, without_particles(words[: len(given)])))
    suffix = " ".join(ORDINALS.get(word, word) for word in map(fold, suffixes))
    key = " ".join([*words, suffix]).strip()
    return Name(tuple(words[:-1]), words[-1], suffix, bool(given) and not spelt_out, key)


def fullness(text: str) -> tuple[bool, int, bool, bool]:
    """Of a spelling: more than initials, its letters, not all in capitals, and with its accents."""
    name, text = parse_name(text), without_notes(text)
    return (
        not name.is_initials,
        len(name.key.replace(" ", "")),
        not text.isupper(),
        not text.isascii(),
    )


def natural_order(text: str) -> str:
    """As a heading shows a name: "Yann LeCun" for "LeCun, Yann", and "A. Ayaz" for "Ayaz A."."""
    text = without_notes(text)
    if "," not in text and not text.endswith("."):  # "Wang YJ" cannot be told from "Meta AI".
        return text.strip()
    given, family, suffixes = written_parts(text)
    if parse_name(text).is_initials:
        given = [dotted(word) if word.isupper() else word for word in given]
    return " ".join([*given, *family, *suffixes]) or text


def sort_key(name: str, spellings: Iterable[str] = ()) -> str:
    """The family name first, without "van" or "de".

    That is the last word, unless a spelling such as "García Márquez, G." shows it to be longer.
    """
    given, family, _ = written_parts(name)
    words = folded_words(" ".join(given + family))
    families = (folded_words(" ".join(written_parts(text)[1])) for text in (name, *spellings))
    start = len(words) - max((len(f) for f in families if words[-len(f) :] == f), default=0)
    while start < len(words) - 1 and words[start] in PARTICLES:
        start += 1
    return f"{' '.join(words[start:])}  {' '.join(words[:start])}".strip()


def is_pinyin(word: str) -> bool:
    """Whether a folded word reads as a Chinese name of one or two syllables."""
    return bool(_PINYIN.fullmatch(word))


def without_particles(given: Sequence[str]) -> list[str]:
    """The first word stays, for "Di" and "Van" are given names too."""
    return [*given[:1], *(word for word in given[1:] if word not in PARTICLES)]


def written_parts(text: str) -> tuple[list[str], list[str], list[str]]:
    """The given names, the family name and the suffixes, with their hyphens and full stops."""
    text = without_notes(text)
    if is_organisation(text):
        return [], text.split(), []
    pieces = [piece.split() for piece in text.split(",")]
    suffixes = _suffixes_in(pieces)
    kept = [[w for w in piece if w not in suffixes and _is_name(w)] for piece in pieces]
    words, *after_comma = [piece for piece in kept if piece] or [[]]
    if after_comma:
        return [word for piece in after_comma for word in piece], words, suffixes
    last = [parse_name(text).family]
    end = max((n for n, word in enumerate(words, 1) if folded_words(word)[-1:] == last), default=0)
    if end and words[end:]:
        return words[end:], words[:end], suffixes
    start = max(len(words) - 1, 0)
    while start > 1 and words[start - 1] in PARTICLES:
        start -= 1
    return words[:start], words[start:], suffixes


def _parts(text: str) -> tuple[list[str], list[str], list[str]]:
    """Like `written_parts`, but as bare words."""
    text = _SMALL_INITIAL.sub(lambda found: found[0].upper(), unicodedata.normalize("NFC", text))
    pieces = [_WORD.findall(piece) for piece in _DOCTORATE.sub("", text).split(",")]
    suffixes = _suffixes_in(pieces)
    kept = [[w for w in piece if w not in suffixes and not _is_title(w)] for piece in pieces]
    words, *after_comma = [piece for piece in kept if piece] or [[]]
    if after_comma:
        return [word for piece in after_comma for word in piece], words, suffixes
    # PubMed and Scopus write "Wang YJ" and "Wang Y.J.".
    start = len(words)
    while start and _is_initials(words[start - 1], text.isupper()):
        start -= 1
    if 0 < start < len(words) and not _is_short_family(words[-1], words[0]):
        return words[start:], words[:start], suffixes
    # French and East Asian lists write "DUPONT Jean" and "LI Wei".
    end = len(list(takewhile(lambda word: _is_family_in_capitals(word, words[-1]), words)))
    if 0 < end < len(words) and not any(map(str.isupper, words[end:])):
        return words[end:], words[:end], suffixes
    return words[:-1], words[-1:], suffixes


def _is_short_family(word: str, beside: str) -> bool:
    """Beside Jun, "MA" is the family name Ma, but "Smith MA" is M. A. Smith."""
    is_likely = len(word) > 2 or is_pinyin(fold(beside))
    return is_likely and word.lower() in SHORT_FAMILY_NAMES


def _is_family_in_capitals(word: str, beside: str) -> bool:
    return word.isupper() and (_is_short_family(word, beside) or not _is_initials(word, False))


def _suffixes_in(pieces: list[list[str]]) -> list[str]:
    """In "Petrov IV", the numeral is all that can be the initials."""
    words = [word for piece in pieces for word in piece]
    found = [word for word in words if _is_suffix(word.rstrip("."))]
    return [word for word in found if len(words) - len(found) > 1 or not word.isupper()]


def _is_name(written: str) -> bool:
    return not all(map(_is_title, _WORD.findall(_DOCTORATE.sub("", written))))


def dotted(initials: str) -> str:
    return " ".join(f"{letter}." for letter in re.findall(r"-?\w", initials)).replace(" -", "-")


def _is_title(word: str) -> bool:
    return word.lower() in TITLES and not word.isupper()


def _is_suffix(word: str) -> bool:
    return word.isdecimal() or (word.lower() in SUFFIXES and word not in ("JR", "SR", "Ii"))


def _is_initials(word: str, in_capitals: bool) -> bool:
    """In a name that is all capitals, only the lack of a vowel tells "YJ" from "YI"."""
    if not word.isupper() or len(word) > 4:
        return False
    if len(word) == 4:
        return word.isascii() and word.isalpha() and not set(word) & set("AEIOUY")
    return len(word) == 1 or not in_capitals or not set(fold(word)) & set("aeiou")


def _is_spelt_out(word: str) -> bool:
    """In a script without capitals, one character can be a whole name."""
    return len(word) > 1 or word.upper() == word


SHORTEST_SHORT_FORM = 4
SAME_INITIALS = "the same initials"
REORDERED = "the same name in another order"
SHORTENED = "a shorter first name"
_UMLAUT = re.compile(r"(?<=[aou])e")


def abbreviates(one: Name, other: Name) -> bool:
    """Whether they agree wherever both have a word or an initial: "T. Roe" and "Tom J. Roe"."""
    if (one.block, one.suffix) != (other.block, other.suffix):
        return False
    words = without_particles(one.given), without_particles(other.given)
    return all(words_agree(a, b) for a, b in zip_longest(*words, fillvalue=""))


def variant_blocks(name: Name) -> Iterable[str]:
    """Two names that `likeness` can relate share one of these."""
    words = (*name.given, name.family)
    return dict.fromkeys((name.block, _run_together(name), " ".join(sorted(words))))


def likeness(one: Name, other: Name) -> str:
    """How the names are alike, as a phrase for the manager, or "" if they are not."""
    if one.suffix != other.suffix and (one.suffix + other.suffix).strip("jrsiv"):
        return ""
    if one.key == other.key:
        return SAME_INITIALS if one.is_initials else "the same name"
    if _run_together(one) == _run_together(other):
        return "the same name, spelt differently"
    if one.is_initials or other.is_initials:
        return "initials that fit" if abbreviates(one, other) else ""
    if abbreviates(one, other):
        return "the same name but for a middle name"
    if sorted(one.key.split()) == sorted(other.key.split()):
        return REORDERED
    return SHORTENED if _is_short_form(one, other) else ""


def words_agree(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return short == long or (len(short) <= 1 and long.startswith(short))


def without_umlauts(word: str) -> str:
    """Equal for "Schölkopf" and "Schoelkopf", once folded, but not for "Xu" and "Xue"."""
    return _UMLAUT.sub("", word) if len(word) > 4 else word


@lru_cache(maxsize=2**14)
def _run_together(name: Name) -> str:
    """Equal for "Le Cun" and "LeCun"."""
    return "".join(name.given) + without_umlauts(name.family)


def _is_short_form(one: Name, other: Name) -> bool:
    """Such as "Chris" for "Christopher". "Yi" for "Yifan" is far more often someone else."""
    if one.block != other.block or not one.given or not other.given:
        return False
    short, long = sorted((one.given[0], other.given[0]), key=len)
    is_start = len(short) >= SHORTEST_SHORT_FORM and short != long and long.startswith(short)
    return is_start and all(map(words_agree, one.given[1:], other.given[1:]))
