"""Finding a person by a typed name, by a likeness to another, or by their place in the alphabet."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeVar

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from common.batches import in_batches
from common.search import containing
from corpus.identity.register import Bearer, Register, name_keys
from corpus.models import Authorship, Collection, Person
from corpus.models.people import LONGEST_NAME
from corpus.names import folded_words, sort_key, without_address
from corpus.people.rows import ROWS_A_WRITE

People = TypeVar("People", bound=QuerySet[Person])

MOST_WORDS = 8
INDEXED = ("name", "search_words", "sort_name", "name_keys")
UNNAMED = "Unnamed author"


def people_named(people: People, typed: str, typing: bool = True) -> People:
    """Those who have each typed word in some spelling of their name.

    While someone is `typing`, the start of a word will do.
    """
    if typing and not typed.strip():
        return people
    found = Q()
    for word in folded_words(typed)[:MOST_WORDS]:
        whole = Q(search_words__contains=f" {word} ") | Q(search_words__endswith=f" {word}")
        found &= Q(search_words__contains=f" {word}") if typing else whole
    if typing:
        found |= containing(typed, "name")
    return people.filter(found) if found else people.none()


def index_names(collection: Collection, only: set[int] | None = None) -> None:
    spellings = defaultdict(list)
    people = collection.people.all() if only is None else Person.objects.filter(pk__in=only)
    authorships = Authorship.objects.filter(person__in=people).owned()
    for rows in (authorships, collection.staff.filter(person__in=people)):
        for pk, name in rows.values_list("person", "name").distinct():
            spellings[pk].append(name)
    changed = []
    for pk, *stored in people.values_list("pk", *INDEXED):
        if list((fields := name_index(stored[0], spellings[pk])).values()) != stored:
            changed.append(Person(pk=pk, **fields))
    for some in in_batches(changed, ROWS_A_WRITE):
        Person.objects.bulk_update(some, INDEXED)


def name_index(name: str, spellings: Iterable[str]) -> dict[str, str]:
    """A person's `INDEXED` fields."""
    name = without_address(name) or UNNAMED
    others = set(map(without_address, spellings)) - {name}
    words = sorted(set(folded_words(" ".join([name, *others]))))
    return {
        "name": name,
        "search_words": "".join(f" {word}" for word in words),
        "sort_name": sort_key(name, others)[:LONGEST_NAME],
        "name_keys": " ".join(sorted(name_keys([name, *others]))),
    }


@dataclass
class StoredPeople(Register):
    collection: Collection

    def filed_under(self, is_wanted: Callable[[str], bool]) -> Iterable[Bearer]:
        """After a merge or an upgrade, keys are out of date until a job has run."""
        rows = self.collection.people.values_list("pk", "merged_into", "name_keys", "orcid")
        is_wanted = cache(is_wanted)
        return self.bearers(
            keeper or pk
            for pk, keeper, keys, orcid in rows.iterator(10_000)
            if not keys or any(map(is_wanted, keys.split())) or (orcid and is_wanted(orcid))
        )

    def authors_of(self, papers: set[int]) -> Iterable[Bearer]:
        owned = Authorship.objects.owned().values_list("person", flat=True)
        batches = in_batches(papers, ROWS_A_WRITE)
        return self.bearers(pk for some in batches for pk in owned.filter(document__in=some))

    def bearers(self, ids: Iterable[int]) -> list[Bearer]:
        found = {}
        for some in in_batches(sorted(set(ids)), ROWS_A_WRITE):
            people = Person.objects.filter(pk__in=some)
            public = set(people.public().values_list("pk", flat=True))
            for pk, name, orcid in people.values_list("pk", "name", "orcid"):
                apart = self.told_apart.get(pk, set())
                found[pk] = Bearer(pk, name, orcid, apart_from=apart, is_public=pk in public)
            owned = Authorship.objects.owned().filter(person__in=some)
            for pk, name, paper in owned.values_list("person", "name", "document"):
                if pk in found:
                    found[pk].spellings.add(name)
                    found[pk].papers.add(paper)
        return list(found.values())

    @cached_property
    def told_apart(self) -> dict[int, set[int]]:
        """What a manager said of a person holds for whoever they have been merged into."""
        dismissed = self.collection.suggestions.filter(dismissed=True).exclude(other=None)
        sides = (Coalesce(f"{side}__merged_into", side) for side in ("person", "other"))
        apart = defaultdict(set)
        for one, other in dismissed.values_list(*sides):
            apart[one].add(other)
            apart[other].add(one)
        return apart
