"""What a record may change in the document that it matches."""

from typing import Any

from corpus.models import Document
from corpus.models.documents import fields_of
from corpus.readers.record import Record


def merge(document: Document, record: Record) -> list[str]:
    """Take the record's filled fields, and name those that changed. Edited fields stay."""
    changed = []
    for name, value in fields_of(record).items():
        stored = document.edited.get(name, getattr(document, name))
        if not value or (value := _combined(name, stored, value)) == stored:
            continue
        if name in document.edited:
            document.edited[name] = value
            changed.append(f"{name} (the edited version stays)")
        else:
            setattr(document, name, value)
            changed.append(name)
    document.external_id = document.external_id or record.id
    return changed


def _combined(name: str, stored: Any, value: Any) -> Any:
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
