"""Records in batches small enough to store quickly, and in a form that can wait in the database."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from typing import Any

from corpus.models.documents import fields_of
from corpus.readers.record import Author, Record, Refusal

Item = Record | Refusal

PLACE_FIELDS = ("id", "origin", "folder", "file", "line")
MOST_RECORDS = 500
MOST_CHARACTERS = 2_000_000


def record_batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    characters = 0
    for item in items:
        batch.append(item)
        characters += len(item.abstract) + len(item.body) if isinstance(item, Record) else 0
        if len(batch) >= MOST_RECORDS or characters >= MOST_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def to_json(item: Item) -> dict[str, Any]:
    if isinstance(item, Refusal):
        return asdict(item)
    return fields_of(item) | {name: getattr(item, name) for name in PLACE_FIELDS}


def from_json(fields: dict[str, Any]) -> Item:
    return Refusal(**fields) if "cause" in fields else record_from_json(fields)


def record_from_json(fields: dict[str, Any]) -> Record:
    return replace(Record(**fields), authors=[Author(**author) for author in fields["authors"]])
