"""Whether two different spellings could be one person's."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import zip_longest

from corpus.people.names.spelling import Name, without_particles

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
