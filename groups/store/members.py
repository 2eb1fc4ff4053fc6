"""Members as the engine takes them, from stored summaries. Disowned papers are left out here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.db.models import QuerySet, Sum

from corpus.batches import in_batches
from corpus.models import Authorship, Collection
from groups.engine.member import Id, Member
from groups.engine.summary import SUMMARY_VERSION, Summary
from groups.models import StoredSummary
from groups.store.scope import Scope

MEMBERS_A_QUERY = 200


def summaries_with_text() -> QuerySet[StoredSummary]:
    return StoredSummary.objects.filter(version=SUMMARY_VERSION, has_text=True)


def summaries_of(collection: Collection) -> QuerySet[StoredSummary]:
    return summaries_with_text().filter(collection=collection)


def own_papers(person_ids: Iterable[int]) -> QuerySet[Authorship]:
    return Authorship.objects.owned().filter(person__in=person_ids)


def load_members(scope: Scope, ids: Iterable[int]) -> dict[int, Member]:
    """One for each id, which the caller has found in the scope; without text if it has none."""
    ids = list(ids)
    if scope.of_people:
        pairs = list(own_papers(ids).values_list("person", "document"))
        stored = summaries_with_text().filter(pk__in=own_papers(ids).values("document"))
    else:
        pairs, stored = [(pk, pk) for pk in ids], summaries_with_text().filter(pk__in=ids)
    summaries = {pk: Summary.from_bytes(data) for pk, data in stored.values_list("pk", "data")}
    documents: dict[int, dict[Id, Summary]] = defaultdict(dict)
    for member_id, document_id in pairs:
        if document_id in summaries:
            documents[member_id][document_id] = summaries[document_id]
    return {pk: Member(pk, documents[pk]) for pk in ids}


def stream_members(scope: Scope, ids: Iterable[int]) -> Iterator[Member]:
    for batch in in_batches(ids, MEMBERS_A_QUERY):
        yield from load_members(scope, batch).values()


def marks_of(scope: Scope, ids: Iterable[int]) -> dict[int, int]:
    """For each member with text, a number that changes whenever its documents do."""
    if not scope.of_people:
        return dict(summaries_with_text().filter(pk__in=ids).values_list("pk", "mark"))
    papers = own_papers(ids).filter(
        document__summary__version=SUMMARY_VERSION, document__summary__has_text=True
    )
    totals = papers.values("person").annotate(mark=Sum("document__summary__mark"))
    return {pk: int(mark) for pk, mark in totals.order_by().values_list("person", "mark")}
