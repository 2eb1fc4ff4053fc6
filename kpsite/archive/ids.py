"""Ids in an archive count from 1 in each table, so they say nothing of any installation.

Those that sit inside JSON, strings, bytes and plain numbers are translated too.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from django.db.models import Model

from annotation.models import Campaign, GoldEntry, GoldVersion, Item, PeerSnapshot
from corpus.models import Authorship, Document, Person
from corpus.people.rows import OPTED_OUT, movable
from evaluation.models import ReportItem, Upload
from extraction.models import Run
from groups.models import Kind
from groups.peers.counts import Peers


class Numbering:
    """From one side's ids to the other's. Writing and restoring translate in the same way."""

    def __init__(self) -> None:
        self.known: dict[type[Model], dict[int, int]] = defaultdict(dict)
        self._counters: dict[type[Model], Iterator[int]] = defaultdict(lambda: count(1))
        self._gone: dict[type[Model], dict[int, int]] = defaultdict(dict)

    def count_on(self, model: type[Model], ids: Iterable[int]) -> None:
        numbers = self.known[model]
        for pk in ids:
            if pk not in numbers:
                numbers[pk] = next(self._counters[model])

    def find(self, model: type[Model], pk: int) -> int | None:
        return self.known[model].get(pk)

    def mention(self, model: type[Model], pk: int | str) -> int:
        """For an id that no foreign key guards, and whose row may be gone.

        Such an id becomes negative: still distinct from others, but never that of any row.
        """
        gone = self._gone[model]
        return self.find(model, int(pk)) or gone.setdefault(int(pk), -len(gone) - 1)


Translate = Callable[[Numbering, Any, Any], Any]

MEMBERS: dict[str, type[Model]] = {Kind.DOCUMENT: Document, Kind.PERSON: Person}
CHOICES: dict[str, type[Model]] = {
    "run": Run,
    "upload": Upload,
    "version": GoldVersion,
    "campaign": Campaign,
}


def one(model: type[Model]) -> Translate:
    return lambda ids, pk, row: ids.mention(model, pk)


def documents(ids: Numbering, pks: list[int], row: Model) -> list[int]:
    return [ids.mention(Document, pk) for pk in pks]


def by_document(ids: Numbering, values: dict[str, Any], row: Model) -> dict[str, Any]:
    return {str(ids.mention(Document, pk)): value for pk, value in values.items()}


def members_by_kind(ids: Numbering, pks: dict[str, list[int]], row: Model) -> dict[str, list[int]]:
    return {kind: [ids.mention(MEMBERS[kind], pk) for pk in own] for kind, own in pks.items()}


def choice(ids: Numbering, text: str, row: Model) -> str:
    """As "run:3" or "version:2". Others, as "supplied" or "method:contrast", hold no id."""
    kind, _, pk = text.partition(":")
    return f"{kind}:{ids.mention(CHOICES[kind], pk)}" if kind in CHOICES else text


def contestants(ids: Numbering, listed: list[dict], row: Model) -> list[dict]:
    return [each | {"choice": choice(ids, each["choice"], row)} for each in listed]


def snapshot_members(ids: Numbering, pairs: list[list], row: PeerSnapshot) -> list[list]:
    return [[ids.mention(MEMBERS[row.kind], pk), name] for pk, name in pairs]


def snapshot_counts(ids: Numbering, data: bytes, row: PeerSnapshot) -> bytes:
    peers = Peers.from_bytes(data)
    members = frozenset(ids.mention(MEMBERS[row.kind], pk) for pk in sorted(peers.ids))
    return replace(peers, ids=members).to_bytes()


def item_member(ids: Numbering, pk: int, row: Item) -> int:
    return ids.mention(Document if row.document_id else Person, pk)


def entry_member(ids: Numbering, pk: int, row: GoldEntry | ReportItem) -> int:
    """A person is never deleted while a row refers to them, but a document may be."""
    return ids.mention(Person if row.person_id else Document, pk)


def papers(ids: Numbering, pairs: list[list], row: Model) -> list[list]:
    return [[ids.mention(Document, pk), str(digest)] for pk, digest in pairs]


def moves(ids: Numbering, by_person: dict[str, dict], row: Model) -> dict[str, dict]:
    """What undoing a merge or a split needs. Rows that the archive leaves out are not moved."""
    models = {label: field.model for label, field in movable().items()}
    models |= {OPTED_OUT: Person, "disowned": Authorship}

    def moved(label: str, pks: list[int]) -> list[int]:
        return [found for pk in pks if (found := ids.find(models[label], pk))]

    return {
        str(ids.mention(Person, person)): {
            label: found for label, pks in own.items() if (found := moved(label, pks))
        }
        for person, own in by_person.items()
    }
