"""Asking the methods for an item's suggestions. No model that learned from the item is asked."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from annotation.items import item_text, language_of, member_and_peers
from annotation.labels.pool import DOCUMENT_SHARES, MEMBER_SHARES, PAGE, PAGES, pool
from annotation.models import Item
from corpus.models import Document
from corpus.readers.record import Record
from extraction import methods
from extraction.methods import DEFAULT_METHOD, Settings, get_method
from extraction.models import Run
from extraction.ranker.shipped import was_trained_on
from extraction.recipes import extractor_of, stop_phrases_of
from extraction.results import analysis_of
from groups.knowledge import Knowledge
from groups.methods.table import GroupSettings
from groups.phrases.ranking import rank_member

DEPTH = PAGE * PAGES
MOST_COMPLETIONS = 5000


@dataclass(frozen=True)
class Offer:
    phrases: list[str]
    provenance: dict[str, Any]

    @classmethod
    def of(cls, result: methods.Result) -> "Offer":
        return cls([each.phrase for each in result], asdict(result.provenance))


def prepare(item: Item) -> None:
    """Settle the item's language and suggestions. Whoever does so first does it for everyone."""
    if item.language:
        return
    languages = Counter(map(language_of, item.documents.listed()[:5]))
    item.language = max(languages, key=languages.__getitem__, default="en")
    offers = (
        [] if item.is_unaided else list(_member_offers(item) if item.peers_id else _offers(item))
    )
    rankings = {offer.provenance["method"]: offer.phrases for offer in offers}
    pages = pool(rankings, MEMBER_SHARES if item.peers_id else DOCUMENT_SHARES, item.language)
    reading = item_text(item)
    Item.objects.filter(pk=item.pk, language="").update(
        language=item.language,
        # In the order of the text, which gives away neither rank nor method.
        suggestion_pages=[
            sorted(page, key=lambda each: (reading.first_place(each["phrase"]), each["phrase"]))
            for page in pages
        ],
        suggestion_sources=[offer.provenance for offer in offers],
    )
    item.refresh_from_db(fields=["language", "suggestion_pages", "suggestion_sources"])


def _offers(item: Item) -> Iterator[Offer]:
    document, record = item.documents.listed().get(), item_text(item).records[0]
    settings = Settings(top=DEPTH, stop_phrases=stop_phrases_of(item.collection))
    for name in DOCUMENT_SHARES:
        if name == DEFAULT_METHOD and was_trained_on(record):
            continue
        ready = _learned(item, record) if name == DEFAULT_METHOD else _stored(document, name)
        yield ready or Offer.of(get_method(name).extractor(settings)(record))


def _learned(item: Item, record: Record) -> Offer | None:
    own = item.campaign.suggesting_run if item.campaign else None
    for run in filter(None, (own, Run.objects.default_of(item.collection))):
        is_ranker = run.method == DEFAULT_METHOD or run == own
        if is_ranker and not run.is_automatic and item.document_id not in run.learned_from:
            offer = Offer.of(extractor_of(run, top=DEPTH).extract(record))
            return replace(
                offer, provenance=offer.provenance | {"method": DEFAULT_METHOD, "run": run.name}
            )
    return None


def _stored(document: Document, method: str) -> Offer | None:
    """What an automatic run has found already, which spares the web process RVA's compiler."""
    results = document.results.filter(run__method=method, run__is_automatic=True)
    if not (result := results.filter(digest=document.digest).first()):
        return None
    return Offer([each["phrase"] for each in result.keyphrases], result.provenance)


def _member_offers(item: Item) -> Iterator[Offer]:
    member, peers = member_and_peers(item)
    knowledge = Knowledge(item.collection)
    background = knowledge.background
    kind, member_id = (
        ("document", item.document_id) if item.document_id else ("person", item.person_id)
    )
    if knowledge.tuning and member_id in knowledge.tuning.learned_from.get(kind, ()):
        background = replace(background, contrast=None)
    for name in MEMBER_SHARES:
        ranking = rank_member(member, peers, background, GroupSettings(name, top=DEPTH))
        yield Offer([each.phrase for each in ranking.keyphrases], ranking.provenance)


def completions(item: Item) -> list[str]:
    """The candidates, by frequency alone: any cleverer order would be a method's opinion."""
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for analysis in map(analysis_of, item.documents.listed().select_related("collection")):
        counts.update(dict(zip(analysis.keys, analysis.counts.tolist(), strict=True)))
        spellings.update(zip(analysis.keys, analysis.phrases, strict=True))
    keys = sorted(counts, key=lambda key: (-counts[key], key))
    return [spellings[key] for key in keys[:MOST_COMPLETIONS]]
