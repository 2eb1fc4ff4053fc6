"""Storing records in batches: new ones are added, and known ones brought up to date.

A record that has a stored document's id or DOI, but is not plainly that document, is a
conflict. It is held until someone settles it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet

from common.errors import InputError
from corpus import pipeline
from corpus.documents import add_records
from corpus.imports.copies import Changes, catch_up, first_copy, merge, overwrite, save_imported
from corpus.imports.matches import KnownDocuments, Rehearsal, spare_id, stored_candidates
from corpus.models import Collection, Document, Import, ImportNote, Outcome, User
from corpus.models.documents import fields_of
from corpus.readers.record import Author, Record, Refusal

Item = Record | Refusal

PLACE_FIELDS = ("id", "origin", "home", "file", "line")
MOST_RECORDS = 500
MOST_CHARACTERS = 2_000_000


def record_batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    characters = 0
    for item in items:
        batch.append(item)
        characters += len(item.abstract) + len(item.body) if isinstance(item, Record) else 0
        if len(batch) >= MOST_RECORDS or characters >= MOST_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def to_json(item: Item) -> dict[str, Any]:
    if isinstance(item, Refusal):
        return asdict(item)
    return fields_of(item) | {name: getattr(item, name) for name in PLACE_FIELDS}


def from_json(fields: dict[str, Any]) -> Item:
    return Refusal(**fields) if "cause" in fields else record_from_json(fields)


def record_from_json(fields: dict[str, Any]) -> Record:
    return replace(Record(**fields), authors=[Author(**author) for author in fields["authors"]])


def store_records(
    collection: Collection, items: Iterable[Item], name: str = "Records", user: User | None = None
) -> Import:
    """Import at once, without a preview or a worker. The result is the report."""
    report = collection.imports.create(name=name[:200], stage=Import.Stage.DONE, created_by=user)
    catch_up(collection)
    for batch in record_batches(items):
        store_batch(report.pk, batch)
    report.refresh_from_db()
    return report


@transaction.atomic
def store_record(collection: Collection, record: Record) -> tuple[Document, bool]:
    """The document for a typed text, and whether it is new. It never changes another text."""
    _lock(Collection.objects.filter(pk=collection.pk))
    catch_up(collection)
    match = stored_candidates(collection, [record]).match(record)
    if not match or match.conflict or match.document.text != record.text:
        [document] = add_records(collection, [record])
        pipeline.changed(collection, pipeline.TYPED_TEXTS, [document.pk])
        return document, True
    if merge(match.document, record):
        save_imported(collection, [match.document])
    return match.document, False


def _lock(collections: QuerySet[Collection]) -> None:
    """Two imports that matched at the same time could both add the same document."""
    list(collections.select_for_update(of=["self"], no_key=True))


def locked_import(import_id: int) -> Import:
    _lock(Collection.objects.filter(imports=import_id))
    return Import.objects.select_for_update().get(pk=import_id)


@transaction.atomic
def store_batch(import_id: int, items: Sequence[Item]) -> None:
    report = locked_import(import_id)
    intake = Intake(report, _Stored(report.collection), items)
    ImportNote.objects.bulk_create(intake.notes)
    report.save(update_fields=["counts", "current_file", "last_earlier_document"])


@dataclass(frozen=True)
class _Stored:
    """The collection itself, as a `Rehearsal` stands in for it."""

    collection: Collection

    def candidates(self, records: Sequence[Record]) -> KnownDocuments:
        return stored_candidates(self.collection, records)

    def save(self, documents: Sequence[Document]) -> None:
        save_imported(self.collection, documents)

    def newest(self) -> int:
        return Document.objects.aggregate(last=Max("pk"))["last"] or 0


@dataclass(frozen=True)
class Change:
    title: str
    place: str
    fields: Changes


class Intake:
    """A batch of items taken in. The report is brought up to date, but it is not saved."""

    def __init__(self, report: Import, target: _Stored | Rehearsal, items: Sequence[Item]) -> None:
        self.report = report
        self.notes: list[ImportNote] = []
        self.changes: list[Change] = []
        self._candidates = target.candidates([item for item in items if isinstance(item, Record)])
        self._written: dict[int, Document] = {}
        self._siblings: dict[int, Document] = {}
        """What the present file has added in this batch."""
        self._began_here = False
        report.counts = Counter(report.counts)
        for item in items:
            self._take(item)
        target.save(list(self._written.values()))
        if self._began_here:
            first = next(iter(self._siblings.values()), None)
            report.last_earlier_document = first.pk - 1 if first else target.newest()

    def _take(self, item: Item) -> None:
        if isinstance(item, Refusal):
            self._note(Outcome.REFUSED, item, item.cause)
            return
        if item.file != self.report.current_file or item.is_file:
            self.report.current_file, self._siblings, self._began_here = item.file, {}, True
        if not (match := self._candidates.match(item, self._is_sibling)):
            document = first_copy(self.report.collection, item, self._candidates.free_id(item))
            self._candidates.add(document)
            self._written[id(document)] = self._siblings[id(document)] = document
            self.report.counts[Outcome.NEW] += 1
        elif match.conflict:
            note = self._note(Outcome.CONFLICT, item, match.conflict, match.document)
            note.record = to_json(item)
        else:
            self._update(match.document, item)

    def _is_sibling(self, document: Document) -> bool:
        if self._began_here or not document.pk:
            return id(document) in self._siblings
        return document.pk > self.report.last_earlier_document

    def _update(self, document: Document, record: Record) -> None:
        copies, title = document.copies, document.title or document.external_id
        if changed := merge(document, record):
            note = self._note(Outcome.CHANGED, record, ", ".join(changed), document)
            self.changes.append(Change(title, note.place, changed))
            self._candidates.add(document)
        else:
            self.report.counts[Outcome.UNCHANGED] += 1
        if changed or document.copies != copies:
            self._written[id(document)] = document

    def _note(
        self, outcome: Outcome, item: Item, cause: str, document: Document | None = None
    ) -> ImportNote:
        self.report.counts[outcome] += 1
        note = ImportNote(of=self.report, outcome=outcome, file=item.file, line=item.line)
        note.cause, note.document = cause, document
        self.notes.append(note)
        return note


CONFLICTS_A_BATCH = MOST_RECORDS // 5


def open_conflicts(report: Import) -> list[int]:
    return list(report.notes.filter(outcome=Outcome.CONFLICT).values_list("pk", flat=True))


@transaction.atomic
def add_separately(import_id: int, note_ids: Sequence[int]) -> None:
    """Each becomes a document of its own, unless another import has added it meanwhile."""
    report = locked_import(import_id)
    notes = report.notes.filter(pk__in=note_ids, outcome=Outcome.CONFLICT)
    records = [
        record_from_json(fields) for fields in notes.values_list("record", flat=True) if fields
    ]
    candidates = stored_candidates(report.collection, records)
    documents = []
    for record in records:
        match = candidates.match(record)
        if not match or match.conflict:
            documents.append(first_copy(report.collection, record, spare_id(record)))
            candidates.add(documents[-1])
    save_imported(report.collection, documents)
    notes.delete()
    settled = {Outcome.NEW: len(documents), Outcome.UNCHANGED: len(records) - len(documents)}
    _recount(report, settled)


@transaction.atomic
def update_stored(import_id: int, note_id: int) -> None:
    """A person says that it is the same document after all."""
    report = locked_import(import_id)
    note = report.notes.filter(pk=note_id, outcome=Outcome.CONFLICT).first()
    if not (note and note.record):
        return
    document = Document.objects.select_for_update().filter(pk=note.document_id or 0).first()
    if not document:
        raise InputError("The stored document has been deleted, so add this one separately.")
    note.cause = ", ".join(overwrite(document, record_from_json(note.record)))
    note.outcome, note.record = Outcome.CHANGED, None
    note.save()
    save_imported(report.collection, [document])
    _recount(report, {Outcome.CHANGED: 1})


def _recount(report: Import, settled: dict[Outcome, int]) -> None:
    counts = Counter(report.counts)
    counts.update(settled)
    counts[Outcome.CONFLICT] -= sum(settled.values())
    report.counts = counts
    report.save(update_fields=["counts"])
