"""The documents' author lists, set beside the authorships that are stored."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import transaction

from corpus.batches import in_batches
from corpus.models import Authorship, Collection, Document
from corpus.models.people import LONGEST_NAME
from corpus.people.names.mentions import Mention, mentions_in
from corpus.people.names.spelling import parse_name
from corpus.people.names.variants import likeness
from corpus.people.writing import ROWS_A_WRITE
from corpus.readers.record import Author


class Row(NamedTuple):
    id: int
    document: int
    person: int
    position: int
    name: str
    disowned: bool
    confirmed: bool


@dataclass
class Ledger:
    merged_into: Mapping[int, int]
    staff_orcids: Mapping[int, str]
    mentions: list[Mention] = field(default_factory=list)
    """Those that take part in deciding who is who: "not my paper" says nothing of a person."""
    rows: dict[Mention, Row] = field(default_factory=dict)
    gone: list[int] = field(default_factory=list)

    @classmethod
    def read(cls, collection: Collection) -> "Ledger":
        merged = collection.people.exclude(merged_into=None)
        orcids = collection.staff.exclude(orcid="").values_list("person", "orcid")
        ledger = cls(dict(merged.values_list("pk", "merged_into")), dict(orcids))
        stored = defaultdict(list)
        authorships = Authorship.objects.filter(document__collection=collection)
        for values in authorships.order_by("position", "pk").values_list(*Row._fields).iterator():
            stored[values[1]].append(Row(*values))
        documents = collection.documents.order_by("pk").values_list("pk", "title", "authors")
        for pk, title, authors in documents.iterator():
            mentions = mentions_in(pk, title, (Author(**author) for author in authors))
            ledger._add(mentions, stored.pop(pk, []))
        return ledger

    def person_of(self, mention: Mention) -> int | None:
        row = self.rows.get(mention)
        return self.merged_into.get(row.person, row.person) if row else None

    def _add(self, mentions: list[Mention], rows: list[Row]) -> None:
        paired = dict(_pair(mentions, rows))
        self.rows |= paired
        kept = set(paired.values())
        self.gone += [row.id for row in rows if row not in kept and not row.disowned]
        for mention in mentions:
            row = paired.get(mention)
            if row and (row.disowned or (row.confirmed and row.person in self.merged_into)):
                continue
            if row:
                mention.decided = row.person if row.confirmed else None
                mention.presumed_orcid = self.staff_orcids.get(row.person, "")
            self.mentions.append(mention)

    def write(self, people: Mapping[Mention, int]) -> None:
        for gone in in_batches(self.gone, ROWS_A_WRITE):
            Authorship.objects.owned().filter(pk__in=gone).delete()
        changed = defaultdict(list)
        for mention in self.mentions:
            row = self.rows.get(mention)
            now = people[mention], mention.position, mention.author.name[:LONGEST_NAME]
            if not row or (row.person, row.position, row.name) != now:
                changed[mention.paper.id].append((row.id if row else None, *now))
        for some in in_batches(changed.items(), ROWS_A_WRITE):
            _store(dict(some))


def _pair(mentions: Sequence[Mention], rows: Sequence[Row]) -> Iterator[tuple[Mention, Row]]:
    """A re-import may reorder the authors, or spell one out."""
    by_key = defaultdict(list)
    for row in rows:
        by_key[parse_name(row.name).key].append(row)
    respelt = []
    for mention in mentions:
        if same := by_key[mention.name.key]:
            yield mention, same.pop(0)
        else:
            respelt.append(mention)
    left = [row for same in by_key.values() for row in same]
    for mention in respelt:
        if alike := next((r for r in left if likeness(parse_name(r.name), mention.name)), None):
            left.remove(alike)
            yield mention, alike


@transaction.atomic
def _store(changes: Mapping[int, list[tuple[int | None, int, int, str]]]) -> None:
    """Documents may have gone, and people may have decided things, since the ledger was read."""
    present = Document.objects.select_for_update(no_key=True).filter(pk__in=changes)
    rows = [
        Authorship(pk=pk, document_id=document, person_id=person, position=position, name=name)
        for document in present.order_by("pk").values_list("pk", flat=True)
        for pk, person, position, name in changes[document]
    ]
    stored = Authorship.objects.select_for_update().filter(pk__in=[r.pk for r in rows if r.pk])
    decided = set(stored.filter(Authorship.human_work).values_list("pk", flat=True))
    Authorship.objects.bulk_update([r for r in rows if r.pk in decided], ["position", "name"])
    # Written afresh, since two authors of a paper may swap people.
    stored.exclude(Authorship.human_work).delete()
    Authorship.objects.bulk_create([r for r in rows if r.pk not in decided], ignore_conflicts=True)
