"""Finding a person by a typed name, or by their place in the alphabet."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

from django.db.models import Q, QuerySet

from corpus.models import Authorship, Collection, Person
from corpus.models.people import LONGEST_NAME
from corpus.people.names.spelling import folded_words, sort_key
from corpus.people.writing import ROWS_A_WRITE

People = TypeVar("People", bound=QuerySet[Person])

MOST_WORDS = 8
INDEXED = ("search_words", "sort_name")


def people_named(people: People, typed: str) -> People:
    """Those who have, for each word typed, a word that starts so in some spelling of their name."""
    if not typed.strip():
        return people
    starts = Q()
    for word in folded_words(typed)[:MOST_WORDS]:
        starts &= Q(search_words__contains=f" {word}")
    return people.filter(starts | Q(name__icontains=typed.strip()))


def index_names(collection: Collection) -> None:
    spellings = defaultdict(list)
    authorships = Authorship.objects.filter(person__collection=collection).owned()
    for rows in (authorships, collection.staff):
        for pk, name in rows.values_list("person", "name").distinct():
            spellings[pk].append(name)
    changed = []
    for pk, name, *stored in collection.people.values_list("pk", "name", *INDEXED):
        if list((fields := name_index(name, spellings[pk])).values()) != stored:
            changed.append(Person(pk=pk, **fields))
    Person.objects.bulk_update(changed, INDEXED, ROWS_A_WRITE)


def name_index(name: str, spellings: Iterable[str]) -> dict[str, str]:
    """A person's `INDEXED` fields."""
    others = set(spellings) - {name}
    words = sorted(set(folded_words(" ".join([name, *others]))))
    return {
        "search_words": "".join(f" {word}" for word in words),
        "sort_name": sort_key(name, others)[:LONGEST_NAME],
    }
