"""What a record may change in the document that it matches.

A source corrects what it said before. Between sources, such as two databases that both list a
paper, each field takes the fullest value, and `Document.copies` keeps what each one said. While a
document has one source, its copy only names that, and is left out if the document's id does.
"""

import re
from dataclasses import replace
from typing import Any

from corpus.documents import new_document
from corpus.importing.attaching import has_only_added_files, with_added_text
from corpus.importing.fingerprints import as_imported
from corpus.importing.fullest import Fields, fullest
from corpus.models import Collection, Document
from corpus.models.documents import RECORD_FIELDS, fields_of
from corpus.readers.record import Record
from corpus.readers.rows import is_derived_id

SPARE_ENDING = re.compile(r"~[0-9a-f]{6}$")

Changes = dict[str, tuple[Any, Any]]
"""Each field that changed, with its value before and after."""


def first_copy(collection: Collection, record: Record, id: str) -> Document:
    document = new_document(collection, replace(record, id=id))
    document.copies = [_source_of(record)] if record.origin else None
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
    named = not record.origin and _named_by(document.external_id) == _named_by(record.id)
    folder = {"folder": folder_of(document)} if record.is_file and folder_of(document) else {}
    document.copies = None if named else [folder | _source_of(record)]
    return _take(document, _corrected(_filled(as_imported(document)), _filled(record)))


def folder_of(document: Document) -> str:
    return next((copy["folder"] for copy in document.copies or () if "folder" in copy), "")


def _source_of(record: Record) -> dict[str, Any]:
    folder = {"folder": record.folder} if record.folder else {}
    return {"source": record.origin or _named_by(record.id)} | folder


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
