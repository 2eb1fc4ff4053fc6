"""Which items are disputed. Lists need that of every item, so only changed ones are read again."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from django.db.models import QuerySet

from annotation.engine.merging import Choice
from annotation.models import Campaign, Item
from annotation.opinions import opinions_on
from annotation.stamps import ruling_stamps, work_stamps
from corpus.batches import in_batches
from groups.store.memory import remembered

ITEMS_A_READ = 500
NO_KEYS: frozenset[str] = frozenset()


class Sides(NamedTuple):
    stamp: object
    annotators: tuple[str, ...]
    disputes: list[Choice]


def between(pair: Sequence[str], annotators: Collection[str], found: list[Choice]) -> list[Choice]:
    """All the disputes or, given two annotators, those on which they differ."""
    if not pair:
        return found
    if not set(pair) <= set(annotators):
        return []
    return [each for each in found if len(set(pair) & set(each.chosen_by)) == 1]


def disputes_in(
    campaign: Campaign, items: QuerySet[Item], pair: Sequence[str] = ()
) -> dict[int, list[Choice]]:
    """By item, in order. They say who took which side, but not over what."""
    # The campaign's time of creation guards against an id that a restored database uses again.
    known: dict[int, Sides] = remembered(("disputes", campaign.pk), dict, campaign.created_at)
    rulings = ruling_stamps(items)
    stamps = {pk: (work, rulings.get(pk)) for pk, work in work_stamps(items).items()}
    stale = [pk for pk, stamp in stamps.items() if pk not in known or known[pk].stamp != stamp]
    for ids in in_batches(stale, ITEMS_A_READ):
        for each in opinions_on(Item.objects.filter(pk__in=ids)):
            pk = each.item.pk
            known[pk] = Sides(stamps[pk], tuple(each.decisions), _unworded(each.disputes))
    sides = ((pk, known[pk]) for pk in sorted(stamps) if pk in known)
    return {
        pk: found for pk, own in sides if (found := between(pair, own.annotators, own.disputes))
    }


def _unworded(disputes: Iterable[Choice]) -> list[Choice]:
    return [replace(each, keys=NO_KEYS, variants=[], sides=()) for each in disputes]


def unruled(disputes: Iterable[Choice]) -> int:
    return sum(each.ruling is None for each in disputes)
