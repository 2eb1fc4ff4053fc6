"""Leaving out a named person and their co-authors, as a choice of reviewers must."""

from dataclasses import dataclass, field

from django.db.models import QuerySet

from corpus.errors import InputError
from corpus.models import Authorship, Person
from corpus.people.finding import people_named
from corpus.people.names.spelling import parse_name
from corpus.people.names.variants import likeness
from corpus.readers.authors import as_authors
from groups.store.scope import Scope

MOST_NAMES = 30


@dataclass(frozen=True)
class Conflicts:
    named: list[str] = field(default_factory=list)
    ids: list[int] = field(default_factory=list)


def conflicts_of(scope: Scope, typed: str) -> Conflicts:
    """An applicant is often not on the staff, so members may name any author."""
    if not (names := [author.name for author in as_authors(typed)]):
        return Conflicts()
    if len(names) > MOST_NAMES:
        raise InputError(f"At most {MOST_NAMES} people can be left out.")
    people = scope.members() if scope.public else scope.collection.people.current()
    named = {pk: name for each in names for pk, name in _bearers(people, each).items()}
    papers = Authorship.objects.owned().filter(person__in=named).values("document")
    circle = Authorship.objects.owned().filter(document__in=papers).values_list("person", flat=True)
    return Conflicts(sorted(set(named.values())), sorted({*named, *circle}))


def _bearers(people: QuerySet[Person], typed: str) -> dict[int, str]:
    """All who may be meant, since it is worse to miss a conflict than to leave out one too many."""
    name = parse_name(typed)
    # The end of a family name is the same in "Le Cun" and in "LeCun".
    near = people.filter(search_words__contains=name.family[-3:])
    spellings = near.values_list("pk", "name", "authorships__name").distinct()
    found = {
        pk: shown
        for pk, shown, signed in spellings
        if any(likeness(name, parse_name(each)) for each in (shown, signed or shown))
    }
    found = found or dict(people_named(people, typed).values_list("pk", "name")[:2])
    if not found or (len(found) > 1 and not name.given):
        problem = "More than one author is" if found else "No author here is"
        raise InputError(f"{problem} called “{typed}”. Correct the name, or clear it.")
    return found
