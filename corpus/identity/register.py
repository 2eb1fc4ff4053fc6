"""Looking people up by name: who may be whom, and who wrote with them.

A spelling is read in every possible way, since here missing a person does harm.
"""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from corpus.identity.mentions import Mention
from corpus.identity.resolver import Resolver, best_spelling, grouped
from corpus.names import (
    PARTICLES,
    folded_words,
    is_pinyin,
    parse_name,
    spelling_key,
    without_particles,
    without_umlauts,
    words_agree,
    written_parts,
)
from corpus.readers.authors import ORCID, as_authors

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

_ORCID = re.compile(rf"(?:\S*orcid\.org/)?({ORCID.pattern})/?", re.IGNORECASE)


class NameReading(NamedTuple):
    given: tuple[str, ...]
    family: str
    is_far_fetched: bool = False
    """It counts only beside the very same given names: Wei Chen may be Chen Wei, not C. Wei."""

    @property
    def key(self) -> str:
        """Equal for readings that may fit, unless one is a bare family name, as in ".chen"."""
        return f"{''.join(self.given)[:1]}.{self.family}"

    def fits(self, other: "NameReading") -> bool:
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
def readings_of(text: str) -> frozenset[NameReading]:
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


def _divisions(words: Sequence[str]) -> Iterator[NameReading]:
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


def _reading(given: Sequence[str], family: Sequence[str]) -> NameReading:
    plain = tuple(map(without_umlauts, without_particles(given)))
    return NameReading(plain, without_umlauts("".join(family).replace(" ", "")))


def typed_orcid(text: str) -> str:
    found = _ORCID.fullmatch(text.strip())
    return found[1].upper() if found else ""


def name_keys(spellings: Iterable[str], orcid: str = "") -> set[str]:
    """What a person is filed under."""
    return {each.key for text in spellings for each in readings_of(text)} | ({orcid} - {""})


def bare(key: str) -> str:
    """The key of the family name alone."""
    return key if key.startswith(".") else key[1:]


@dataclass(eq=False)
class Bearer:
    """A person, or just a name that was typed."""

    id: int
    name: str
    orcid: str = ""
    spellings: set[str] = field(default_factory=set)
    papers: set[int] = field(default_factory=set)
    apart_from: set[int] = field(default_factory=set)
    """Those who, a manager says, are someone else."""
    is_public: bool = True

    @cached_property
    def fullest(self) -> list[str]:
        """Yi Wang is not like Yu Wang for having once signed as "Y. Wang"."""
        every = [text for text in {self.name, *self.spellings} if not parse_name(text).is_nobody]
        full = [text for text in every if _is_full(text)]
        return full + [text for text in every if not any(may_name_one(text, f) for f in full)]

    def may_be(self, other: "Bearer") -> bool:
        if self.id == other.id:
            return True
        if other.id in self.apart_from or not self.papers.isdisjoint(other.papers):
            return False
        if self.orcid and other.orcid:
            return self.orcid == other.orcid
        return any(may_name_one(*pair) for pair in product(self.fullest, other.fullest))


def _is_full(text: str) -> bool:
    name = parse_name(text)
    return bool(name.given) and not name.is_initials


@dataclass(frozen=True)
class Conflicts:
    named: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    ids: list[int] = field(default_factory=list)


class Register(ABC):
    """A collection's people, or those of some files."""

    @abstractmethod
    def filed_under(self, is_wanted: Callable[[str], bool]) -> Iterable[Bearer]:
        """All who have such a key among their `name_keys`, and perhaps others."""

    @abstractmethod
    def authors_of(self, papers: set[int]) -> Iterable[Bearer]: ...

    def lookalikes(self, sought: Iterable[Bearer]) -> dict[Bearer, list[Bearer]]:
        """For each, all who may be the same person. A person is among their own."""
        found: dict[Bearer, list[Bearer]] = {each: [] for each in sought}
        by_key, by_family = defaultdict(list), defaultdict(list)
        for each in found:
            for key in name_keys(each.fullest, each.orcid):
                by_key[key].append(each)
                by_family[bare(key)].append(each)

        def seekers(key: str) -> list[Bearer]:
            if key == bare(key):
                return by_family.get(key, [])
            return by_key.get(key, []) + by_key.get(bare(key), [])

        for other in self.filed_under(lambda key: bool(seekers(key))) if found else ():
            for each in {s for key in name_keys(other.fullest, other.orcid) for s in seekers(key)}:
                if each.may_be(other):
                    found[each].append(other)
        return found

    def conflicts(self, typed: Iterable[str], public: bool = False) -> Conflicts:
        """Whoever may bear these names, their co-authors, and whoever may be one of those.

        It is worse to miss a conflict of interest than to leave out one reviewer too many.
        """
        names = dict.fromkeys(author.name for text in typed for author in as_authors(text))
        sought = {_typed(name): name for name in names}
        meant = {
            sought[each]: [other for other in others if other.is_public or not public]
            for each, others in self.lookalikes(sought).items()
        }
        named = [each for bearers in meant.values() for each in bearers]
        coauthors = list(self.authors_of({paper for each in named for paper in each.papers}))
        alike = [each for others in self.lookalikes(coauthors).values() for each in others]
        return Conflicts(
            sorted({each.name for each in named}),
            [name for name, bearers in meant.items() if not bearers],
            sorted({each.id for each in (*named, *coauthors, *alike)}),
        )


def _typed(text: str) -> Bearer:
    orcid = typed_orcid(text)
    return Bearer(-1, "" if orcid else text, orcid)


class FileAuthors(Register):
    """The people whom an import of these papers would give. A person's id is their place here."""

    def __init__(self, mentions: Sequence[Mention]) -> None:
        self.identities = Resolver(mentions).resolve()
        self.people = [
            Bearer(
                number,
                best_spelling(each.mentions, as_written=True),
                str(each.ids.get("orcid", "")),
                {mention.author.name for mention in each.mentions},
                each.papers,
            )
            for number, each in enumerate(self.identities)
        ]

    def filed_under(self, is_wanted: Callable[[str], bool]) -> Iterable[Bearer]:
        return self.people

    def authors_of(self, papers: set[int]) -> Iterable[Bearer]:
        return (each for each in self.people if not papers.isdisjoint(each.papers))

    @cached_property
    def _marks(self) -> dict[int, object]:
        """Namesakes are told apart by the id that keeps them apart, or else by a number."""
        marks = {}
        for namesakes in grouped(self.people, lambda each: [spelling_key(each.name)]):
            for place, each in enumerate(sorted(namesakes, key=lambda n: -len(n.papers)), 1):
                ids = self.identities[each.id].ids
                marks[each.id] = ids.get("orcid") or next(iter(ids.values()), place)
        return marks

    def marked_name(self, person: Bearer) -> str:
        mark = self._marks.get(person.id)
        return f"{person.name} ({mark})" if mark else person.name

    def label(self, person: Bearer) -> str:
        """Scripts join on names, so the namesake with most papers and no id keeps the bare one."""
        return person.name if self._marks.get(person.id) == 1 else self.marked_name(person)

    @cached_property
    def _known_as(self) -> dict[tuple[str, str], list[Bearer]]:
        known = defaultdict(list)
        for each in self.people:
            ways = {("orcid", each.orcid), ("shown", spelling_key(each.name))}
            ways |= {("signed", spelling_key(text)) for text in each.spellings}
            ways |= {("marked", self.marked_name(each))} if each.id in self._marks else set()
            for way in ways - {("orcid", "")}:
                known[way].append(each)
        return known

    def called(self, text: str) -> list[Bearer]:
        """All whom a table's cell could mean, by the surest way that finds anyone."""
        key = spelling_key(text)
        ways = ("orcid", typed_orcid(text)), ("marked", text), ("shown", key), ("signed", key)
        return next(filter(None, map(self._known_as.get, ways)), [])
