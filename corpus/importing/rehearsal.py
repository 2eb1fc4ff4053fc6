"""An import played through without storing anything, so that its preview says what it will do."""

import json
import sqlite3
from collections.abc import Sequence

from corpus.importing.matching import (
    MOST_NAMESAKES,
    Candidates,
    labels_held,
    labels_sought,
    stored_ids,
)
from corpus.models import Collection, Document
from corpus.models.documents import RECORD_FIELDS
from corpus.readers.record import Record

FIELDS = (*RECORD_FIELDS, "external_id", "edited", "added_text", "copies")
FIRST_NUMBER = 2**60
"""Above that of any stored document."""


class Rehearsal:
    """Stands in for the collection. What would be written goes to a temporary file instead."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self.last = FIRST_NUMBER
        self.file = sqlite3.connect("")
        self.file.executescript(
            "CREATE TABLE documents (pk INTEGER PRIMARY KEY, fields TEXT);"
            "CREATE TABLE labels (name, value, pk, PRIMARY KEY (name, value, pk)) WITHOUT ROWID;"
        )

    def close(self) -> None:
        self.file.close()

    def candidates(self, records: Sequence[Record]) -> Candidates:
        labels = {label for record in records for label in labels_sought(record)}
        ids = stored_ids(self.collection, labels)
        for name, value in labels:
            most = MOST_NAMESAKES.get(name, FIRST_NUMBER)
            query = "SELECT pk FROM labels WHERE name = ? AND value = ? LIMIT ?"
            holders = self.file.execute(query, (name, value, most + 1)).fetchall()
            ids.update(pk for (pk,) in holders if len(holders) <= most)
        written = {
            pk: Document(pk=pk, collection=self.collection, **json.loads(fields))
            for pk in ids
            for (fields,) in self.file.execute("SELECT fields FROM documents WHERE pk = ?", (pk,))
        }
        return Candidates(Document.objects.in_bulk(ids - written.keys()) | written)

    def save(self, documents: Sequence[Document]) -> None:
        for document in documents:
            if not document.pk:
                document.pk = self.last = self.last + 1
            fields = json.dumps({name: getattr(document, name) for name in FIELDS})
            self.file.execute("REPLACE INTO documents VALUES (?, ?)", (document.pk, fields))
            labels = ((*label, document.pk) for label in labels_held(document))
            self.file.executemany("REPLACE INTO labels VALUES (?, ?, ?)", labels)

    def newest(self) -> int:
        return self.last
