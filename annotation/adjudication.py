from dataclasses import replace

from django.db import transaction

from annotation.engine.merging import Choice
from annotation.models import Item
from annotation.opinions import Opinions, opinions_on
from corpus.errors import InputError
from corpus.models import User
from extraction.text.keys import phrase_key


@transaction.atomic
def rule_on(item: Item, phrase: str, keep: bool | None, curator: User) -> tuple[Opinions, Choice]:
    """Keep or drop a disputed keyphrase. None leaves it to the campaign's merge rule again."""
    Item.objects.select_for_update(no_key=True).get(pk=item.pk)
    opinions, dispute = _dispute_over(item, phrase_key(phrase, item.language))
    for earlier in item.rulings.all():
        if phrase_key(earlier.phrase, item.language) in dispute.keys:
            earlier.delete()
    if keep is not None:
        item.rulings.create(phrase=dispute.variants[0], keep=keep, curator=curator)
    return opinions, replace(dispute, ruling=keep)


def _dispute_over(item: Item, key: str) -> tuple[Opinions, Choice]:
    for opinions in opinions_on(Item.objects.filter(pk=item.pk)):
        for dispute in opinions.disputes:
            if key in dispute.keys:
                return opinions, dispute
    raise InputError("That phrase is not disputed any more. Reload the page.")
