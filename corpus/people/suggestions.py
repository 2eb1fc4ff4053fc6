"""Keeping the suggested merges and splits up to date. What was dismissed stays dismissed."""

from collections.abc import Iterator, Mapping

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from common.batches import in_batches
from corpus.identity.doubts import Candidate, Doubt, likely_namesakes, likely_variants
from corpus.identity.mentions import NameEvidence
from corpus.identity.resolver import Identity
from corpus.models import Authorship, Collection, Document, Person, Suggestion
from corpus.names import parse_name
from corpus.people.reach import Reach
from corpus.people.rows import ROWS_A_WRITE


def open_suggestions(collection: Collection) -> QuerySet[Suggestion]:
    """With a staff table, only those that bear on someone in it."""
    found = collection.suggestions.filter(dismissed=False, person__merged_into=None)
    if collection.staff.exists():
        staff = collection.staff.values("person")
        found = found.filter(Q(person__in=staff) | Q(other__in=staff))
    return found.filter(other__merged_into=None)


def suggest(
    collection: Collection,
    people: Mapping[Identity, Person],
    evidence: NameEvidence,
    reach: Reach | None = None,
) -> None:
    known = collection.people.current()
    subjects = None
    if reach and reach.inner:
        ids = reach.people | {person.pk for person in people.values()}
        known = Person.objects.current().filter(pk__in=ids)
        blocks = reach.inner.blocks
        subjects = reach.inner.people | {
            person.pk
            for identity, person in people.items()
            if reach.block_of(identity.mentions[0].author) in blocks
        }
    candidates = list(_candidates(collection, known, people))
    doubted = [each for each in candidates if subjects is None or each.id in subjects]
    papers = Authorship.objects.filter(document__collection=collection).owned()
    paper_ids = papers.values_list("document", flat=True).distinct()
    doubts = [
        *likely_variants(candidates, evidence),
        *likely_namesakes(doubted, evidence, _read_texts, paper_ids),
    ]
    _store(collection, doubts, subjects)


def _candidates(
    collection: Collection, known: QuerySet[Person], people: Mapping[Identity, Person]
) -> Iterator[Candidate]:
    identities = {person.pk: identity for identity, person in people.items()}
    staff = set(collection.staff.values_list("person", flat=True))
    for pk, name, orcid in known.values_list("pk", "name", "orcid"):
        names, ids = frozenset([parse_name(name)]), {"orcid": orcid} if orcid else {}
        if identity := identities.get(pk):
            given = {scheme: id_ for scheme, id_ in identity.ids.items() if scheme != "decided"}
            yield Candidate(pk, names | identity.names, identity.mentions, given | ids)
        elif pk in staff:
            yield Candidate(pk, names, [], ids)


def _read_texts(ids: list[int]) -> Iterator[tuple[int, str]]:
    rows = Document.objects.filter(pk__in=ids).values_list("pk", "title", "abstract")
    return ((pk, f"{title} {abstract}") for pk, title, abstract in rows)


def _store(collection: Collection, doubts: list[Doubt], subjects: set[int] | None) -> None:
    """A suggestion that still holds keeps its id, which a page that is open may send back.

    A suggestion's subject is the person who would be merged away, or split.
    """
    standing = collection.suggestions.filter(dismissed=False)
    if subjects is not None:
        doubts = [doubt for doubt in doubts if (doubt.other or doubt.person) in subjects]
        standing = standing.alias(subject=Coalesce("other", "person")).filter(subject__in=subjects)
    stored = {(each.person_id, each.other_id, *each.documents): each for each in standing}
    refused: set[frozenset[object]] = set()
    for each in collection.suggestions.filter(dismissed=True):
        refused.update(_grounds(each.person_id, each.other_id, each.documents))
    new = [
        Suggestion(
            collection=collection,
            person_id=doubt.person,
            other_id=doubt.other,
            documents=list(doubt.papers),
            reason=doubt.reason,
            strength=doubt.strength,
        )
        for doubt in doubts
        if refused.isdisjoint(_grounds(doubt.person, doubt.other, list(doubt.papers)))
        and not stored.pop((doubt.person, doubt.other, *doubt.papers), None)
    ]
    for stale in in_batches([each.pk for each in stored.values()], ROWS_A_WRITE):
        Suggestion.objects.filter(pk__in=stale, dismissed=False).delete()
    for some in in_batches(new, ROWS_A_WRITE):
        Suggestion.objects.bulk_create(some)


def _grounds(person: int, other: int | None, documents: list[int]) -> list[frozenset[object]]:
    return [frozenset([person, other])] if other else [frozenset([(person, d)]) for d in documents]
