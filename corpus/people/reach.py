"""The people whom a change can reach, so that one more paper does not weigh every name again.

Two mentions can be one person only through a chain of shared blocks, ids or stored people, and be
suggested as one only if their names are variants. Each authorship is filed under all of these.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple

from django.db.models import Exists, Min, OuterRef, Q, QuerySet

from common.batches import in_batches
from corpus.identity.mentions import COMMON_FAMILY, NameEvidence
from corpus.models import Authorship, Collection
from corpus.names import Name, parse_name, variant_blocks
from corpus.people.rows import ROWS_A_WRITE
from corpus.readers.record import Author

# Beyond these, weighing every name is as quick.
MOST_CHANGES = 2000
MOST_PEOPLE = 10_000
# "Not my paper" says nothing of a person, nor does a twin that a merge left behind.
SILENT = Q(disowned=True) | Q(confirmed=True, person__merged_into__isnull=False)


class Filing(NamedTuple):
    """The columns of an authorship by which it is found. Each is a hash."""

    family_key: int | None
    block_key: int | None
    letters_key: int | None
    orcid_key: int | None
    source_key: int | None

    @classmethod
    def of(cls, collection_id: int, author: Author) -> "Filing":
        name = parse_name(author.name)
        # Variants in other blocks differ in spaces, in order, or by an umlaut's "e".
        letters = sorted("".join([*name.given, name.family]).replace("e", "").replace(" ", ""))
        spelt = (_hash(collection_id, text) for text in (name.family, name.block, "".join(letters)))
        given = author.orcid, author.source_id
        ids = (_hash(collection_id, id_) if id_ else None for id_ in given)
        return cls(*spelt, *ids)


def _hash(collection_id: int, text: str) -> int:
    return int.from_bytes(blake2b(f"{collection_id} {text}".encode(), digest_size=7).digest())


class FiledName(NamedTuple):
    """A spelling in a paper, or in the name of someone who may have none."""

    person: int | None
    name: str
    filing: Filing


@dataclass
class Reach:
    """All the mentions in some blocks, which decide who they are among themselves."""

    collection: Collection
    changed_documents: set[int] = field(default_factory=set)
    entries: set[FiledName] = field(default_factory=set)
    inner: "Reach | None" = None
    """The part whose suggestions may change. The rest is there to be compared with."""

    @property
    def blocks(self) -> set[int]:
        return {entry.filing.block_key for entry in self.entries if entry.filing.block_key}

    @property
    def people(self) -> set[int]:
        return {entry.person for entry in self.entries if entry.person}

    @property
    def documents(self) -> set[int]:
        rows = Authorship.objects.filter(block_key__in=self.blocks)
        return self.changed_documents | set(rows.values_list("document", flat=True))

    def block_of(self, author: Author) -> int | None:
        return Filing.of(self.collection.pk, author).block_key

    def names_beside(self, names: Iterable[Name]) -> set[Name]:
        """Enough of the unchanged papers' names to tell how common and how mixed these are."""
        unchanged = Authorship.objects.exclude(SILENT).exclude(document__in=self.changed_documents)
        families = {_hash(self.collection.pk, name.family) for name in names}
        found: set[str] = set()
        for some in in_batches(families, ROWS_A_WRITE):
            blocks = unchanged.filter(family_key__in=some).values_list("family_key", "block_key")
            samples: dict[int, list[str]] = {family: [] for family in some}
            for family, _, text in blocks.annotate(sample=Min("name")):
                samples[family].append(text)
                found.add(text)
            rare = [family for family, own in samples.items() if len(own) < COMMON_FAMILY]
            found.update(unchanged.filter(family_key__in=rare).values_list("name", flat=True))
        return set(map(parse_name, found))


def reach_of(collection: Collection, changes: Sequence[Sequence[Any]]) -> Reach | None:
    """None if it is everyone.

    Each change lists pairs: "document" or "person" with an id, or "name" with one that has gone.
    An empty change stands for any.
    """
    pairs = [pair for change in changes for pair in change]
    if not changes or not all(changes) or len(pairs) > MOST_CHANGES or _is_unfiled(collection):
        return None
    documents, people, names = (
        {value for kind, value in pairs if kind == wanted}
        for wanted in ("document", "person", "name")
    )
    index, reach = _Index(collection), Reach(collection, documents)
    authors = [Author(name) for name in names]
    for listed in collection.documents.filter(pk__in=documents).values_list("authors", flat=True):
        authors += [Author(**author) for author in listed]
    entries = {FiledName(None, a.name, Filing.of(collection.pk, a)) for a in authors}
    entries |= _entries(Authorship.objects.filter(document__in=documents))
    entries |= _with_other_evidence(reach, entries)
    entries |= {FiledName(pk, "", Filing(None, None, None, None, None)) for pk in people}
    rings: list[Reach] = []
    for _ in range(3):
        entries = index.tied_to(entries | index.variants_of(entries) if rings else entries)
        if len({entry.person for entry in entries}) > MOST_PEOPLE:
            return None
        rings.append(replace(reach, entries=entries))
    return replace(rings[2], inner=rings[1])


def _is_unfiled(collection: Collection) -> bool:
    """After an upgrade or a restore."""
    unfiled = Authorship.objects.filter(block_key=None, person__collection=collection).exclude(
        SILENT
    )
    return unfiled.exists()


def _entries(rows: QuerySet[Authorship]) -> set[FiledName]:
    values = rows.values_list("person", "name", *Filing._fields).distinct()
    return {FiledName(person, name, Filing(*filing)) for person, name, *filing in values}


def _with_other_evidence(reach: Reach, changed: set[FiledName]) -> set[FiledName]:
    """A name may make its family common or its block mixed, which bears on their co-authors."""
    names = {parse_name(entry.name) for entry in changed}
    others = reach.names_beside(names)
    without, with_them = NameEvidence([], others), NameEvidence([], others | names)
    families = [
        _hash(reach.collection.pk, name.family)
        for name in names
        if without.is_common(name) != with_them.is_common(name)
        or without.is_ambiguous(name) != with_them.is_ambiguous(name)
    ]
    papers = Authorship.objects.filter(family_key__in=families).values("document")
    return _entries(Authorship.objects.filter(document__in=papers))


@dataclass
class _Index:
    collection: Collection

    @cached_property
    def own_names(self) -> list[FiledName]:
        """Of the staff, and of those without papers, whom their names alone may tie to others."""
        has_papers = Exists(Authorship.objects.owned().filter(person=OuterRef("pk")))
        staff = self.collection.staff
        people = self.collection.people.filter(~has_papers | Q(pk__in=staff.values("person")))
        rows = [*people.values_list("pk", "name", "orcid")]
        rows += staff.values_list("person", "name", "orcid")
        return [FiledName(pk, n, Filing.of(self.collection.pk, Author(n, o))) for pk, n, o in rows]

    @cached_property
    def merges(self) -> list[tuple[int, int]]:
        return list(
            self.collection.people.exclude(merged_into=None).values_list("pk", "merged_into")
        )

    def sharing(self, column: str, entries: Iterable[FiledName]) -> set[FiledName]:
        def value(entry: FiledName) -> int | None:
            return entry.person if column == "person" else getattr(entry.filing, column)

        values = set(map(value, entries)) - {None}
        if column == "person":
            values.update(pk for pair in self.merges if not values.isdisjoint(pair) for pk in pair)
        found = {entry for entry in self.own_names if value(entry) in values}
        for some in in_batches(values, ROWS_A_WRITE):
            found |= _entries(Authorship.objects.filter(**{f"{column}__in": some}))
        return found

    def tied_to(self, entries: set[FiledName]) -> set[FiledName]:
        found, new = set(entries), entries
        while new:
            ties = (
                self.sharing(column, new)
                for column in ("person", "block_key", "orcid_key", "source_key")
            )
            new = set().union(*ties) - found
            found |= new
        return found

    def variants_of(self, entries: set[FiledName]) -> set[FiledName]:
        blocks = {block for entry in entries for block in variant_blocks(parse_name(entry.name))}
        anagrams = self.sharing("letters_key", entries)
        return {e for e in anagrams if not blocks.isdisjoint(variant_blocks(parse_name(e.name)))}
