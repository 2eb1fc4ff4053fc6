"""What people see of an import before anything is stored."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.utils.text import Truncator

from corpus.importing.batches import Item
from corpus.importing.storing import foresee
from corpus.models import Collection
from corpus.readers.record import Record, Refusal
from corpus.readers.survey import Survey

RECORDS_SHOWN = 5
REFUSALS_SHOWN = 20
COUNTED = {
    "title": "a title",
    "abstract": "an abstract",
    "body": "full text",
    "authors": "authors",
    "year": "a year",
    "keyphrases": "keyphrases",
}


def columns_of(survey: Survey) -> list[dict[str, str]]:
    return [
        {"name": name, "field": field, "example": survey.examples[name]}
        for name, field in survey.fields.items()
    ]


class Preview:
    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self.total = 0
        self.expected: Counter[str] = Counter()
        self.filled: Counter[str] = Counter()
        self.records: list[dict[str, Any]] = []
        self.refusals: list[str] = []

    def add(self, items: Sequence[Item]) -> None:
        records = [item for item in items if isinstance(item, Record)]
        refusals = [str(item) for item in items if isinstance(item, Refusal)]
        self.total += len(records)
        self.expected.update(foresee(self.collection, items))
        self.filled.update(name for record in records for name in COUNTED if getattr(record, name))
        self.records += map(_glimpse, records[: RECORDS_SHOWN - len(self.records)])
        self.refusals += refusals[: REFUSALS_SHOWN - len(self.refusals)]

    def as_json(self) -> dict[str, Any]:
        return {
            "total": self.total,
            "expected": self.expected,
            "filled": [[label, self.filled[name]] for name, label in COUNTED.items()],
            "records": self.records,
            "refusals": self.refusals,
        }


def _glimpse(record: Record) -> dict[str, Any]:
    return {
        "id": record.id,
        "title": Truncator(record.title).chars(300),
        "authors": Truncator("; ".join(author.name for author in record.authors)).chars(200),
        "year": record.year,
        "opening": Truncator((record.abstract or record.body)[:400]).chars(320),
        "words": len(record.text.split()),
        "keyphrases": record.keyphrases[:12],
        "tags": record.tags[:6],
    }
