"""How much each member uses each of the phrases that unite its group."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from groups.engine.themes import Theme
from groups.store.corrected import corrections_in, reworded
from groups.store.members import load_members
from groups.store.scope import Scope

LEVELS_FROM = (1, 2, 3, 6)


class Cell(NamedTuple):
    uses: int
    """A person's papers that use the phrase, or the times that a document does."""

    @property
    def level(self) -> int:
        return bisect_right(LEVELS_FROM, self.uses)


def heat_rows(scope: Scope, ids: Sequence[int], themes: Sequence[Theme]) -> dict[int, list[Cell]]:
    keys, corrections = [theme.key for theme in themes], corrections_in(scope, ids)
    rows = {}
    for pk, member in load_members(scope, ids).items():
        found = member.evidence(keys)
        uses = [len(each) if scope.of_people else sum(e.count for e in each) for each in found]
        is_shown = [bool(reworded([theme.phrase], corrections.get(pk))) for theme in themes]
        rows[pk] = [Cell(count * shown) for count, shown in zip(uses, is_shown, strict=True)]
    return rows
