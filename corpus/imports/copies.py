"""A document's imported copies: how they are indexed, and what a further one may change.

The index is by content, for records that share no id or DOI with their document. Where copies
are equally full, the first wins.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from common.batches import in_batches
from corpus.documents import new_document, save_documents
from corpus.imports.attachments import has_only_added_files, with_added_text
from corpus.models import Collection, Document, Fingerprint
from corpus.models.documents import RECORD_FIELDS, fields_of
from corpus.names import folded_words, fullness, likeness, parse_name
from corpus.readers.likeness import Keys, keys_of
from corpus.readers.record import Author, Record
from corpus.readers.rows import is_derived_id

DOCUMENTS_AT_ONCE = 100


def as_imported(document: Document) -> Record:
    """The document without people's edits, which a file knows nothing of."""
    if not (imported := dict(document.edited)):
        return document.as_record()
    if "authors" in imported:
        imported["authors"] = [Author(**author) for author in imported["authors"]]
    return replace(document.as_record(), **imported)


def save_imported(collection: Collection, documents: Sequence[Document]) -> None:
    save_documents(collection, documents)
    _index(collection, documents)


def catch_up(collection: Collection) -> None:
    """Index the documents that came in by another way, such as from an archive."""
    missing = list(collection.documents.filter(fingerprint=None).values_list("pk", flat=True))
    for ids in in_batches(missing, DOCUMENTS_AT_ONCE):
        _index(collection, list(Document.objects.filter(pk__in=ids)))


def _index(collection: Collection, documents: Sequence[Document]) -> None:
    fingerprints = [
        Fingerprint(
            collection=collection, document=document, **keys_of(as_imported(document))._asdict()
        )
        for document in documents
    ]
    Fingerprint.objects.bulk_create(
        fingerprints, update_conflicts=True, unique_fields=["document"], update_fields=Keys._fields
    )


Fields = dict[str, Any]
AuthorFields = dict[str, str]


def fullest(copies: Sequence[Fields]) -> Fields:
    return {
        name: reduce(RULES.get(name, _first), (copy[name] for copy in copies if name in copy))
        for name in set().union(*copies)
    }


def _first(one: Any, _: Any) -> Any:
    return one


def _text(one: str, other: str) -> str:
    """By its letters, since databases differ in punctuation, and some write all in capitals."""
    return max(one, other, key=lambda text: (not text.isupper(), sum(map(str.isalnum, text))))


def _phrases(one: list[str], other: list[str]) -> list[str]:
    known = {tuple(folded_words(phrase)) for phrase in one}
    return one + [phrase for phrase in other if tuple(folded_words(phrase)) not in known]


def _authors(one: list[AuthorFields], other: list[AuthorFields]) -> list[AuthorFields]:
    """The longer list, each of its authors with what the shorter one knows of them."""
    longer, shorter = sorted((one, other), key=len, reverse=True)
    unpaired = list(shorter)
    authors = []
    for author in longer:
        name = parse_name(author["name"])
        twin = next((twin for twin in unpaired if likeness(name, parse_name(twin["name"]))), None)
        if twin:
            unpaired.remove(twin)
        authors.append(_author(author, twin) if twin else author)
    return authors


def _author(one: AuthorFields, other: AuthorFields) -> AuthorFields:
    name = max(one["name"], other["name"], key=fullness)
    return {key: one[key] or other[key] for key in one} | {"name": name}


RULES: dict[str, Callable[[Any, Any], Any]] = {
    "title": _text,
    "abstract": _text,
    "body": _text,
    "authors": _authors,
    "tags": lambda one, other: list(dict.fromkeys(one + other)),
    "keyphrases": _phrases,
    "keyphrases_by": lambda one, other: other | one,
}


SPARE_ENDING = re.compile(r"~[0-9a-f]{6}$")

Changes = dict[str, tuple[Any, Any]]
"""Each field that changed, with its value before and after."""


def first_copy(collection: Collection, record: Record, id: str) -> Document:
    document = new_document(collection, replace(record, id=id))
    document.copies = [_source_of(record)] if record.origin or record.home else None
    return document


def merge(document: Document, record: Record) -> Changes:
    """Take what the record adds or corrects."""
    source = _source_of(record)
    # A list, since PostgreSQL does not keep the order of an object's keys.
    copies = [dict(copy) for copy in document.copies or ()]
    copies = copies or [{"source": _named_by(document.external_id or record.id)}]
    names = [source["source"]]
    if record.origin and (record.line or document.body):
        names.append(_named_by(record.id))  # As it was known before files were told apart.
    own = next((copy for name in names for copy in copies if copy["source"] == name), None)
    if own is not None and not copies[1:]:
        return overwrite(document, record)
    copies[0].setdefault("fields", _filled(as_imported(document)))
    if own is None:
        copies.append(own := {"fields": {}})
    own |= source | {"fields": _corrected(own["fields"], _filled(record))}
    document.copies = copies
    return _take(document, fullest([copy["fields"] for copy in copies]))


def overwrite(document: Document, record: Record) -> Changes:
    """Like `merge`, but the record's word holds against every other source's."""
    document.external_id = document.external_id or record.id
    named = not (record.origin or record.home) and _named_by(document.external_id) == _named_by(
        record.id
    )
    home = {"home": home_of(document)} if record.is_file and home_of(document) else {}
    document.copies = None if named else [home | _source_of(record)]
    return _take(document, _corrected(_filled(as_imported(document)), _filled(record)))


def home_of(document: Document) -> str:
    return next((copy["home"] for copy in document.copies or () if "home" in copy), "")


def _source_of(record: Record) -> dict[str, Any]:
    home = {"home": record.home} if record.home else {}
    return {"source": record.origin or _named_by(record.id)} | home


def _named_by(record_id: str) -> str:
    """A source that gives ids is known by its id for the document."""
    own_id = SPARE_ENDING.sub("", record_id)
    return "" if is_derived_id(own_id) else own_id


def _filled(record: Record) -> Fields:
    return {name: value for name, value in fields_of(record).items() if value}


def _corrected(stored: Fields, new: Fields) -> Fields:
    if "keyphrases" in stored and set(stored["keyphrases"]) <= set(new.get("tags", ())):
        new = {"keyphrases": []} | new  # A machine's keywords, once stored as keyphrases.
    both = stored.keys() & new.keys()
    return stored | new | {name: _correction(name, stored[name], new[name]) for name in both}


def _correction(name: str, stored: Any, value: Any) -> Any:
    if name == "tags":  # A catalogue may list a course once for each of its programmes.
        return list(dict.fromkeys(stored + value))
    if name == "keyphrases_by":
        return stored | value
    if name == "authors":
        known = {author["name"]: author for author in stored}
        return [
            {key: part or known.get(author["name"], author)[key] for key, part in author.items()}
            for author in value
        ]
    return value


def _take(document: Document, fields: Fields) -> Changes:
    """Edited fields stay as people left them."""
    changed = {}
    for name in RECORD_FIELDS:
        stored = document.edited.get(name, getattr(document, name))
        if (value := fields.get(name, stored)) == stored:
            continue
        if name not in document.edited:
            setattr(document, name, value)
        elif name == "body" and has_only_added_files(document):
            document.edited[name], document.body = value, with_added_text(value, document)
        else:
            document.edited[name] = value
            name += " (the edited version stays)"
        changed[name] = stored, value
    return changed
