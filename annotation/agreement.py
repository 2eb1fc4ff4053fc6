from annotation.blinding import visible_items
from annotation.engine.agreement import Agreement, agreement_of
from annotation.engine.merging import comparable_sets
from annotation.models import Campaign
from annotation.opinions import opinions_on
from annotation.stamps import work_stamps
from corpus.models import User
from groups.store.memory import remembered


def agreement_in(campaign: Campaign, user: User | None) -> Agreement | None:
    """Over the items that the user may see. None until two people have finished the same one."""
    items = visible_items(campaign, user)

    def measure() -> Agreement | None:
        finished = opinions_on(items)
        return agreement_of({o.item.pk: comparable_sets(o.choices, o.decisions) for o in finished})

    version = campaign.created_at, frozenset(work_stamps(items).items())
    return remembered(("agreement", campaign.pk), measure, version)
