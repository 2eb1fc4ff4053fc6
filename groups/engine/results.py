"""A member's phrases, as the pages, the API and the command receive them."""

from dataclasses import dataclass, replace
from typing import Any

from groups.engine.member import Evidence, Id


@dataclass(frozen=True)
class Phrase:
    key: str
    phrase: str
    score: float
    peers_using: int
    peer_count: int
    evidence: tuple[Evidence, ...]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"evidence": [each._asdict() for each in self.evidence]}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Phrase":
        evidence = tuple(
            Evidence(each["document"], each["count"], each["span"] and tuple(each["span"]))
            for each in stored["evidence"]
        )
        return replace(cls(**stored), evidence=evidence)


@dataclass(frozen=True)
class Ranking:
    member: Id
    keyphrases: list[Phrase]
    shared: list[Phrase]
    """Central to the member, and common among its peers."""
    notice: str
    provenance: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "keyphrases": [phrase.to_dict() for phrase in self.keyphrases],
            "shared": [phrase.to_dict() for phrase in self.shared],
        }
