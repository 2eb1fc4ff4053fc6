"""What a deletion does to the campaigns and the frozen gold that outlive it."""

from collections.abc import Iterator

from django.db.models import Model, Q, QuerySet

from annotation.models import Campaign, GoldEntry, GoldVersion, Item, PeerSnapshot
from common.human_work import Dependant
from corpus.models import Document
from extraction.models import Run
from groups.models import Group, Kind


def dependants_of(doomed: Model) -> Iterator[Dependant]:
    match doomed:
        case Document():
            yield from _of_document(doomed)
        case Group():
            copies = PeerSnapshot.objects.filter(group=doomed)
            yield from _campaigns(
                Item.objects.filter(peers__in=copies), "goes on with its own copy of the group"
            )
            yield from _versions(
                Q(pk__in=GoldEntry.objects.filter(peers__in=copies).values("version")),
                "was made for this group. It keeps its own copy, and scores as before",
            )
        case Run():
            for campaign in Campaign.objects.filter(suggesting_run=doomed):
                yield _said(campaign, "takes its suggestions from this run, and would lose them")
        case Campaign():
            yield from _versions(Q(campaign=doomed), "stays, and scores as before")


def _of_document(document: Document) -> Iterator[Dependant]:
    yield from _campaigns(document.items.all(), "would lose this document from its items")
    yield from _campaigns(
        document.paper_items.all(), "shows this paper for its authors, and would go on without it"
    )
    holders = set(GoldEntry.objects.filter(document=document).values_list("version", flat=True))
    of_people = PeerSnapshot.objects.filter(collection=document.collection_id, kind=Kind.PERSON)
    rows = GoldEntry.objects.filter(peers__in=of_people).values_list("version", "papers")
    holders |= {version for version, papers in rows if document.pk in dict(papers)}
    yield from _versions(
        Q(pk__in=holders),
        "keeps a copy of the text, and scores as before. That copy goes only with the version",
    )


def _campaigns(items: QuerySet[Item], effect: str) -> Iterator[Dependant]:
    return (
        _said(each, effect) for each in Campaign.objects.filter(pk__in=items.values("campaign"))
    )


def _versions(chosen: Q, effect: str) -> Iterator[Dependant]:
    return (_said(each, effect) for each in GoldVersion.objects.filter(chosen))


def _said(dependant: Campaign | GoldVersion, effect: str) -> Dependant:
    return Dependant(f"The {dependant._meta.verbose_name} “{dependant}” {effect}.", True)
