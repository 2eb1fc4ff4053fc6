"""Until a campaign is closed, its annotators see no other labels for any of its items.

Finishing an item does not lift this, since people may go back and change their minds.
"""

from collections.abc import Iterable

from django.db.models import Q

from annotation.models import Campaign, Item
from annotation.models.campaigns import ItemQuerySet
from corpus.access import blinded_documents
from corpus.models import Collection, User

Papers = Item.papers.through


def documents_being_annotated(user: User, collection: Collection) -> Q:
    campaigns = Campaign.objects.filter(annotators=user.pk, collection=collection.pk, is_open=True)
    if not (ids := list(campaigns.values_list("pk", flat=True))):
        return Q()
    items = Item.objects.filter(campaign__in=ids)
    papers = Papers.objects.filter(item__in=items).values("document")
    # One subquery, since PostgreSQL would scan every document to answer an OR of two.
    return Q(pk__in=items.exclude(document=None).values("document").union(papers, all=True))


class Blindfold:
    """For copies of labels, which outlive a document that may since have been imported again."""

    def __init__(self, user: User, collection: Collection) -> None:
        rows = list(blinded_documents(user, collection).values_list("pk", "digest", "label"))
        self.ids, self.digests, self.titles = ({row[n] for row in rows} for n in range(3))

    def covers(self, papers: Iterable[Iterable[object]], deleted_title: str = "") -> bool:
        """Each paper is a document's id and a digest of its text."""
        is_known = (pk in self.ids or digest in self.digests for pk, digest in papers)
        return any(is_known) or deleted_title in self.titles


def visible_items(campaign: Campaign, user: User | None) -> ItemQuerySet:
    """Those whose judgements the user may see. Another campaign may hide some of this one's."""
    items = campaign.items.all()
    if user is None:
        return items
    if campaign.takes_work_from(user):
        return items.none()
    hidden = blinded_documents(user, campaign.collection)
    about_hidden = Papers.objects.filter(document__in=hidden).values("item")
    return items.exclude(document__in=hidden).exclude(pk__in=about_hidden)
