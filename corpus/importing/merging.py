"""What a record may change in the document that it matches.

A source corrects what it said before. Between sources, such as two databases that both list a
paper, each field takes the fullest value, and `Document.copies` keeps what each one said.
"""

import re
from typing import Any

from corpus.importing.attaching import has_only_added_files, with_added_text
from corpus.importing.fingerprints import as_imported
from corpus.importing.fullest import Fields, fullest
from corpus.models import Document
from corpus.models.documents import RECORD_FIELDS, fields_of
from corpus.readers.record import Record

SPARE_ENDING = re.compile(r"~[0-9a-f]{6}$")
DERIVED_ID = re.compile(r"[0-9a-f]{12}|10\.\d+/.+")


def merge(document: Document, record: Record) -> list[str]:
    """Take what the record adds or corrects, and name the fields that changed."""
    source, first_source = _source(record.id), _source(document.external_id or record.id)
    if source == first_source and not document.copies:
        return overwrite(document, record)
    copies = {copy["source"]: copy["fields"] for copy in document.copies or ()}
    copies = copies or {first_source: _filled(as_imported(document))}
    copies[source] = _corrected(copies.get(source, {}), _filled(record))
    # A list, since PostgreSQL does not keep the order of an object's keys.
    document.copies = [{"source": name, "fields": fields} for name, fields in copies.items()]
    return _take(document, fullest(list(copies.values())))


def overwrite(document: Document, record: Record) -> list[str]:
    """Like `merge`, but the record's word holds against every other source's."""
    document.external_id, document.copies = document.external_id or record.id, None
    return _take(document, _corrected(_filled(as_imported(document)), _filled(record)))


def _source(record_id: str) -> str:
    """A source is known by its id for the document. All that give none count as one."""
    own_id = SPARE_ENDING.sub("", record_id)
    return "" if DERIVED_ID.fullmatch(own_id) else own_id


def _filled(record: Record) -> Fields:
    return {name: value for name, value in fields_of(record).items() if value}


def _corrected(stored: Fields, new: Fields) -> Fields:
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


def _take(document: Document, fields: Fields) -> list[str]:
    """Edited fields stay as people left them."""
    changed = []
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
        changed.append(name)
    return changed
