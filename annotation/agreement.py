from collections.abc import Iterable

from annotation.blinding import visible_items
from annotation.engine.agreement import Agreement, agreement_of
from annotation.engine.merging import comparable_sets
from annotation.models import Campaign
from annotation.opinions import Opinions, opinions_on
from corpus.models import User


def agreement_among(finished: Iterable[Opinions]) -> Agreement | None:
    return agreement_of(
        {each.item.pk: comparable_sets(each.choices, each.decisions) for each in finished}
    )


def agreement_in(campaign: Campaign, user: User | None) -> Agreement | None:
    """Over the items that the user may see. None until two people have finished the same one."""
    return agreement_among(opinions_on(visible_items(campaign, user)))
