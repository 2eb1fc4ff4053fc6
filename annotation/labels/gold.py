"""Gold as plain data, wherever it came from, and the copy of a text that frozen gold keeps."""

import json
import zlib
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from typing_extensions import TypedDict

from corpus.readers.record import Author, Record

Variants = list[str]
"""The accepted forms of one keyphrase. The first is its main spelling."""

READ_FIELDS = ("language", "title", "abstract", "body", "authors")


class Revision(TypedDict):
    digest: str
    revision: int


class MemberPaper(NamedTuple):
    document: int
    digest: str = ""
    """That of its frozen copy. Without one, the document is read as it is now."""


@dataclass(frozen=True)
class PeerList:
    group_id: int | None
    name: str
    kind: str
    member_ids: tuple[int, ...]
    snapshot_id: int | None = None


@dataclass(frozen=True)
class GoldItem:
    label: str
    keyphrases: list[Variants]
    texts: dict[int, Revision]
    """By document id, the texts that the gold was made for."""
    external_id: str = ""
    language: str = ""
    document_id: int | None = None
    person_id: int | None = None
    peers: PeerList | None = None
    by_annotator: dict[str, list[Variants]] = field(default_factory=dict)
    stems: list[list[str]] = field(default_factory=list)
    suggested_by: list[str] | None = None
    """The methods whose phrases annotators saw. None where that is not known."""
    member_number: int | None = None
    """The id that the document or person had, whatever has become of it since."""
    papers: list[MemberPaper] | None = None
    """The texts to score it on. None stands for whatever the member has now."""
    split: str = ""

    @property
    def member_id(self) -> int:
        return self.member_number or self.document_id or self.person_id or 0

    @property
    def peers_id(self) -> int | None:
        return self.peers.snapshot_id if self.peers else None

    @property
    def group_id(self) -> int | None:
        return self.peers.group_id if self.peers else None

    @property
    def is_frozen_as_annotated(self) -> bool:
        return set(self.papers or ()) == {(pk, text["digest"]) for pk, text in self.texts.items()}

    @property
    def phrases(self) -> list[str]:
        return [variants[0] for variants in self.keyphrases]


class TextCopy(TypedDict):
    language: str
    title: str
    abstract: str
    body: str
    authors: list[str]


def text_of(document: Any) -> TextCopy:
    return TextCopy(
        language=document.language,
        title=document.title,
        abstract=document.abstract,
        body=document.body,
        authors=[author["name"] for author in document.authors],
    )


def record_of(text: TextCopy) -> Record:
    authors = [Author(name) for name in text["authors"]]
    return Record(
        "", text["title"], text["abstract"], text["body"], authors, language=text["language"]
    )


def packed(text: TextCopy) -> bytes:
    return zlib.compress(json.dumps(text, ensure_ascii=False, separators=(",", ":")).encode())


def unpacked(data: bytes | memoryview) -> TextCopy:
    return json.loads(zlib.decompress(data))
