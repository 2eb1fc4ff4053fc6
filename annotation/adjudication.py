from django.db import transaction

from annotation.engine.merging import Choice
from annotation.models import Item
from annotation.opinions import opinions_on
from corpus.errors import InputError
from corpus.models import User
from extraction.text.keys import phrase_key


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
