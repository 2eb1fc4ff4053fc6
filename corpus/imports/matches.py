"""Finding the stored document that a record is: by its id, then its DOI, then its content.

A rehearsal does so without storing anything, so that a preview says what the import will do.
"""

import hashlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Count

from corpus.imports.copies import as_imported, home_of
from corpus.models import Collection, Document
from corpus.models.documents import RECORD_FIELDS
from corpus.readers import likeness
from corpus.readers.likeness import Keys, disagreement, keys_of
from corpus.readers.record import Record
from corpus.readers.rows import is_text_id

MOST_NAMESAKES = {"key": 50, "title_opening": 10, "text_opening": 10}
"""A key that more documents share says nothing, and comparing with them all would be slow."""

Label = tuple[str, str]
"""One of the things by which a document is found, such as `("DOI", "10.1000/a")`."""


@dataclass(frozen=True)
class DocumentMatch:
    document: Document
    conflict: str = ""
    """Why the record may not be this document, although it has its id, DOI or file name."""


def spare_id(record: Record) -> str:
    """The id of a record that was added although another document has its own: `7~4be1c0`."""
    if not (record.is_file or is_text_id(record.id)):
        return f"{record.id}~{keys_of(record).key[:6]}"
    names = [author.name for author in record.authors]
    content = repr((record.text, names, record.year, record.line and record.home))
    return f"{record.id}~{hashlib.sha256(content.encode()).hexdigest()[:6]}"


def labels_sought(record: Record) -> list[Label]:
    named = [("id", spare_id(record)), ("id", record.id), ("DOI", record.doi)]
    return [label for label in (*named, *keys_of(record)._asdict().items()) if label[1]]


def labels_held(document: Document) -> list[Label]:
    record = as_imported(document)
    named = [("id", document.external_id), ("DOI", record.doi)]
    return [label for label in (*named, *keys_of(record)._asdict().items()) if label[1]]


def stored_ids(collection: Collection, labels: Iterable[Label]) -> set[int]:
    """The documents that hold any of the labels, by a few indexed queries."""
    values = defaultdict(set)
    for name, value in labels:
        values[name].add(value)
    lookups: list = [
        collection.documents.filter(external_id__in=values["id"]),
        collection.documents.filter(doi__in=values["DOI"]),
    ]
    for name in Keys._fields:
        alike = collection.fingerprints.filter(**{f"{name}__in": values[name]}).values(name)
        rare = alike.annotate(count=Count("pk")).filter(count__lte=MOST_NAMESAKES[name])
        lookups.append(collection.fingerprints.filter(**{f"{name}__in": rare.values(name)}))
    return {pk for rows in lookups for pk in rows.values_list("pk", flat=True)}


def stored_candidates(collection: Collection, records: Sequence[Record]) -> "KnownDocuments":
    """They stay locked until the transaction ends."""
    ids = stored_ids(collection, (label for record in records for label in labels_sought(record)))
    return KnownDocuments(Document.objects.select_for_update().in_bulk(ids))


class KnownDocuments:
    """The documents that a batch of records could be."""

    def __init__(self, documents: dict[int, Document]) -> None:
        self._holders: dict[Label, list[Document]] = defaultdict(list)
        for _, document in sorted(documents.items()):
            self.add(document)

    def add(self, document: Document) -> None:
        for label in labels_held(document):
            if not any(document is known for known in self._holders[label]):
                self._holders[label].append(document)

    def free_id(self, record: Record) -> str:
        return spare_id(record) if ("id", record.id) in self._holders else record.id

    def match(
        self, record: Record, is_sibling: Callable[[Document], bool] = lambda document: False
    ) -> DocumentMatch | None:
        """A sibling came from the record's own file.

        That file tells them apart by id, as a catalogue does one course under two codes.
        """
        conflict = None
        alike: dict[int, Document] = {}
        for name, value in labels_sought(record):
            holders = self._holders.get((name, value), [])
            if name in MOST_NAMESAKES:
                if len(holders) <= MOST_NAMESAKES[name]:
                    alike |= {id(each): each for each in holders if not is_sibling(each)}
                continue
            for document in holders:
                match = _by_label(document, record, (name, value), is_sibling(document))
                if match and not match.conflict:
                    return match
                conflict = conflict or match
        same = [each for each in alike.values() if _has_content(each, record)]
        best = max(same, key=lambda document: document.text == record.text, default=None)
        if best or conflict or not record.is_file:
            return DocumentMatch(best) if best else conflict
        spared = (each for each in alike.values() if each.external_id.startswith(f"{record.id}~"))
        found = filter(None, (_by_file_name(document, record) for document in spared))
        return min(found, key=lambda match: bool(match.conflict), default=None)


def _by_label(
    document: Document, record: Record, label: Label, is_sibling: bool
) -> DocumentMatch | None:
    stored, (name, value) = as_imported(document), label
    elsewhere = len({home_of(document), record.home} - {""}) > 1
    if name == "id" and record.is_file:
        return _by_file_name(document, record)
    if name == "id" and is_text_id(record.id) and not (record.abstract or record.body):
        is_another = (is_sibling and elsewhere) or likeness.facts_differ(stored, record)
        return None if is_another else DocumentMatch(document)
    differing = disagreement(stored, record)
    if name == "id" and elsewhere and not (record.origin or likeness.is_distinctive(record.title)):
        # Two files may both have an "Introduction" in their first row.
        texts = likeness.shared_texts(stored, record)
        differing = differing or "text" * any(not likeness.texts_alike(*pair) for pair in texts)
    if differing:
        return DocumentMatch(
            document, f"a document with the {name} {value} has another {differing}"
        )
    return DocumentMatch(document)


def _by_file_name(document: Document, record: Record) -> DocumentMatch | None:
    """Many files are called `syllabus.docx`, so a name alone lets none overwrite another."""
    stored = as_imported(document)
    texts = likeness.shared_texts(stored, record)
    differing = disagreement(stored, record)
    if not differing and all(likeness.keeps(*pair) for pair in texts):
        return DocumentMatch(document)
    folders = {home_of(document), record.home}
    if not any(likeness.texts_alike(*pair) for pair in texts) or len(folders - {""}) > 1:
        return None
    if not differing and "" not in folders:  # It lies where it lay, and has been revised.
        return DocumentMatch(document)
    return DocumentMatch(
        document, f"a file of this name had a similar text, but another {differing or 'wording'}"
    )


def _has_content(document: Document, record: Record) -> bool:
    stored = as_imported(document)
    # A file replaces the one before it, so it must not be a mere part of that.
    if record.is_file and not (stored.authors and record.authors):
        return likeness.keeps(stored.body, record.body) and likeness.same_content(stored, record)
    return likeness.same_content(stored, record)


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

    def candidates(self, records: Sequence[Record]) -> KnownDocuments:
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
        return KnownDocuments(Document.objects.in_bulk(ids - written.keys()) | written)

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
