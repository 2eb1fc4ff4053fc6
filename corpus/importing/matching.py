"""Finding the stored document that a record is: by its id, then its DOI, then its content."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count

from corpus.importing.fingerprints import as_imported
from corpus.models import Collection, Document
from corpus.readers.likeness import content_key, disagreement, same_content
from corpus.readers.record import Record

MOST_NAMESAKES = 50
"""A title that more documents share says nothing, and comparing with them all would be slow."""


@dataclass(frozen=True)
class Match:
    document: Document
    conflict: str = ""
    """Why the record is not this document, although it has its id or DOI."""


def spare_id(record: Record) -> str:
    """The id of a record that was added although another document has its own: `7~4be1c0`."""
    return f"{record.id}~{content_key(record)[:6]}"


def _candidate_ids(collection: Collection, records: Sequence[Record]) -> set[int]:
    ids = {id for record in records for id in (record.id, spare_id(record))} - {""}
    dois = {record.doi for record in records} - {""}
    alike = collection.fingerprints.filter(key__in=set(map(content_key, records)))
    rare = alike.values("key").annotate(count=Count("pk")).filter(count__lte=MOST_NAMESAKES)
    lookups = (
        collection.documents.filter(external_id__in=ids),
        collection.documents.filter(doi__in=dois),
        collection.fingerprints.filter(key__in=rare.values("key")),
    )
    return {pk for rows in lookups for pk in rows.values_list("pk", flat=True)}


class Candidates:
    """The documents that a batch of records could be, fetched by a few indexed queries."""

    def __init__(self, collection: Collection, records: Sequence[Record], lock: bool) -> None:
        self._holders: dict[tuple[str, str], list[Document]] = defaultdict(list)
        found = Document.objects.select_for_update() if lock else Document.objects.all()
        for _, document in sorted(found.in_bulk(_candidate_ids(collection, records)).items()):
            self.add(document)

    def add(self, document: Document) -> None:
        record = as_imported(document)
        keys = {"id": document.external_id, "DOI": record.doi, "content": content_key(record)}
        for name, value in keys.items():
            if value:
                self._holders[name, value].append(document)

    def match(self, record: Record, last_earlier: int | None = None) -> Match | None:
        """Documents after `last_earlier` came from the record's own file.

        That file tells them apart by id, as a catalogue does one course under two codes.
        """
        conflict = None
        for name, value in (("id", record.id), ("id", spare_id(record)), ("DOI", record.doi)):
            for document in self._holders.get((name, value), ()):
                if not (differing := disagreement(as_imported(document), record)):
                    return Match(document)
                cause = f"a document with the {name} {value} has another {differing}"
                conflict = conflict or Match(document, cause)
        alike = [
            document
            for document in self._holders.get(("content", content_key(record)), ())
            if document.pk
            and (last_earlier is None or document.pk <= last_earlier)
            and same_content(as_imported(document), record)
        ]
        best = max(alike, key=lambda document: document.text == record.text, default=None)
        return Match(best) if best else conflict
