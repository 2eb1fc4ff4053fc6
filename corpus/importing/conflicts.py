"""Settling records that have a stored document's id or DOI, but are not plainly that document."""

from collections import Counter
from collections.abc import Sequence

from django.db import transaction

from corpus.errors import InputError
from corpus.importing.batches import MOST_RECORDS, record_from_json
from corpus.importing.fingerprints import save_imported
from corpus.importing.matching import spare_id, stored_candidates
from corpus.importing.merging import first_copy, overwrite
from corpus.importing.storing import locked_import
from corpus.models import Document, Import, Outcome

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
