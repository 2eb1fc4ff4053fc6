"""A name on a paper, and the evidence that can tie it to a name on another."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from pathlib import Path

from corpus.names import Name, abbreviates, parse_name
from corpus.readers.record import Author

# The rest of a consortium's author list tells little, and would cost its length squared.
MOST_COAUTHORS = 30
MOST_COMMON_COAUTHORS = 8
# A family name is common when it comes with this many different first initials.
COMMON_FAMILY = 8
# Written by `python -m benchmarks.family_names`.
WIDESPREAD_FAMILIES = Path(__file__).with_name("widespread_families.txt")
_WORD = re.compile(r"\w{3,}")


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


@cache
def widespread_families() -> frozenset[str]:
    """A small collection, or one that lists only its own staff, cannot show that Wang is common."""
    return frozenset(WIDESPREAD_FAMILIES.read_text("utf-8").splitlines())


@dataclass(frozen=True, eq=False, slots=True)
class AuthoredPaper:
    id: int
    names: tuple[Name, ...]


@dataclass(eq=False, slots=True)
class Mention:
    paper: AuthoredPaper
    position: int
    author: Author
    name: Name
    decided: Hashable = None
    """The person that somebody said this is."""
    presumed_orcid: str = ""
    """The staff table's, for a paper that was matched to it by name."""

    @property
    def ids(self) -> dict[str, Hashable]:
        """By scheme. Two values in one scheme are two people."""
        return ({"orcid": self.presumed_orcid} if self.presumed_orcid else {}) | self.sure_ids

    @property
    def sure_ids(self) -> dict[str, Hashable]:
        scheme = self.author.source_id.rpartition(":")[0]
        ids = {
            "decided": self.decided,
            "orcid": self.author.orcid,
            f"source {scheme}": self.author.source_id,
            "source dblp": self.name.suffix.isdecimal() and self.name.key,
        }
        return {scheme: value for scheme, value in ids.items() if value}

    @property
    def coauthors(self) -> list[Name]:
        return [name for name in self.paper.names if name.block != self.name.block]


def mentions_in(paper_id: int, authors: Iterable[Author]) -> list[Mention]:
    named = [(author, parse_name(author.name)) for author in authors]
    # An author list that repeats an entry names one person.
    kept = {(name.key, a.orcid, a.source_id): (a, name) for a, name in named if not name.is_nobody}
    paper = AuthoredPaper(paper_id, tuple(name for _, name in kept.values())[:MOST_COAUTHORS])
    return [Mention(paper, place, *entry) for place, entry in enumerate(kept.values())]


class NameEvidence:
    """What is rare in this collection, and so says something when two mentions share it."""

    def __init__(self, mentions: Sequence[Mention], others: Iterable[Name] = ()) -> None:
        """`others` stand for the rest of the collection, if the mentions are only a part."""
        self.names = {mention.name for mention in mentions}.union(others)

    @cached_property
    def _initials_of(self) -> dict[str, set[str]]:
        blocks = defaultdict(set)
        for name in self.names:
            blocks[name.family].add(name.block)
        return blocks

    @cached_property
    def _mixed_blocks(self) -> set[str]:
        """Those that hold names as different as Ann Roe and Amy Roe."""
        names = defaultdict(set)
        for name in self.names:
            names[name.block].add(name)
        return {
            block
            for block, own in names.items()
            if not all(abbreviates(*pair) for pair in combinations(own, 2))
        }

    def is_common(self, name: Name) -> bool:
        return len(self._initials_of[name.family]) >= COMMON_FAMILY

    def is_ambiguous(self, name: Name) -> bool:
        return self.is_common(name) or name.block in self._mixed_blocks

    def of_coauthors(self, mention: Mention) -> Iterator[Hashable]:
        """A shared "J. Li" may well be two people as well, so it takes two such names."""
        common = set()
        for name in mention.coauthors:
            if not self.is_common(name):
                yield name.key if name.block in self._mixed_blocks else name.block
                continue
            common.add(name.block)
            if not name.is_initials:
                yield name.key
        yield from combinations(sorted(common)[:MOST_COMMON_COAUTHORS], 2)
