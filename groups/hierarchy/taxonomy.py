"""A hierarchy of topics, whatever file it came from. A topic may have several parents."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from common.errors import InputError

MOST_LINKS = 200_000
MOST_LEVELS = 100
CYCLE_STEPS_SHOWN = 8


@dataclass(frozen=True)
class Taxonomy:
    """Topics are numbered so that parents come before their children."""

    labels: list[str]
    parents: list[list[int]]

    @classmethod
    def of(cls, links: Iterable[tuple[str, str]], labels: Mapping[str, str]) -> "Taxonomy":
        """From (parent, child) links between the topic ids that `labels` names."""
        distinct = sorted(set(links))
        if not distinct:
            raise InputError("no topic stands under another")
        if len(distinct) > MOST_LINKS:
            raise InputError(f"the hierarchy has more than {MOST_LINKS:,} links")
        parents = defaultdict(list)
        for parent, child in distinct:
            parents[child].append(parent)
        try:
            order = list(TopologicalSorter(parents).static_order())
        except CycleError as error:
            steps = [labels[topic] for topic in error.args[1]]
            if len(steps) > CYCLE_STEPS_SHOWN:
                steps[CYCLE_STEPS_SHOWN - 2 : -1] = ["…"]
            raise InputError(f"the hierarchy has a cycle: {' > '.join(steps)}") from None
        levels: dict[str, int] = {}
        for topic in order:
            levels[topic] = 1 + max((levels[parent] for parent in parents[topic]), default=0)
        if max(levels.values()) > MOST_LEVELS:
            raise InputError(f"the hierarchy has more than {MOST_LEVELS} levels")
        number = {topic: index for index, topic in enumerate(order)}
        return cls(
            [labels[topic] for topic in order],
            [[number[parent] for parent in parents[topic]] for topic in order],
        )

    def ancestors(self, topic: int) -> set[int]:
        found: set[int] = set()
        nearest = {topic}
        while nearest := {p for each in nearest for p in self.parents[each]} - found:
            found |= nearest
        return found

    def branches(self, fewest: int) -> list[int | None]:
        """Each topic's branch, on the highest level that has `fewest` topics with children.

        Topics above that level, such as a single root, are in no branch.
        """
        depths: list[int] = []
        for parents in self.parents:
            depths.append(depths[parents[0]] + 1 if parents else 0)
        forks = defaultdict(set)
        for parents in filter(None, self.parents):
            forks[depths[parents[0]]].add(parents[0])
        level = min(forks, key=lambda depth: (-min(fewest, len(forks[depth])), depth))
        branches: list[int | None] = []
        for topic, (depth, parents) in enumerate(zip(depths, self.parents, strict=True)):
            branches.append(
                branches[parents[0]] if depth > level else topic if depth == level else None
            )
        return branches
