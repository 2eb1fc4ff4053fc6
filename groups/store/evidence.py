"""The documents and sentences behind phrases. For the public, bodies are never even fetched."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import F

from corpus.models import Document
from corpus.readers.record import join_text
from extraction.text.keys import phrase_key
from extraction.text.languages import LANGUAGES
from extraction.text.matching import Matcher, sentence_around
from groups.engine.member import Evidence, Id
from groups.engine.results import Phrase
from groups.store.scope import Scope

MOST_SOURCES = 4
MOST_QUOTES = 2
Span = tuple[int, int]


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


class Source(NamedTuple):
    id: int
    label: str
    year: int | None
    quotes: list[Quote]


@dataclass(frozen=True)
class ShownPhrase(Phrase):
    original: Phrase
    sources: list[Source]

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
            return distinct_quotes(self.abstract, spans)
        if first and (offset := len(join_text(self.title, self.abstract, ""))) <= first[0]:
            start, end = first[0] - offset, first[1] - offset
            # The text may have been edited since the place was noted.
            if phrase_key(self.body[start:end], self.language) == key:
                return [Quote.of(self.body, (start, end))]
        if spans := self.in_title.spans(key):
            return distinct_quotes(self.title, spans)
        return distinct_quotes(self.body, self.in_body.spans(key)) if self.body else []

    def source(self, key: str, evidence: Evidence) -> Source:
        return Source(self.pk, self.label, self.year, self.quotes(key, evidence.span))


def distinct_quotes(text: str, spans: Sequence[Span]) -> list[Quote]:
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


def with_evidence(scope: Scope, phrases: Sequence[Phrase]) -> list[ShownPhrase]:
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
