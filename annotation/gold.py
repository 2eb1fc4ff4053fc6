"""Gold as data, for evaluation, learning and export. Only finished items count."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from annotation.blinding import Blindfold
from annotation.engine.gold_item import GoldItem, Paper
from annotation.models import Campaign, GoldVersion, ItemKind, MergeRule
from annotation.opinions import opinions_on
from annotation.texts import revisions_of
from corpus.errors import InputError
from corpus.models import Collection, Document, User
from groups.store.members import own_papers
from groups.store.scope import as_id

SUPPLIED, REVIEWED = "Supplied keyphrases", "Reviewed keyphrases"


@dataclass(frozen=True)
class Gold:
    source: str
    name: str
    kind: str
    items: list[GoldItem]
    unfinished: int = 0
    hidden: int = 0
    """The items left out because the reader is still annotating them."""


@dataclass(frozen=True)
class Changes:
    texts: list[GoldItem]
    groups: list[str]


def gold_sources(collection: Collection, drafts: bool = False) -> list[tuple[str, str]]:
    sources = [(f"version:{each.pk}", each.name) for each in collection.gold_versions.all()]
    worked_on = collection.items.filter(annotations__finished_at__isnull=False)
    if worked_on.filter(campaign=None).exists():
        sources.append(("reviewed", REVIEWED))
    if collection.documents.with_supplied_keyphrases().exists():
        sources.append(("supplied", SUPPLIED))
    if drafts:
        campaigns = collection.campaigns.filter(pk__in=worked_on.values("campaign"))
        sources += [(f"campaign:{each.pk}", f"{each} (not frozen)") for each in campaigns]
    return sources


def gold_of(collection: Collection, source: str, user: User | None = None) -> Gold:
    """With a user, what they must not see yet is left out."""
    gold = _whole(collection, source)
    if user is None:
        return gold
    blindfold = Blindfold(user, collection)

    def is_hidden(item: GoldItem) -> bool:
        papers = [*((pk, text["digest"]) for pk, text in item.texts.items()), *(item.papers or ())]
        return blindfold.covers(papers, "" if item.document_id or item.person_id else item.label)

    items = [item for item in gold.items if not is_hidden(item)]
    return replace(gold, items=items, hidden=len(gold.items) - len(items))


def version_named(collection: Collection, source: str) -> GoldVersion | None:
    kind, _, number = source.partition(":")
    return collection.gold_versions.filter(pk=as_id(number)).first() if kind == "version" else None


def _whole(collection: Collection, source: str) -> Gold:
    kind, _, number = source.partition(":")
    if source == "supplied":
        documents = collection.documents.with_supplied_keyphrases().defer("abstract", "body")
        items = [_supplied(document) for document in documents.order_by("pk").iterator()]
        return Gold(source, SUPPLIED, ItemKind.DOCUMENT, items)
    if source == "reviewed":
        reviewed = collection.items.reviewed_alone()
        items = [opinions.merged(MergeRule.UNION) for opinions in opinions_on(reviewed)]
        return Gold(source, REVIEWED, ItemKind.DOCUMENT, items, reviewed.count() - len(items))
    if version := version_named(collection, source):
        return _frozen(source, version)
    if kind == "campaign" and (campaign := collection.campaigns.filter(pk=as_id(number)).first()):
        return _draft(source, campaign)
    raise InputError("This collection has no such gold.")


def _supplied(document: Document) -> GoldItem:
    return GoldItem(
        label=document.label,
        keyphrases=[[phrase] for phrase in document.keyphrases],
        texts=revisions_of([document]),
        external_id=document.external_id,
        language=document.language,
        document_id=document.pk,
        by_annotator={
            name: [[phrase] for phrase in phrases]
            for name, phrases in document.keyphrases_by.items()
        },
        stems=document.gold_stems,
        split=document.split,
    )


def _draft(source: str, campaign: Campaign) -> Gold:
    items = [each.merged(campaign.rule) for each in opinions_on(campaign.items.complete())]
    return Gold(source, campaign.name, campaign.kind, items, campaign.items.count() - len(items))


def _frozen(source: str, version: GoldVersion) -> Gold:
    snapshots = version.collection.peer_snapshots.filter(pk__in=version.entries.values("peers"))
    peers = {snapshot.pk: snapshot.as_list for snapshot in snapshots}
    items = [
        GoldItem(
            label=entry.label,
            keyphrases=entry.keyphrases,
            texts={int(pk): text for pk, text in entry.texts.items()},
            external_id=entry.external_id,
            language=entry.language,
            document_id=entry.document_id,
            person_id=entry.person_id,
            peers=peers[entry.peers_id] if entry.peers_id else None,
            by_annotator=entry.by_annotator,
            suggested_by=entry.suggested_by,
            member_number=entry.member_number,
            papers=[Paper(*paper) for paper in entry.papers],
            split=entry.split,
        )
        for entry in version.entries.iterator()
    ]
    return Gold(source, version.name, version.kind, items, version.unfinished)


def changes_since(collection: Collection, items: Sequence[GoldItem]) -> Changes:
    """The items whose texts, and the groups whose members, are no longer what they were."""
    ids = {pk for item in items for pk in item.texts}
    documents = collection.documents.only("collection", "digest").in_bulk(ids)
    papers: dict[int, set[int]] = defaultdict(set)
    people = {item.person_id for item in items if item.person_id}
    for person_id, document_id in own_papers(people).values_list("person", "document"):
        papers[person_id].add(document_id)

    def has_changed(item: GoldItem) -> bool:
        now = papers[item.person_id] if item.person_id else {item.document_id}
        return now != set(item.texts) or any(
            pk not in documents or documents[pk].digest != text["digest"]
            for pk, text in item.texts.items()
        )

    peer_lists = {id(item.peers): item.peers for item in items if item.peers}.values()
    groups = collection.groups.in_bulk([each.group_id for each in peer_lists if each.group_id])
    changed = [
        peers.name
        for peers in peer_lists
        if peers.group_id not in groups
        or set(groups[peers.group_id].member_ids) != set(peers.member_ids)
    ]
    return Changes(list(filter(has_changed, items)), changed)
