"""Every way in which a spelling can be read, for the cases where missing a person does harm.

`variants.likeness` is stricter, since it fills a manager's list of suggestions.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from corpus.people.names.spelling import (
    folded_words,
    is_pinyin,
    parse_name,
    without_particles,
    written_parts,
)
from corpus.people.names.variants import without_umlauts, words_agree
from corpus.readers.authors import PARTICLES

MOST_FAMILY_WORDS = 3
SHORTEST_SHORT_FORM = 3
NICKNAMES = {
    "andy": "andrew", "ben": "benjamin", "beth": "elizabeth", "bill": "william", "bob": "robert",
    "chuck": "charles", "dan": "daniel", "dave": "david", "dick": "richard", "ed": "edward",
    "jeff": "jeffrey", "jim": "james", "joe": "joseph", "jon": "jonathan", "kate": "katherine",
    "kathy": "katherine", "ken": "kenneth", "larry": "lawrence", "liz": "elizabeth",
    "mike": "michael", "nick": "nicholas", "peggy": "margaret", "rick": "richard", "rob": "robert",
    "ron": "ronald", "sam": "samuel", "sasha": "alexander", "steve": "stephen", "sue": "susan",
    "ted": "edward", "tim": "timothy", "tom": "thomas", "tony": "anthony",
}  # fmt: skip


class Reading(NamedTuple):
    given: tuple[str, ...]
    family: str
    is_far_fetched: bool = False
    """It counts only beside the very same given names: Wei Chen may be Chen Wei, not C. Wei."""

    @property
    def key(self) -> str:
        """Equal for readings that may fit, unless one is a bare family name, as in ".chen"."""
        return f"{''.join(self.given)[:1]}.{self.family}"

    def fits(self, other: "Reading") -> bool:
        if self.family != other.family or (self.is_far_fetched and other.is_far_fetched):
            return False
        if "".join(self.given) == "".join(other.given):
            return True
        if self.is_far_fetched or other.is_far_fetched:
            return False
        if not self.given or not other.given:
            return True
        (first, *middle), (other_first, *other_middle) = self.given, other.given
        return self._is_one_first_name(first, other_first) and _within(middle, other_middle)

    def _is_one_first_name(self, one: str, other: str) -> bool:
        """Ming Li is seldom Minghua Li, but Mat Okoro may well be Matthew Okoro."""
        short, long = sorted((one, other), key=len)
        is_short_form = len(short) >= SHORTEST_SHORT_FORM and long.startswith(short)
        is_chinese = is_pinyin(short) and is_pinyin(self.family)
        return words_agree(short, long) or (is_short_form and not is_chinese)


def _within(one: Sequence[str], other: Sequence[str]) -> bool:
    """Either may lack some of the other's middle names."""
    fewer, more = sorted((one, other), key=len)
    rest = iter(more)
    return all(any(words_agree(word, each) for each in rest) for word in fewer)


def may_name_one(one: str, other: str) -> bool:
    suffixes = {parse_name(one).suffix, parse_name(other).suffix} - {""}
    if len(suffixes) > 1 and len({suffix.isdecimal() for suffix in suffixes}) == 1:
        return False
    return any(a.fits(b) for a, b in product(readings_of(one), readings_of(other)))


@lru_cache(maxsize=2**16)
def readings_of(text: str) -> frozenset[Reading]:
    name = parse_name(text)
    words = [*name.given, name.family]
    found = set(_divisions(words))
    surname = folded_words(" ".join(written_parts(text)[1]))
    if len(words) > 2 and len(words[-2]) > 1 and words[-2] not in PARTICLES:
        # A double family name is often cut to its first half.
        is_doubtful = words[-2] not in surname
        found |= {each._replace(is_far_fetched=is_doubtful) for each in _divisions(words[:-1])}
    if name.given and not name.is_initials:
        found.add(_reading(words[1:], words[:1])._replace(is_far_fetched=True))
    return frozenset(found)


def _divisions(words: Sequence[str]) -> Iterator[Reading]:
    """Into given names and a family name, whose words some indexes run together."""
    earliest = 0 if len(words) == 1 or words[0] in PARTICLES else 1
    for start in range(max(earliest, len(words) - MOST_FAMILY_WORDS), len(words)):
        if start == len(words) - 1 or len(words[start]) > 1:
            given, family = words[:start], words[start:]
            yield _reading(given, family)
            if given and given[0] in NICKNAMES:
                yield _reading([NICKNAMES[given[0]], *given[1:]], family)
            # J. Edgar Hoover goes by his middle name.
            if len(given) > 1 and len(given[0]) == 1 < len(given[1]) and given[1] not in PARTICLES:
                yield _reading(given[1:], family)


def _reading(given: Sequence[str], family: Sequence[str]) -> Reading:
    plain = tuple(map(without_umlauts, without_particles(given)))
    return Reading(plain, without_umlauts("".join(family).replace(" ", "")))
