"""The sentences behind a member's phrases, and why a phrase is, or is not, in its list.

A reader is told only what they may know: for the public, bodies are never even fetched.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import F

from common.errors import InputError
from corpus.models import Document
from corpus.readers.record import join_text
from extraction.text.keys import phrase_key
from extraction.text.languages import LANGUAGES
from extraction.text.matching import Matcher, sentence_around
from groups.corrections import corrections_in, settings_for
from groups.members import Scope, load_members
from groups.methods.table import GroupSettings
from groups.peer_sets import PeerSet
from groups.peers.member import DocumentUse, Id, Member
from groups.phrases.explanation import LONGEST_TYPED, Explanation, explain, explain_all
from groups.phrases.ranking import RankedPhrase
from groups.rankings import allowed, default_settings, rank

MOST_SOURCES = 4
MOST_QUOTES = 2
Span = tuple[int, int]
UNLISTED = "It is not among the phrases listed here."
PUBLIC_REASONS = {
    "unlisted": "A title or an abstract uses it, but it is not among the phrases listed here.",
    "absent": "No title or abstract uses it. Published pages do not search full texts.",
}


class Quote(NamedTuple):
    before: str
    match: str
    after: str

    @classmethod
    def of(cls, text: str, span: Span) -> "Quote":
        start, end = sentence_around(text, *span)
        return cls(text[start : span[0]], text[span[0] : span[1]], text[span[1] : end])

    @property
    def sentence(self) -> str:
        return " ".join("".join(self).split())


class QuotedDocument(NamedTuple):
    id: int
    label: str
    year: int | None
    quotes: list[Quote]


@dataclass(frozen=True)
class ShownPhrase(RankedPhrase):
    original: RankedPhrase
    sources: list[QuotedDocument]

    @property
    def more(self) -> int:
        """How many other documents use it."""
        return max(0, len(self.evidence) - MOST_SOURCES)

    @property
    def sentences(self) -> list[str]:
        return [quote.sentence for source in self.sources for quote in source.quotes]


@dataclass(frozen=True)
class Text:
    pk: int
    label: str
    year: int | None
    spoken: str
    title: str
    abstract: str
    body: str = ""

    @property
    def language(self) -> str:
        return self.spoken if self.spoken in LANGUAGES else "en"

    @cached_property
    def in_title(self) -> Matcher:
        return Matcher(self.title, self.language)

    @cached_property
    def in_abstract(self) -> Matcher:
        return Matcher(self.abstract, self.language)

    @cached_property
    def in_body(self) -> Matcher:
        return Matcher(self.body, self.language)

    def quotes(self, key: str, first: Span | None) -> list[Quote]:
        """From the abstract if it can be, which is the best written and the quickest to search."""
        if spans := self.in_abstract.spans(key):
            return _distinct_quotes(self.abstract, spans)
        if first and (offset := len(join_text(self.title, self.abstract, ""))) <= first[0]:
            start, end = first[0] - offset, first[1] - offset
            # The text may have been edited since the place was noted.
            if phrase_key(self.body[start:end], self.language) == key:
                return [Quote.of(self.body, (start, end))]
        if spans := self.in_title.spans(key):
            return _distinct_quotes(self.title, spans)
        return _distinct_quotes(self.body, self.in_body.spans(key)) if self.body else []

    def source(self, key: str, evidence: DocumentUse) -> QuotedDocument:
        return QuotedDocument(self.pk, self.label, self.year, self.quotes(key, evidence.span))


def _distinct_quotes(text: str, spans: Sequence[Span]) -> list[Quote]:
    quotes: dict[str, Quote] = {}
    for span in spans[: 2 * MOST_QUOTES]:
        quote = Quote.of(text, span)
        quotes.setdefault(quote.sentence, quote)
    return list(quotes.values())[:MOST_QUOTES]


def texts_of(scope: Scope, document_ids: Iterable[Id]) -> dict[int, Text]:
    fields = ["pk", "label", "year", "title", "abstract", *([] if scope.public else ["body"])]
    documents = Document.objects.filter(collection=scope.collection, pk__in=document_ids)
    rows = documents.values(*fields, spoken=F("analysis__language"))
    return {row["pk"]: Text(**row) for row in rows}


def with_evidence(scope: Scope, phrases: Sequence[RankedPhrase]) -> list[ShownPhrase]:
    texts = texts_of(
        scope, {each.document for phrase in phrases for each in phrase.evidence[:MOST_SOURCES]}
    )
    return [
        ShownPhrase(
            *(phrase.key, phrase.phrase, phrase.score, phrase.peers_using, phrase.peer_count),
            evidence=phrase.evidence,
            original=phrase,
            sources=[
                text.source(phrase.key, each)
                for each in phrase.evidence[:MOST_SOURCES]
                if (text := texts.get(int(each.document)))
            ],
        )
        for phrase in phrases
    ]


@dataclass(frozen=True)
class Answer:
    verdict: str
    reason: str
    phrase: RankedPhrase | None = None


def why_not(
    scope: Scope, member_id: int, peers: PeerSet, text: str, settings: GroupSettings | None = None
) -> Answer:
    settings = allowed(scope, settings or default_settings(scope))
    member, text = load_members(scope, [member_id])[member_id], text[:LONGEST_TYPED]
    if not (key := phrase_key(text, member.language)):
        raise InputError("Type a phrase of a few words.")
    for place, phrase in enumerate(rank(scope, member_id, peers, settings).keyphrases, 1):
        if key in (phrase.key, phrase_key(phrase.phrase, member.language)):
            return Answer("listed", Explanation("listed", phrase, place).reason, phrase)
    if scope.public and scope.knowledge.reads_bodies:
        return _from_public_texts(scope, member, text, key)
    settings = settings_for(corrections_in(scope, [member_id]).get(member_id), settings)
    return _told(scope, explain(text, member, peers.peers, scope.knowledge.background, settings))


def _from_public_texts(scope: Scope, member: Member, text: str, key: str) -> Answer:
    """The engine's verdicts and counts would tell what bodies say, so it is not asked."""
    evidence = tuple(
        DocumentUse(pk, count, None)
        for pk, found in texts_of(scope, list(member.documents)).items()
        if (count := len(found.in_title.spans(text)) + len(found.in_abstract.spans(text)))
    )
    verdict = "unlisted" if evidence else "absent"
    return Answer(verdict, PUBLIC_REASONS[verdict], RankedPhrase(key, text, 0.0, 0, 0, evidence))


def reasons_among(
    member: Member, peers: PeerSet, keys: Sequence[str], settings: GroupSettings
) -> dict[str, str]:
    """Why each of these phrases, which are listed among other peers, is not listed among these."""
    scope = peers.scope
    if not (used := [key for key, n in zip(keys, member.occurrences(keys), strict=True) if n]):
        return {}
    own = corrections_in(scope, [int(member.id)]).get(int(member.id))
    background, settings = scope.knowledge.background, settings_for(own, settings)
    found = explain_all(used, member, peers.peers, background, settings)
    return {key: _told(scope, each).reason for key, each in zip(used, found, strict=True)}


def _told(scope: Scope, found: Explanation) -> Answer:
    """Of a phrase that is not in the corrected list."""
    if found.verdict == "listed":
        return Answer(
            "outranked", "Pinned or reworded phrases take its place in the list.", found.phrase
        )
    if scope.public and found.verdict == "hidden":
        return Answer("unlisted", UNLISTED)
    if scope.public and found.verdict == "covered" and scope.knowledge.reads_bodies:
        return Answer("covered", "A phrase that says much the same ranks higher.", found.phrase)
    return Answer(found.verdict, found.reason, found.phrase)
