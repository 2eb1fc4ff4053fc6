"""What people see of an import before anything is stored."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from itertools import takewhile
from operator import eq
from typing import Any

from django.utils.text import Truncator

from corpus.access import Visitor, blinded_documents
from corpus.imports.intake import Change, Intake, Item
from corpus.imports.matches import Rehearsal
from corpus.models import Import, Outcome
from corpus.readers.record import Record, Refusal
from corpus.readers.survey import Survey

RECORDS_SHOWN = 5
NOTES_SHOWN = 20
EXCERPT = 200
COUNTED = {
    "title": "a title",
    "abstract": "an abstract",
    "body": "full text",
    "authors": "authors",
    "year": "a year",
    "keyphrases": "keyphrases",
}


def keep_survey(upload: Import, survey: Survey) -> None:
    upload.columns = [
        {"name": name, "field": field, "example": survey.examples[name]}
        for name, field in survey.fields.items()
    ]
    upload.findings = {
        "notices": survey.notices[:NOTES_SHOWN],
        "more_notices": max(0, len(survey.notices) - NOTES_SHOWN),
        "tables": [{"name": name, **asdict(sketch)} for name, sketch in survey.tables.items()],
        "not_unicode": list(survey.encodings)[:NOTES_SHOWN],
        "encoding": next(iter(survey.encodings.values()), ""),
        "names": list(survey.names),
    }


class Preview:
    def __init__(self, rehearsal: Rehearsal) -> None:
        self.rehearsal = rehearsal
        self.report = Import(collection=rehearsal.collection)
        self.total = 0
        self.filled: Counter[str] = Counter()
        self.records: list[dict[str, Any]] = []
        self.refusals: list[str] = []
        self.conflicts: list[str] = []
        self.changes: list[dict[str, Any]] = []

    def add(self, items: Sequence[Item]) -> None:
        records = [item for item in items if isinstance(item, Record)]
        refusals = [str(item) for item in items if isinstance(item, Refusal)]
        intake = Intake(self.report, self.rehearsal, items)
        conflicts = [str(note) for note in intake.notes if note.outcome == Outcome.CONFLICT]
        self.total += len(records)
        self.filled.update(name for record in records for name in COUNTED if getattr(record, name))
        self.records += map(_glimpse, records[: RECORDS_SHOWN - len(self.records)])
        self.refusals += refusals[: NOTES_SHOWN - len(self.refusals)]
        self.conflicts += conflicts[: NOTES_SHOWN - len(self.conflicts)]
        self.changes += map(_described, intake.changes[: NOTES_SHOWN - len(self.changes)])

    def as_json(self) -> dict[str, Any]:
        return {
            "total": self.total,
            "expected": self.report.tally,
            "filled": [[label, self.filled[name]] for name, label in COUNTED.items()],
            "records": self.records,
            "refusals": self.refusals,
            "conflicts": self.conflicts,
            "changes": self.changes,
        }


def as_seen_by(user: Visitor, upload: Import) -> Import:
    """Not to be saved. Any cell may hold keyphrases that an annotator must not see."""
    if blinded_documents(user, upload.collection).exists():
        upload.blinded = True
        for column in upload.columns:
            column["example"] = ""
        for table in upload.findings.get("tables", ()):
            table["rows"] = [[line, ""] for line, _ in table["rows"]]
        upload.findings |= {"names": []}
        for record in upload.preview.get("records", ()):
            record |= {"keyphrases": [], "tags": [], "opening": ""}
        for change in upload.preview.get("changes", ()):
            change["fields"] = [each | {"before": "", "after": ""} for each in change["fields"]]
    return upload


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


def _described(change: Change) -> dict[str, Any]:
    return {
        "title": Truncator(change.title).chars(EXCERPT),
        "place": change.place,
        "fields": [
            {"name": name.replace("_", " "), **_where_they_part(*map(_written, values))}
            for name, values in change.fields.items()
        ],
    }


def _written(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(_written, value))
    if isinstance(value, dict):
        return " ".join(filter(None, map(_written, value.values())))
    return " ".join(str(value or "").split())


def _where_they_part(before: str, after: str) -> dict[str, str]:
    shared = sum(1 for _ in takewhile(bool, map(eq, before, after)))
    start = before.rfind(" ", 0, shared - EXCERPT // 4) + 1 if shared > EXCERPT // 2 else 0
    return {
        name: "…" * bool(start) + Truncator(text[start : start + 2 * EXCERPT]).chars(EXCERPT)
        for name, text in (("before", before), ("after", after))
    }
