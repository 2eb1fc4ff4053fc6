"""How groups, profiles and comparisons ask for phrases among peers, and show them."""

from typing import Any, Literal

from ninja import Field, Schema

from groups.evidence import QuotedDocument
from groups.members import Scope
from groups.methods.table import ALPHA_RANGE, METHODS, SELECTIONS, GroupSettings
from groups.rankings import settings_from

GroupMethodName: Any = Literal[tuple(METHODS)]
Selection: Any = Literal[SELECTIONS]


class RankingChoices(Schema):
    """What is not given is the collection's default."""

    method: GroupMethodName | None = None
    top: int | None = Field(None, ge=0, description="How many phrases; 0 means all.")
    alpha: float | None = Field(
        None,
        ge=ALPHA_RANGE[0],
        le=ALPHA_RANGE[1],
        description="For hScore. Negative favours general phrases, positive specific ones.",
    )
    selection: Selection | None = None
    window: int | None = Field(None, ge=0)
    seed: int | None = Field(None, ge=0)

    def within(self, scope: Scope) -> GroupSettings:
        return settings_from(scope, self.dict())


class PhraseOut(Schema):
    phrase: str
    score: float
    peers_using: int
    peer_count: int


class SourceOut(Schema):
    id: int
    label: str
    year: int | None
    sentences: list[str]

    @staticmethod
    def resolve_sentences(source: QuotedDocument) -> list[str]:
        return [quote.sentence for quote in source.quotes]


class EvidencedPhrase(PhraseOut):
    sources: list[SourceOut]


class RankingOut(Schema):
    keyphrases: list[PhraseOut]
    shared: list[PhraseOut] = Field(description="Central to the member, and common among peers.")
    notice: str
    provenance: dict[str, Any]


class MemberOut(Schema):
    id: int
    label: str
    ranking: RankingOut | None = Field(description="Null without peers, or until they are counted.")
