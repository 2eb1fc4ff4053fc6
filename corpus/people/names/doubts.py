"""What the rules leave to a manager to decide."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from corpus.people.names.mentions import Mention
from corpus.people.names.spelling import Name


@dataclass(frozen=True, eq=False)
class Candidate:
    """A person, as far as names and papers show them."""

    id: int
    names: frozenset[Name]
    mentions: Sequence[Mention]
    ids: Mapping[str, Hashable]

    @cached_property
    def papers(self) -> set[int]:
        return {mention.paper.id for mention in self.mentions}

    @cached_property
    def rank(self) -> tuple[bool, int, int]:
        """Variants are merged into the person who ranks highest."""
        return not all(name.is_initials for name in self.names), len(self.mentions), -self.id

    def is_apart_from(self, other: "Candidate") -> bool:
        return not self.papers.isdisjoint(other.papers) or any(
            other.ids.get(scheme, value) != value for scheme, value in self.ids.items()
        )


@dataclass(frozen=True)
class Doubt:
    person: int
    reason: str
    strength: float
    other: int | None = None
    papers: Sequence[int] = ()
