"""A course with its one description, or a person with all of their papers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from groups.engine.candidates import Candidates
from groups.engine.summary import Summary
from groups.engine.tally import Tally, key_hashes

Id = int | str


class Evidence(NamedTuple):
    document: Id
    count: int  # type: ignore[assignment]
    span: tuple[int, int] | None
    """The first occurrence; None where the phrase is not among that document's main ones."""


@dataclass(frozen=True, eq=False)
class Member:
    id: Id
    documents: Mapping[Id, Summary]

    @cached_property
    def summaries(self) -> dict[Id, Summary]:
        """The documents that have any candidate, in a fixed order."""
        return {
            name: self.documents[name]
            for name in sorted(self.documents, key=str)
            if self.documents[name].keys
        }

    @property
    def has_text(self) -> bool:
        return bool(self.summaries)

    @cached_property
    def uses(self) -> Tally:
        """For every phrase, the member's documents that use it and its occurrences in them."""
        tallies = [summary.uses.with_presence() for summary in self.summaries.values()]
        return tallies[0] if len(tallies) == 1 else Tally.sum(tallies, columns=2)

    @cached_property
    def size(self) -> int:
        return int(self.uses.counts[:, 1].sum())

    @cached_property
    def candidates(self) -> Candidates:
        return Candidates.of(list(self.summaries.values()), self.uses)

    @property
    def language(self) -> str:
        languages = [summary.language for summary in self.summaries.values()]
        return max(sorted(set(languages)), key=languages.count, default="en")

    def occurrences(self, keys: Sequence[str]) -> np.ndarray:
        return self.uses.lookup(key_hashes(keys))[:, 1]

    def evidence(self, keys: Sequence[str]) -> list[tuple[Evidence, ...]]:
        """For each key the documents that use it, first those that are most about it."""
        hashes = key_hashes(keys)
        found: list[list[tuple[float, int, Evidence]]] = [[] for _ in keys]
        for document, summary in self.summaries.items():
            for place, count in enumerate(summary.uses.lookup(hashes)[:, 0].tolist()):
                if count:
                    score, span = summary.mention(keys[place])
                    found[place].append((-score, -count, Evidence(document, count, span)))
        return [tuple(row[2] for row in sorted(rows, key=lambda row: row[:2])) for rows in found]
