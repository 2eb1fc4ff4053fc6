"""A person's corrections, as they apply to any list of their phrases."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from extraction.text.keys import phrase_key
from groups.engine.results import Phrase
from groups.models import Correction


@dataclass(frozen=True)
class Corrections:
    rows: Sequence[Correction]

    def about(self, phrase: str) -> Correction | None:
        """After a merge of two people there can be two. The later one holds."""
        keys = {code: phrase_key(phrase, code) for code in {row.language for row in self.rows}}
        matching = (row for row in self.rows if row.key == keys[row.language])
        return max(matching, key=lambda row: row.made_at, default=None)

    @property
    def in_force(self) -> list[Correction]:
        return [row for row in self.rows if self.about(row.phrase) is row]

    @property
    def hidden(self) -> tuple[str, ...]:
        return tuple(row.phrase for row in self.in_force if row.hidden)

    @property
    def wanted(self) -> list[str]:
        return [row.phrase for row in self.in_force if row.pinned]

    @property
    def reworded(self) -> list[str]:
        """Of those that are neither pinned nor hidden."""
        return [r.phrase for r in self.in_force if r.wording and not (r.pinned or r.hidden)]

    def wording(self, phrase: str) -> str | None:
        """How the phrase is to be shown, or None if it is hidden."""
        row = self.about(phrase)
        if row and row.hidden:
            return None
        return (row and row.wording) or phrase

    def apply(self, phrases: Iterable[Phrase], extra: Iterable[Phrase] = ()) -> list[Phrase]:
        """`extra` comes first. A phrase that was reworded into another is shown once."""
        shown: dict[str, Phrase] = {}
        keys = set()
        for phrase in (*extra, *phrases):
            if phrase.key not in keys and (wording := self.wording(phrase.phrase)):
                shown.setdefault(phrase_key(wording), replace(phrase, phrase=wording))
            keys.add(phrase.key)
        return list(shown.values())


def corrections_of(person_ids: Iterable[int]) -> dict[int, Corrections]:
    rows = defaultdict(list)
    for correction in Correction.objects.filter(person__in=list(person_ids)):
        rows[correction.person_id].append(correction)
    return {person_id: Corrections(own) for person_id, own in rows.items()}
