"""Giving each identity a person's row. People keep their rows, for work and links hang on them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from corpus.batches import in_batches
from corpus.models import Collection, Person
from corpus.models.people import LONGEST_NAME
from corpus.people.authorships import Ledger
from corpus.people.finding import name_index
from corpus.people.names.identity import Identity, best_spelling
from corpus.people.names.spelling import natural_order, spelling_key
from corpus.people.relations import absorb
from corpus.people.writing import ROWS_A_WRITE


def assign(
    collection: Collection, identities: Sequence[Identity], ledger: Ledger
) -> dict[Identity, Person]:
    free = {person.pk: person for person in collection.people.current().order_by("pk")}
    opted_out = {pk for pk, person in free.items() if person.opted_out}
    claims = _claims(identities, ledger, free)
    people: dict[Identity, Person] = {}
    for identity, pk in claims:
        if identity not in people and pk in free:
            people[identity] = free.pop(pk)
    for identity, pk in claims:
        # New evidence has shown two people to be one.
        if free.pop(pk, None):
            absorb(people[identity].pk, pk)
    people |= _without_papers([i for i in identities if i not in people], free.values())
    _rename(collection, people)
    # Whoever opted out stays out, whichever row their papers end up under.
    private = {identity for identity, pk in claims if pk in opted_out}
    new = {
        identity: _new_person(collection, identity, opted_out=identity in private)
        for identity in identities
        if identity not in people
    }
    for some in in_batches(new.values(), ROWS_A_WRITE):
        Person.objects.bulk_create(some)
    return people | new


def _new_person(collection: Collection, identity: Identity, opted_out: bool) -> Person:
    name = best_spelling(identity.mentions)[:LONGEST_NAME]
    return Person(
        collection=collection,
        orcid=_orcid(identity),
        listed=False,
        opted_out=opted_out,
        **name_index(name, (mention.author.name for mention in identity.mentions)),
    )


def _orcid(identity: Identity) -> str:
    return str(identity.ids.get("orcid", ""))[:19]


def _claims(
    identities: Sequence[Identity], ledger: Ledger, people: Mapping[int, Person]
) -> list[tuple[Identity, int]]:
    """Each identity with each person who had some of its papers, the best claim first."""
    papers = Counter(
        (identity, pk)
        for identity in identities
        for mention in identity.mentions
        if (pk := ledger.person_of(mention)) is not None and pk in people
    )

    def strength(claim: tuple[Identity, int]) -> tuple[bool, bool, int, int]:
        identity, pk = claim
        same_orcid = identity.ids.get("orcid") == people[pk].orcid
        return identity.ids.get("decided") == pk, same_orcid, papers[claim], -pk

    return sorted(papers, key=strength, reverse=True)


def _without_papers(
    identities: Sequence[Identity], vacant: Iterable[Person]
) -> dict[Identity, Person]:
    """Papers that were deleted and imported again find their author, corrections and all."""
    waiting = {key: p for p in vacant for key in (p.orcid, spelling_key(p.name)) if key}
    found: dict[Person, Identity] = {}
    for identity in identities if waiting else ():
        orcid = _orcid(identity)
        for key in (orcid, *sorted(name.key for name in identity.names if not name.is_initials)):
            person = waiting.get(key)
            if person and person not in found and len({orcid, person.orcid} - {""}) < 2:
                found[person] = identity
                break
    return {identity: person for person, identity in found.items()}


def _rename(collection: Collection, people: Mapping[Identity, Person]) -> None:
    """The staff table's spelling stays, and so does the one that a manager merged into."""
    staff = set(collection.staff.values_list("person", flat=True))
    claimed = set(map(_orcid, people))
    changed = []
    for identity, person in people.items():
        name, orcid = best_spelling(identity.mentions)[:LONGEST_NAME], _orcid(identity)
        is_chosen = "decided" in identity.ids and any(
            natural_order(m.author.name) == person.name and not m.name.is_initials
            for m in identity.mentions
        )
        if person.pk in staff:
            name, orcid = person.name, orcid or ("" if person.orcid in claimed else person.orcid)
        elif is_chosen:
            name = person.name
        if (name, orcid) != (person.name, person.orcid):
            person.name, person.orcid = name, orcid
            changed.append(person)
    Person.objects.bulk_update(changed, ["name", "orcid"], ROWS_A_WRITE)
