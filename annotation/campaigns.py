"""Starting, closing and deleting campaigns."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.blindness import Papers
from annotation.gold import release_copies
from annotation.items import language_of, revisions_of, snapshot_of
from annotation.labels.sheet import LONGEST_PHRASE, Decision, Sheet, one_line
from annotation.models import Annotation, Campaign, Item, ItemKind, Judgement, Stage
from common.errors import InputError
from corpus.models import Authorship, Collection, Document, User
from groups.models import Group

MOST_ITEMS = 20_000


def create_campaign(
    collection: Collection,
    name: str,
    annotators: Iterable[User],
    *,
    documents: QuerySet[Document] | None = None,
    groups: Sequence[Group] = (),
    size: int | None = None,
    user: User | None = None,
    **options: Any,
) -> Campaign:
    """Over the groups' members if there are groups, or else the documents; `size` samples them."""
    kind = ItemKind.MEMBER if groups else ItemKind.DOCUMENT
    campaign = Campaign(collection=collection, name=name, kind=kind, created_by=user, **options)
    dice = random.Random(0)
    if groups:
        items = _sample([item for group in groups for item in _member_items(group)], size, dice)
    else:
        documents = collection.documents.all() if documents is None else documents
        chosen = _sample(list(documents.order_by("pk").values_list("pk", "label")), size, dice)
        items = [Item(document_id=pk, label=label) for pk, label in chosen]
    for item in dice.sample(items, round(len(items) * campaign.unaided_percent / 100)):
        item.is_unaided = True
    with transaction.atomic():
        campaign.save()
        campaign.annotators.set(annotators)
        _store_items(campaign, items)
    return campaign


def _sample(everything: list[Any], size: int | None, dice: random.Random) -> list[Any]:
    """Shuffled, so that a campaign that stops early has still covered a fair sample."""
    size = min(size or len(everything), len(everything))
    if not size:
        raise InputError("Nothing matches, so there is nothing to annotate.")
    if size > MOST_ITEMS:
        raise InputError(f"A campaign has at most {MOST_ITEMS:,} items. Ask for a sample.")
    return dice.sample(everything, size)


def _member_items(group: Group) -> Iterator[Item]:
    snapshot, with_text = snapshot_of(group)
    names = dict(snapshot.members)
    for pk in with_text:
        yield Item(peers=snapshot, member_number=pk, label=names[pk], **{f"{group.kind}_id": pk})


def _store_items(campaign: Campaign, items: list[Item]) -> None:
    for item in items:
        item.campaign, item.collection = campaign, campaign.collection
        if item.peers and not item.peers.pk:
            item.peers.save()
    Item.objects.bulk_create(items, batch_size=500)
    by_person = defaultdict(list)
    for item in items:
        by_person[item.person_id].append(item)
    written = Authorship.objects.owned().filter(person__in=campaign.items.values("person"))
    Papers.objects.bulk_create(
        Papers(item=item, document_id=document_id)
        for person_id, document_id in written.values_list("person", "document")
        for item in by_person[person_id]
    )


def labelled_by_several(collection: Collection) -> QuerySet[Document]:
    return collection.documents.exclude(keyphrases_by={})


def import_labels(collection: Collection, name: str, user: User | None = None) -> Campaign:
    """A closed campaign whose annotations are the labels that came with the documents."""
    labelled = labelled_by_several(collection).defer("abstract", "body").order_by("pk")
    documents = list(labelled[: MOST_ITEMS + 1])
    if not documents:
        raise InputError("No document here has labels for each person (keyphrases_by).")
    if len(documents) > MOST_ITEMS:
        raise InputError(f"A campaign has at most {MOST_ITEMS:,} items.")
    items = [
        Item(document=each, label=each.label, language=language_of(each)) for each in documents
    ]
    annotations, judgements = [], []
    for item, document in zip(items, documents, strict=True):
        for annotator, phrases in document.keyphrases_by.items():
            annotation = Annotation(
                item=item,
                annotator=annotator,
                stage=Stage.FINISHED,
                finished_at=timezone.now(),
                texts=revisions_of([document]),
            )
            annotations.append(annotation)
            judgements += [
                Judgement(annotation=annotation, phrase=phrase, accepted=True)
                for phrase in _distinct(phrases, item.language)
            ]
    with transaction.atomic():
        campaign = collection.campaigns.create(
            name=name,
            kind=ItemKind.DOCUMENT,
            per_item=1,
            unaided_percent=0,
            is_open=False,
            is_imported=True,
            created_by=user,
        )
        _store_items(campaign, items)
        Annotation.objects.bulk_create(annotations, batch_size=500)
        Judgement.objects.bulk_create(judgements, batch_size=500)
    return campaign


def _distinct(phrases: Iterable[str], language: str) -> list[str]:
    decisions = (Decision(one_line(phrase)[:LONGEST_PHRASE], True) for phrase in phrases)
    return [each.phrase for key, each in Sheet(decisions, (), language).decisions.items() if key]


def set_open(campaign: Campaign, is_open: bool) -> None:
    if is_open and campaign.is_imported:
        raise InputError("Imported labels cannot be added to. Start a new campaign instead.")
    campaign.is_open = is_open
    campaign.save(update_fields=["is_open"])


@transaction.atomic
def delete_campaign(campaign: Campaign) -> None:
    """Its frozen gold stays, and so do the peers which that was made for."""
    campaign.delete()
    release_copies(campaign.collection)
