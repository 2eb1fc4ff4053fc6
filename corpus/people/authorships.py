"""The documents' author lists, set beside the stored authorships, and each given to a person.

People keep their rows, for work and links hang on them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from django.db import transaction

from common.batches import in_batches
from corpus.identity.mentions import Mention, mentions_in
from corpus.identity.resolver import Identity, best_spelling
from corpus.models import Authorship, Collection, Document, Person
from corpus.models.people import LONGEST_NAME
from corpus.names import Name, likeness, natural_order, parse_name, spelling_key
from corpus.people.lookup import name_index
from corpus.people.reach import Filing, Reach
from corpus.people.rows import ROWS_A_WRITE, absorb
from corpus.readers.record import Author


class StoredAuthorship(NamedTuple):
    id: int
    document: int
    person: int
    position: int
    name: str
    disowned: bool
    confirmed: bool
    filing: Filing


@dataclass
class Ledger:
    merged_into: Mapping[int, int]
    staff_orcids: Mapping[int, str]
    reach: Reach | None
    mentions: list[Mention] = field(default_factory=list)
    """Those that take part in deciding who is who: "not my paper" says nothing of a person."""
    rows: dict[Mention, StoredAuthorship] = field(default_factory=dict)
    filings: dict[Mention, Filing] = field(default_factory=dict)
    gone: list[int] = field(default_factory=list)

    @classmethod
    def read(cls, collection: Collection, reach: Reach | None = None) -> "Ledger":
        merged = collection.people.exclude(merged_into=None)
        orcids = collection.staff.exclude(orcid="").values_list("person", "orcid")
        ledger = cls(dict(merged.values_list("pk", "merged_into")), dict(orcids), reach)
        documents = collection.documents.all()
        if reach:
            documents = Document.objects.filter(pk__in=reach.documents)
        stored = defaultdict(list)
        authorships = Authorship.objects.filter(document__in=documents).order_by("position", "pk")
        columns = StoredAuthorship._fields[:-1]
        for row in authorships.values_list(*columns, *Filing._fields).iterator():
            filing = Filing(*row[len(columns) :])
            stored[row[1]].append(StoredAuthorship._make([*row[: len(columns)], filing]))
        blocks = reach.blocks if reach else set()
        for pk, authors in documents.order_by("pk").values_list("pk", "authors").iterator():
            mentions = mentions_in(pk, (Author(**author) for author in authors))
            ledger.filings |= {m: Filing.of(collection.pk, m.author) for m in mentions}
            ledger._add(mentions, stored.pop(pk, []))
        if reach:
            ledger.mentions = [m for m in ledger.mentions if ledger.filings[m].block_key in blocks]
        ledger._share_out_ids(dict(collection.people.exclude(orcid="").values_list("pk", "orcid")))
        return ledger

    @property
    def names_beside(self) -> set[Name]:
        """What the rest of the collection adds to the evidence about these names and co-authors."""
        if not self.reach:
            return set()
        coauthors = {name for mention in self.mentions for name in mention.paper.names}
        return self.reach.names_beside(coauthors | {mention.name for mention in self.mentions})

    def _share_out_ids(self, orcids: Mapping[int, str]) -> None:
        """An id names one person. After a split it goes with the papers that bear it.

        If both halves do, it stays with the person who had it.
        """
        bearers = defaultdict(set)
        for mention in self.mentions:
            for id_ in (mention.author.orcid, mention.author.source_id):
                if id_ and mention.decided:
                    bearers[id_].add(self.rows[mention].person)
        keepers = {
            id_: min((orcids.get(pk) != id_, pk) for pk in own)[1] for id_, own in bearers.items()
        }
        for mention in self.mentions if keepers else ():
            person, author = self.person_of(mention), mention.author
            if keepers.get(mention.presumed_orcid, person) != person:
                mention.presumed_orcid = ""
            for name in ("orcid", "source_id") if mention.decided else ():
                if keepers.get(getattr(author, name), person) != person:
                    mention.author = replace(mention.author, **{name: ""})

    def person_of(self, mention: Mention) -> int | None:
        row = self.rows.get(mention)
        return self.merged_into.get(row.person, row.person) if row else None

    def _add(self, mentions: list[Mention], rows: list[StoredAuthorship]) -> None:
        paired = dict(_pair(mentions, rows))
        self.rows |= paired
        kept = set(paired.values())
        self.gone += [row.id for row in rows if row not in kept and not row.disowned]
        for mention in mentions:
            row = paired.get(mention)
            if row and (row.disowned or (row.confirmed and row.person in self.merged_into)):
                continue
            if row:
                mention.decided = row.person if row.confirmed else None
                mention.presumed_orcid = self.staff_orcids.get(row.person, "")
            self.mentions.append(mention)

    def write(self, people: Mapping[Mention, int]) -> None:
        for gone in in_batches(self.gone, ROWS_A_WRITE):
            Authorship.objects.owned().filter(pk__in=gone).delete()
        changed = defaultdict(list)
        for mention in self.mentions:
            row = self.rows.get(mention)
            name = mention.author.name[:LONGEST_NAME]
            now = people[mention], mention.position, name, self.filings[mention]
            if not row or (row.person, row.position, row.name, row.filing) != now:
                changed[mention.paper.id].append((row.id if row else None, *now))
        for some in in_batches(changed.items(), ROWS_A_WRITE):
            _store(dict(some))


def _pair(
    mentions: Sequence[Mention], rows: Sequence[StoredAuthorship]
) -> Iterator[tuple[Mention, StoredAuthorship]]:
    """A re-import may reorder the authors, or spell one out."""
    by_key = defaultdict(list)
    for row in rows:
        by_key[parse_name(row.name).key].append(row)
    respelt = []
    for mention in mentions:
        if same := by_key[mention.name.key]:
            yield mention, same.pop(0)
        else:
            respelt.append(mention)
    left = [row for same in by_key.values() for row in same]
    for mention in respelt:
        if alike := next((r for r in left if likeness(parse_name(r.name), mention.name)), None):
            left.remove(alike)
            yield mention, alike


@transaction.atomic
def _store(changes: Mapping[int, list[tuple[int | None, int, int, str, Filing]]]) -> None:
    """Documents may have gone, and people may have decided things, since the ledger was read."""
    present = Document.objects.select_for_update(no_key=True).filter(pk__in=changes)
    rows = [
        Authorship(
            pk=pk,
            document_id=document,
            person_id=person,
            position=position,
            name=name,
            **filing._asdict(),
        )
        for document in present.order_by("pk").values_list("pk", flat=True)
        for pk, person, position, name, filing in changes[document]
    ]
    stored = Authorship.objects.select_for_update().filter(pk__in=[r.pk for r in rows if r.pk])
    decided = set(stored.filter(Authorship.human_work).values_list("pk", flat=True))
    Authorship.objects.bulk_update(
        [r for r in rows if r.pk in decided], ["position", "name", *Filing._fields]
    )
    # Written afresh, since two authors of a paper may swap people.
    stored.exclude(Authorship.human_work).delete()
    Authorship.objects.bulk_create([r for r in rows if r.pk not in decided], ignore_conflicts=True)


def assign(
    collection: Collection, identities: Sequence[Identity], ledger: Ledger
) -> dict[Identity, Person]:
    current = collection.people.current()
    if ledger.reach:
        current = Person.objects.current().filter(pk__in=ledger.reach.people)
    free = {person.pk: person for person in current.order_by("pk")}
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
