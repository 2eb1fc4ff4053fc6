from contextlib import suppress

from django.db import transaction

from annotation.copies import keep_statistics, keep_texts, lock, release_copies
from annotation.models import Campaign, GoldEntry, GoldVersion, ItemKind
from annotation.opinions import Opinions, opinions_on
from corpus.errors import InputError
from corpus.models import User
from groups.store.artefacts import NotReady


def freeze(campaign: Campaign, name: str, user: User | None, partial: bool = False) -> GoldVersion:
    """Copy the merged gold. With `partial`, items that too few have finished are copied too."""
    collection = campaign.collection
    items = campaign.items.finished_by(1) if partial else campaign.items.complete()
    if not (finished := opinions_on(items)):
        raise InputError("No item has been finished by enough annotators, so there is no gold yet.")
    _check_name(campaign, name)
    # The long part is done here, where it keeps no other writer waiting.
    keep_texts(collection, items)
    entries = {opinions.item.pk: _entry(opinions, campaign.rule) for opinions in finished}
    with transaction.atomic():
        lock(collection)
        _check_name(campaign, name)
        version = collection.gold_versions.create(
            name=name,
            campaign=campaign,
            kind=campaign.kind,
            rule=campaign.rule,
            guidelines=campaign.guidelines,
            unfinished=campaign.items.count() - len(entries),
            created_by=user,
        )
        papers = keep_texts(collection, items)
        for item_id, entry in entries.items():
            entry.version, entry.papers = version, papers.get(item_id, [])
        GoldEntry.objects.bulk_create(entries.values(), batch_size=500)
    if version.kind == ItemKind.MEMBER:
        with suppress(NotReady):  # Then the first report on it does so.
            keep_statistics(version)
    return version


def _check_name(campaign: Campaign, name: str) -> None:
    if campaign.collection.gold_versions.filter(name=name).exists():
        raise InputError(f"There is a gold version “{name}” already. Choose another name.")


def _entry(opinions: Opinions, rule: str) -> GoldEntry:
    gold = opinions.merged(rule)
    return GoldEntry(
        document_id=gold.document_id,
        person_id=gold.person_id,
        member_number=gold.member_id,
        peers=opinions.item.peers,
        label=gold.label,
        external_id=gold.external_id,
        split=gold.split,
        language=gold.language,
        keyphrases=gold.keyphrases,
        by_annotator=gold.by_annotator,
        suggested_by=gold.suggested_by,
        texts=gold.texts,
    )


@transaction.atomic
def delete_version(version: GoldVersion) -> None:
    version.delete()
    release_copies(version.collection)
