"""Which items are disputed, and a curator's rulings on them.

Lists need the disputes of every item, so only changed ones are read again.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from annotation.labels.consensus import Choice
from annotation.models import Campaign, Item
from annotation.opinions import opinions_on, ruling_stamps, work_stamps
from common.batches import in_batches
from common.caches import Cache
from common.errors import InputError
from corpus.models import User
from extraction.text.keys import phrase_key

ITEMS_A_READ = 500
NO_KEYS: frozenset[str] = frozenset()


class Sides(NamedTuple):
    stamp: object
    annotators: tuple[str, ...]
    disputes: list[Choice]


_sides = Cache[Mapping[int, Sides]](8)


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
    rulings = ruling_stamps(items)
    stamps = {pk: (work, rulings.get(pk)) for pk, work in work_stamps(items).items()}

    def read(earlier: Mapping[int, Sides] | None) -> Mapping[int, Sides]:
        known = dict(earlier or {})
        stale = [pk for pk, stamp in stamps.items() if pk not in known or known[pk].stamp != stamp]
        for ids in in_batches(stale, ITEMS_A_READ):
            for each in opinions_on(Item.objects.filter(pk__in=ids)):
                pk = each.item.pk
                known[pk] = Sides(stamps[pk], tuple(each.decisions), _unworded(each.disputes))
        return MappingProxyType(known)

    # The campaign's time of creation guards against an id that a restored database uses again.
    known = _sides.renewed((campaign.pk, campaign.created_at), read, stamps)
    sides = ((pk, known[pk]) for pk in sorted(stamps) if pk in known)
    return {
        pk: found for pk, own in sides if (found := between(pair, own.annotators, own.disputes))
    }


def _unworded(disputes: Iterable[Choice]) -> list[Choice]:
    return [replace(each, keys=NO_KEYS, variants=[], sides=()) for each in disputes]


def unruled(disputes: Iterable[Choice]) -> int:
    return sum(each.ruling is None for each in disputes)


@transaction.atomic
def rule_on(
    item: Item, phrase: str, keep: bool | None, curator: User, joined_to: str = ""
) -> Choice:
    """Keep or drop a disputed keyphrase, or its join to another. Returns the dispute as it was.

    None leaves it to the campaign's merge rule again.
    """

    def keys(*phrases: str) -> list[str]:
        return [phrase_key(each, item.language) for each in phrases]

    Item.objects.select_for_update(no_key=True).get(pk=item.pk)
    dispute = _dispute_over(item, *keys(phrase, joined_to))
    for earlier in item.rulings.all():
        if dispute.is_named_by(*keys(earlier.phrase, earlier.joined_to)):
            earlier.delete()
    if keep is not None:
        other = dispute.variants[1] if dispute.is_join else ""
        item.rulings.create(phrase=dispute.variants[0], joined_to=other, keep=keep, curator=curator)
    return dispute


def _dispute_over(item: Item, key: str, other: str) -> Choice:
    disputes = [d for each in opinions_on(Item.objects.filter(pk=item.pk)) for d in each.disputes]
    named = [dispute for dispute in disputes if dispute.is_named_by(key, other)]
    if not named and not other:
        # One side is enough to name a join, where nothing else about it is disputed.
        named = [dispute for dispute in disputes if key in dispute.keys]
    if len(named) > 1:
        raise InputError("Several joins of that phrase are disputed. Name the other side too.")
    if not named:
        raise InputError("That phrase is not disputed any more. Reload the page.")
    return named[0]
