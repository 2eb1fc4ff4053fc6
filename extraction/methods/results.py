"""What a method returns."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Keyphrase:
    phrase: str
    """In the text's own spelling."""
    key: str
    score: float
    """Higher is better."""
    spans: tuple[tuple[int, int], ...] = ()
    reason: str = ""
    aliases: tuple[str, ...] = ()
    """Other names for it in the text, such as its acronym. `spans` includes theirs."""

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}


@dataclass(frozen=True, slots=True)
class Provenance:
    method: str
    settings: dict[str, Any]
    """Those that the method reads."""
    model_version: str
    seed: int


@dataclass(frozen=True, slots=True)
class Result:
    """One document's keyphrases, best first. Where there are none, `notice` says why."""

    id: str
    language: str
    keyphrases: list[Keyphrase]
    notice: str
    provenance: Provenance

    def __iter__(self) -> Iterator[Keyphrase]:
        return iter(self.keyphrases)

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "language": self.language,
            "keyphrases": [keyphrase.to_dict() for keyphrase in self.keyphrases],
            "notice": self.notice,
            "provenance": asdict(self.provenance),
        }
