"""Finding a person by a typed name."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q, QuerySet

from corpus.models import Authorship, Collection, Person
from corpus.people.names.spelling import folded_words
from corpus.people.writing import ROWS_A_WRITE

MOST_WORDS = 8


def people_named(people: QuerySet[Person], typed: str) -> QuerySet[Person]:
    """Those who have, for each word typed, a word that starts so in some spelling of their name."""
    if not typed.strip():
        return people
    starts = Q()
    for word in folded_words(typed)[:MOST_WORDS]:
        starts &= Q(search_words__contains=f" {word}")
    return people.filter(starts | Q(name__icontains=typed.strip()))


def index_names(collection: Collection) -> None:
    names = defaultdict(list)
    authorships = Authorship.objects.filter(person__collection=collection).owned()
    for pk, name in authorships.values_list("person", "name").distinct():
        names[pk].append(name)
    changed = []
    for pk, name, stored in collection.people.values_list("pk", "name", "search_words"):
        if (joined := as_search_words([name, *names[pk]])) != stored:
            changed.append(Person(pk=pk, search_words=joined))
    Person.objects.bulk_update(changed, ["search_words"], ROWS_A_WRITE)


def as_search_words(names: Iterable[str]) -> str:
    return "".join(f" {word}" for word in sorted(set(folded_words(" ".join(set(names))))))
