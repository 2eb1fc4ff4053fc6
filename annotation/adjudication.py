from django.db import transaction

from annotation.models import Item
from annotation.opinions import opinions_on
from corpus.errors import InputError
from corpus.models import User
from extraction.text.keys import phrase_key


@transaction.atomic
def rule_on(item: Item, phrase: str, keep: bool | None, curator: User) -> None:
    """Keep or drop a disputed keyphrase. None leaves it to the campaign's merge rule again."""
    locked = Item.objects.filter(pk=item.pk)
    locked.select_for_update().get()
    key = phrase_key(phrase, item.language)
    disputes = (dispute for opinions in opinions_on(locked) for dispute in opinions.disputes)
    if not (dispute := next((each for each in disputes if key in each.keys), None)):
        raise InputError("That phrase is not disputed any more. Reload the page.")
    for earlier in item.rulings.all():
        if phrase_key(earlier.phrase, item.language) in dispute.keys:
            earlier.delete()
    if keep is not None:
        item.rulings.create(phrase=dispute.variants[0], keep=keep, curator=curator)
