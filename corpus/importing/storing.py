"""Storing records: new ones are added, known ones brought up to date, and conflicts held."""

from collections import Counter
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Max, QuerySet

from corpus import events
from corpus.documents import add_records, new_document
from corpus.importing.batches import Item, record_batches, to_json
from corpus.importing.fingerprints import catch_up, save_imported
from corpus.importing.matching import Candidates
from corpus.importing.merging import merge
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
    match = Candidates(collection, [record], lock=True).match(record)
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
    records = [item for item in items if isinstance(item, Record)]
    batch = _Batch(report, Candidates(report.collection, records, lock=True))
    for item in items:
        batch.take(item)
    batch.save()


def foresee(collection: Collection, items: Sequence[Item]) -> Counter[str]:
    """How the items compare with what is stored now. Nothing is written."""
    records = [item for item in items if isinstance(item, Record)]
    candidates = Candidates(collection, records, lock=False)
    counts = Counter({Outcome.REFUSED.value: len(items) - len(records)})
    for record in records:
        if not (match := candidates.match(record)):
            counts[Outcome.NEW] += 1
            candidates.add(new_document(collection, record))
        elif match.conflict:
            counts[Outcome.CONFLICT] += 1
        else:
            counts[Outcome.CHANGED if merge(match.document, record) else Outcome.UNCHANGED] += 1
    return counts


class _Batch:
    def __init__(self, report: Import, candidates: Candidates) -> None:
        self.report, self.candidates = report, candidates
        self.counts = Counter(report.counts)
        self.documents: dict[int, Document] = {}
        self.notes: list[ImportNote] = []

    def take(self, item: Item) -> None:
        if isinstance(item, Refusal):
            self._note(Outcome.REFUSED, item, item.cause)
            return
        if item.file != self.report.current_file:
            self._begin_file(item.file)
        match = self.candidates.match(item, self.report.last_earlier_document)
        if not match:
            document = new_document(self.report.collection, item)
            self.candidates.add(document)
            self.documents[id(document)] = document
            self.counts[Outcome.NEW] += 1
        elif match.conflict:
            note = self._note(Outcome.CONFLICT, item, match.conflict, match.document)
            note.record = to_json(item)
        else:
            self._update(match.document, item)

    def save(self) -> None:
        self._save_documents()
        ImportNote.objects.bulk_create(self.notes)
        self.report.counts = self.counts
        self.report.save(update_fields=["counts", "current_file", "last_earlier_document"])

    def _update(self, document: Document, record: Record) -> None:
        copies = document.copies
        if changed := merge(document, record):
            self._note(Outcome.CHANGED, record, ", ".join(changed), document)
        else:
            self.counts[Outcome.UNCHANGED] += 1
        if changed or document.copies != copies:
            self.documents[id(document)] = document

    def _begin_file(self, file: str) -> None:
        self._save_documents()
        self.report.current_file = file
        self.report.last_earlier_document = Document.objects.aggregate(last=Max("pk"))["last"] or 0

    def _save_documents(self) -> None:
        save_imported(self.report.collection, list(self.documents.values()))
        self.documents.clear()

    def _note(
        self, outcome: Outcome, item: Item, cause: str, document: Document | None = None
    ) -> ImportNote:
        self.counts[outcome] += 1
        note = ImportNote(of=self.report, outcome=outcome, file=item.file, line=item.line)
        note.cause, note.document = cause, document
        self.notes.append(note)
        return note
