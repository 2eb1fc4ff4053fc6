from django.db import transaction

from annotation.models import Campaign, GoldEntry, GoldVersion
from annotation.opinions import Opinions, opinions_on
from corpus.errors import InputError
from corpus.models import User


def freeze(campaign: Campaign, name: str, user: User | None, partial: bool = False) -> GoldVersion:
    """Copy the merged gold. With `partial`, items that too few have finished are copied too."""
    finished = opinions_on(campaign.items.all() if partial else campaign.items.complete())
    if not finished:
        raise InputError("No item has been finished by enough annotators, so there is no gold yet.")
    entries = [_entry(opinions, campaign.rule) for opinions in finished]
    details = {
        "campaign": campaign,
        "kind": campaign.kind,
        "rule": campaign.rule,
        "guidelines": campaign.guidelines,
        "unfinished": campaign.items.count() - len(entries),
        "created_by": user,
    }
    with transaction.atomic():
        version, is_new = campaign.collection.gold_versions.get_or_create(
            name=name, defaults=details
        )
        if not is_new:
            raise InputError(f"There is a gold version “{name}” already. Choose another name.")
        for entry in entries:
            entry.version = version
        GoldEntry.objects.bulk_create(entries, batch_size=500)
    return version


def _entry(opinions: Opinions, rule: str) -> GoldEntry:
    gold = opinions.merged(rule)
    return GoldEntry(
        document_id=gold.document_id,
        person_id=gold.person_id,
        peers=opinions.item.peers,
        label=gold.label,
        external_id=gold.external_id,
        language=gold.language,
        keyphrases=gold.keyphrases,
        by_annotator=gold.by_annotator,
        suggested_by=gold.suggested_by,
        texts=gold.texts,
    )
