"""Gold as plain data, wherever it came from."""

from dataclasses import dataclass, field
from typing import TypedDict

Variants = list[str]
"""The accepted forms of one keyphrase. The first is its main spelling."""


class Revision(TypedDict):
    digest: str
    revision: int


@dataclass(frozen=True)
class PeerList:
    group_id: int | None
    name: str
    kind: str
    member_ids: tuple[int, ...]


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

    @property
    def member_id(self) -> int | None:
        return self.document_id or self.person_id

    @property
    def phrases(self) -> list[str]:
        return [variants[0] for variants in self.keyphrases]
