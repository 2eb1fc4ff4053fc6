"""Finished work, read back item by item in a fixed number of queries, and how far it agrees."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Count, F, Max, QuerySet

from annotation.blindness import visible_items
from annotation.labels.agreement import Agreement, agreement_of
from annotation.labels.consensus import (
    Choice,
    Rulings,
    choices_of,
    comparable_sets,
    merged_keyphrases,
)
from annotation.labels.gold import GoldItem, MemberPaper, Variants
from annotation.labels.sheet import Decision, Sheet
from annotation.models import Annotation, Campaign, Item, Judgement, PeerSnapshot, Ruling
from common.caches import Cache
from corpus.models import User

_agreements = Cache[Agreement | None](16)


@dataclass(frozen=True)
class Opinions:
    """All that was said about one item."""

    item: Item
    external_id: str
    split: str
    annotations: list[Annotation]
    decisions: dict[str, list[Decision]]
    rulings: Rulings

    @cached_property
    def by_annotator(self) -> dict[str, list[Variants]]:
        return {name: sheet.keyphrases() for name, sheet in self._sheets(accepted=True).items()}

    @cached_property
    def _rejected(self) -> dict[str, Sheet]:
        return self._sheets(accepted=False)

    def _sheets(self, accepted: bool) -> dict[str, Sheet]:
        """Most decisions are rejections, whose keys few pages need."""
        return {
            name: Sheet((each for each in own if each.accepted == accepted), (), self.item.language)
            for name, own in self.decisions.items()
        }

    @cached_property
    def choices(self) -> list[Choice]:
        return choices_of(
            self.by_annotator,
            self.item.language,
            self.rulings,
            lambda name: self._rejected[name].decisions.keys(),
        )

    @property
    def disputes(self) -> list[Choice]:
        return [choice for choice in self.choices if choice.is_disputed]

    def rejecters_of(self, choice: Choice) -> list[str]:
        """Those who said no to it, as against those who left it unmarked."""
        return [
            name
            for name, sheet in self._rejected.items()
            if name not in choice.chosen_by and not choice.keys.isdisjoint(sheet.decisions)
        ]

    @property
    def suggested_by(self) -> list[str] | None:
        shown = [each.shown for each in self.annotations if each.shown is not None]
        return sorted({each["method"] for page in shown for each in page}) if shown else None

    def merged(self, rule: str) -> GoldItem:
        item = self.item
        # The oldest text that anyone worked from, so that no change goes unnoticed.
        texts = {int(pk): text for pk, text in self.annotations[0].texts.items()}
        return GoldItem(
            label=item.label,
            keyphrases=merged_keyphrases(self.choices, rule),
            texts=texts,
            external_id=self.external_id,
            language=item.language,
            document_id=item.document_id,
            person_id=item.person_id,
            peers=item.peers.as_list if item.peers else None,
            by_annotator=self.by_annotator,
            suggested_by=self.suggested_by,
            member_number=item.member_number,
            papers=[MemberPaper(pk) for pk in sorted(texts)] if item.peers else None,
            split=self.split,
        )


def _by_name(annotations: list[Annotation]) -> dict[str, Annotation]:
    """An account may have the name of someone whose work came with an archive."""
    named: dict[str, Annotation] = {}
    for annotation in annotations:
        name, number = annotation.annotator, 1
        while name in named:
            number += 1
            name = f"{annotation.annotator} ({number})"
        named[name] = annotation
    return named


def opinions_on(items: QuerySet[Item]) -> list[Opinions]:
    """For those of the items that somebody has finished."""
    ids = items.values("pk")
    finished = Annotation.objects.finished().filter(item__in=ids)
    annotations, decisions = defaultdict(list), defaultdict(list)
    for annotation in finished.order_by("finished_at", "pk"):
        annotations[annotation.item_id].append(annotation)
    columns = "annotation", *Judgement.DECISION_FIELDS
    for pk, *decision in Judgement.objects.filter(annotation__in=finished).values_list(*columns):
        decisions[pk].append(Decision(*decision))
    rulings: dict[int, dict[tuple[str, str], bool]] = defaultdict(dict)
    for ruling in Ruling.objects.filter(item__in=ids):
        rulings[ruling.item_id][ruling.phrase, ruling.joined_to] = ruling.keep
    snapshots = PeerSnapshot.objects.filter(pk__in=items.values("peers")).in_bulk()
    rows = (
        Item.objects.filter(pk__in=finished.values("item"))
        .defer("suggestion_pages", "suggestion_sources")
        .annotate(external_id=F("document__external_id"), split=F("document__split"))
    )
    found = []
    for item in rows.order_by("pk"):
        if own := annotations[item.pk]:
            item.peers = snapshots[item.peers_id] if item.peers_id else None
            by_name = {name: decisions[each.pk] for name, each in _by_name(own).items()}
            external_id, split = item.external_id or "", item.split or ""
            found.append(Opinions(item, external_id, split, own, by_name, rulings[item.pk]))
    return found


def opinions_in_order(item_ids: list[int]) -> list[Opinions]:
    found = opinions_on(Item.objects.filter(pk__in=item_ids))
    return sorted(found, key=lambda opinions: item_ids.index(opinions.item.pk))


def work_stamps(items: QuerySet[Item]) -> dict[int, int]:
    """Of the items that several people have finished."""
    finished = Annotation.objects.finished().filter(item__in=items.values("pk")).order_by("pk")
    states = defaultdict(list)
    for state in finished.values_list("item", "pk", "version", "annotator"):
        states[state[0]].append(state)
    return {pk: hash(tuple(own)) for pk, own in states.items() if len(own) > 1}


def ruling_stamps(items: QuerySet[Item]) -> dict[int, tuple[int, int]]:
    """A ruling is never changed, only replaced by a new row."""
    rulings = Ruling.objects.filter(item__in=items.values("pk")).order_by().values_list("item")
    return {pk: (count, last) for pk, count, last in rulings.annotate(Count("pk"), Max("pk"))}


def agreement_in(campaign: Campaign, user: User | None) -> Agreement | None:
    """Over the items that the user may see. None until two people have finished the same one."""
    items = visible_items(campaign, user)

    def measure() -> Agreement | None:
        finished = opinions_on(items)
        return agreement_of({o.item.pk: comparable_sets(o.choices, o.decisions) for o in finished})

    version = campaign.created_at, frozenset(work_stamps(items).items())
    return _agreements.get(campaign.pk, measure, version)
