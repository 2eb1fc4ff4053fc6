"""Storing records: new ones are added, known ones brought up to date, and conflicts held."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Max, QuerySet

from corpus import events
from corpus.documents import add_records
from corpus.importing.batches import Item, record_batches, to_json
from corpus.importing.fingerprints import catch_up, save_imported
from corpus.importing.matching import Candidates, stored_candidates
from corpus.importing.merging import Changes, first_copy, merge
from corpus.importing.rehearsal import Rehearsal
from corpus.models import Collection, Document, Import, ImportNote, Outcome, User
from corpus.readers.record import Record, Refusal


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
        events.document_typed.send(document)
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

    def candidates(self, records: Sequence[Record]) -> Candidates:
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
