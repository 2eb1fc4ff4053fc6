"""The gold that reports and lessons can use."""

from dataclasses import dataclass, replace

from annotation.engine.gold_item import GoldItem
from annotation.gold import Gold as GoldSet
from annotation.gold import gold_of, gold_sources
from annotation.models import GoldEntry, ItemKind
from corpus.errors import InputError
from corpus.models import Collection
from evaluation.gold.derived import derived_items
from evaluation.metrics.matching import Gold
from groups.models import Kind
from groups.store.scope import Scope

DERIVED = "groups"


@dataclass(frozen=True)
class GoldSource:
    choice: str
    label: str
    member_kind: str = ""
    """Empty for documents on their own."""


def sources_in(collection: Collection) -> dict[str, GoldSource]:
    """The first is the one to use by default."""
    versions = collection.gold_versions.values_list("pk", "entries__peers__kind")
    campaigns = collection.campaigns.values_list("pk", "items__peers__kind")
    kinds = {
        f"{name}:{pk}": kind
        for name, rows in (("version", versions), ("campaign", campaigns))
        for pk, kind in rows.filter(kind=ItemKind.MEMBER).order_by().distinct()
        if kind
    }
    listed = gold_sources(collection, drafts=True)
    # A few reviews say less than a whole collection's supplied keyphrases.
    listed.sort(key=lambda each: (not each[0].startswith("version"), each[0] != "supplied"))
    sources = [GoldSource(choice, label, kinds.get(choice, "")) for choice, label in listed]
    if "supplied" in dict(listed):
        for kind in collection.groups.order_by("kind").values_list("kind", flat=True).distinct():
            label = f"Supplied keyphrases that set {Kind(kind).label.lower()} apart in their groups"
            sources.append(GoldSource(f"{DERIVED}:{kind}", label, kind))
    return {source.choice: source for source in sources}


def source_in(collection: Collection, choice: str = "", split: str = "") -> GoldSource:
    if not (sources := sources_in(collection)):
        raise InputError("There is nothing to evaluate: no document here has gold keyphrases yet.")
    if choice and choice not in sources:
        raise InputError("This collection has no such gold.")
    if split and split not in splits_in(collection):
        raise InputError("No document is in that split.")
    return sources[choice] if choice else next(iter(sources.values()))


def splits_in(collection: Collection) -> list[str]:
    holders = collection.documents.all(), GoldEntry.objects.filter(version__collection=collection)
    named = (rows.exclude(split="").order_by().values_list("split", flat=True) for rows in holders)
    return sorted({split for splits in named for split in splits.distinct()})


def read_gold(collection: Collection, choice: str, split: str = "") -> GoldSet:
    """All of it, whoever is blinded, so this is for workers alone."""
    name, _, kind = choice.partition(":")
    if name == DERIVED:
        scope = Scope(collection, kind)
        items = [item for group in scope.groups() for item in derived_items(scope, group)]
        gold = GoldSet(choice, "", ItemKind.MEMBER, items)
    else:
        gold = gold_of(collection, choice)
    if not split:
        return gold
    if any(item.split for item in gold.items):
        return replace(gold, items=[item for item in gold.items if item.split == split])
    # Gold may be frozen first, and its documents split later.
    wanted = set(collection.documents.filter(split=split).values_list("pk", flat=True))
    return replace(gold, items=[item for item in gold.items if item.document_id in wanted])


def languages_in(collection: Collection) -> dict[int, str]:
    """Of the documents that are not in English."""
    analysed = collection.documents.filter(analysis__isnull=False).exclude(analysis__language="en")
    return dict(analysed.values_list("pk", "analysis__language"))


def as_gold(item: GoldItem, languages: dict[int, str]) -> Gold:
    language = item.language or languages.get(item.document_id or 0, "en")
    return Gold(item.keyphrases, item.stems, language)
