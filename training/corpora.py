"""The labelled corpora that the shipped models learn from."""

import gzip
import json
from collections.abc import Container
from pathlib import Path

from corpus.readers.record import Record

CORPORA = ("semeval2010", "krapivin", "inspec", "www", "duc2001_sample")
_FIELDS = ("id", "title", "abstract", "body", "keyphrases", "gold_stems", "split")


def read_corpus(
    folder: Path, name: str, splits: Container[str | None] = ("train",)
) -> list[Record]:
    with gzip.open(folder / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [
            Record(**{field: row[field] for field in _FIELDS if field in row})
            for row in map(json.loads, lines)
            if row.get("split") in splits
        ]
