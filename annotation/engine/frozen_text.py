"""All that a method reads of a document, as it is stored with frozen gold."""

import json
import zlib
from typing import Any

from typing_extensions import TypedDict

from corpus.readers.record import Author, Record

READ_FIELDS = ("language", "title", "abstract", "body", "authors")


class Text(TypedDict):
    language: str
    title: str
    abstract: str
    body: str
    authors: list[str]


def text_of(document: Any) -> Text:
    return Text(
        language=document.language,
        title=document.title,
        abstract=document.abstract,
        body=document.body,
        authors=[author["name"] for author in document.authors],
    )


def record_of(text: Text) -> Record:
    authors = [Author(name) for name in text["authors"]]
    return Record(
        "", text["title"], text["abstract"], text["body"], authors, language=text["language"]
    )


def packed(text: Text) -> bytes:
    return zlib.compress(json.dumps(text, ensure_ascii=False, separators=(",", ":")).encode())


def unpacked(data: bytes | memoryview) -> Text:
    return json.loads(zlib.decompress(data))
