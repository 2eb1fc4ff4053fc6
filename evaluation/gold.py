"""The gold that reports and lessons can use, and the documents behind its items."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from annotation.gold import (
    Gold,
    frozen_records,
    gold_of,
    gold_sources,
    statistics_of,
    version_named,
)
from annotation.items import counted_peers
from annotation.labels.gold import READ_FIELDS, GoldItem, MemberPaper, PeerList, record_of, text_of
from annotation.models import GoldEntry, ItemKind
from common.batches import in_batches
from common.errors import InputError
from corpus.models import Collection
from corpus.pipeline import with_needs
from corpus.readers.record import Record
from evaluation.metrics.matching import GoldPhrases
from evaluation.models import Lesson, Report, ReportItem
from extraction.ranker.analysis import analyse
from extraction.ranker.shipped import was_trained_on
from extraction.recipes import stop_phrases_of
from extraction.results import OTHER_RUNS
from extraction.text.keys import phrase_key
from groups.knowledge import GROUPS, HIERARCHY
from groups.members import Scope, load_members, own_papers, stream_members, summaries_of
from groups.methods.base import RARE_SHARE, Background
from groups.methods.contrast_model import was_fitted_on
from groups.models import Group, Kind
from groups.peer_sets import group_peers
from groups.peers.counts import Peers
from groups.peers.member import Member
from groups.peers.summary import Summary, summarise

DERIVED = "groups"

Item = GoldItem | ReportItem
DOCUMENTS_A_QUERY = 500


def _derived_items(scope: Scope, group: Group) -> Iterator[GoldItem]:
    """A member's supplied keyphrases that its own text uses, and few of its peers' texts do."""
    ids = list(scope.ids(group))
    labels, peers = scope.labels(scope.ids(group)), group_peers(scope, group).peers
    peer_list = PeerList(group.pk, group.name, scope.kind, tuple(ids))
    supplied = _supplied(scope, group)
    for member in stream_members(scope, [pk for pk in ids if pk in supplied]):
        if not member.has_text or not peers.count_without(member):
            continue
        pk = int(member.id)
        phrases = {phrase_key(phrase, member.language): phrase for phrase in supplied[pk]}
        keys = list(filter(None, phrases))
        using, count = peers.using(keys, without=member)
        telling = (member.occurrences(keys) > 0) & (using <= RARE_SHARE * count)
        if telling.any():
            yield GoldItem(
                label=labels[pk],
                keyphrases=[
                    [phrases[key]] for key, kept in zip(keys, telling, strict=True) if kept
                ],
                texts={},
                language=member.language,
                document_id=None if scope.of_people else pk,
                person_id=pk if scope.of_people else None,
                peers=peer_list,
            )


def _supplied(scope: Scope, group: Group) -> dict[int, list[str]]:
    if scope.of_people:
        rows = own_papers(scope.ids(group)).values_list("person", "document__keyphrases")
    else:
        rows = scope.members(group).values_list("pk", "keyphrases")
    found: dict[int, list[str]] = defaultdict(list)
    for pk, phrases in rows.order_by("pk"):
        if phrases:
            found[pk] += phrases
    return found


@dataclass(frozen=True)
class GoldSource:
    choice: str
    label: str
    member_kind: str = ""
    """Empty for documents on their own."""


def sources_in(collection: Collection) -> dict[str, GoldSource]:
    """The first is the one to use by default."""
    versions = collection.gold_versions.values_list("pk", "entries__peers__kind")
    campaigns = collection.campaigns.values_list("pk", "items__peers__kind")
    kinds = {
        f"{name}:{pk}": kind
        for name, rows in (("version", versions), ("campaign", campaigns))
        for pk, kind in rows.filter(kind=ItemKind.MEMBER).order_by().distinct()
        if kind
    }
    listed = gold_sources(collection, drafts=True)
    # A few reviews say less than a whole collection's supplied keyphrases.
    listed.sort(key=lambda each: (not each[0].startswith("version"), each[0] != "supplied"))
    sources = [GoldSource(choice, label, kinds.get(choice, "")) for choice, label in listed]
    if "supplied" in dict(listed):
        for kind in collection.groups.order_by("kind").values_list("kind", flat=True).distinct():
            label = f"Supplied keyphrases that set {Kind(kind).label.lower()} apart in their groups"
            sources.append(GoldSource(f"{DERIVED}:{kind}", label, kind))
    return {source.choice: source for source in sources}


def source_in(collection: Collection, choice: str = "", split: str = "") -> GoldSource:
    if not (sources := sources_in(collection)):
        raise InputError("There is nothing to evaluate: no document here has gold keyphrases yet.")
    if choice and choice not in sources:
        raise InputError("This collection has no such gold.")
    if split and split not in splits_in(collection):
        raise InputError("No document is in that split.")
    return sources[choice] if choice else next(iter(sources.values()))


def splits_in(collection: Collection) -> list[str]:
    holders = collection.documents.all(), GoldEntry.objects.filter(version__collection=collection)
    named = (rows.exclude(split="").order_by().values_list("split", flat=True) for rows in holders)
    return sorted({split for splits in named for split in splits.distinct()})


def read_gold(collection: Collection, choice: str, split: str = "") -> Gold:
    """All of it, whoever is blinded, so this is for workers alone."""
    name, _, kind = choice.partition(":")
    if name == DERIVED:
        scope = Scope(collection, kind)
        items = [item for group in scope.groups() for item in _derived_items(scope, group)]
        gold = Gold(choice, "", ItemKind.MEMBER, items)
    else:
        gold = gold_of(collection, choice)
    if not split:
        return gold
    if any(item.split for item in gold.items):
        return replace(gold, items=[item for item in gold.items if item.split == split])
    # Gold may be frozen first, and its documents split later.
    wanted = set(collection.documents.filter(split=split).values_list("pk", flat=True))
    return replace(gold, items=[item for item in gold.items if item.document_id in wanted])


def languages_in(collection: Collection) -> dict[int, str]:
    """Of the documents that are not in English."""
    analysed = collection.documents.filter(analysis__isnull=False).exclude(analysis__language="en")
    return dict(analysed.values_list("pk", "analysis__language"))


def as_gold(item: GoldItem, languages: dict[int, str]) -> GoldPhrases:
    language = item.language or languages.get(item.document_id or 0, "en")
    return GoldPhrases(item.keyphrases, item.stems, language)


def awaited_jobs(member_kind: str) -> list[str]:
    """Until these have ended, a document that a method has not reached would score zero."""
    return with_needs(OTHER_RUNS, *([GROUPS, HIERARCHY] if member_kind else []))


class Texts:
    """Everything here is by member id."""

    def __init__(self, request: Report | Lesson, items: Iterable[Item]) -> None:
        self.collection, self.member_kind = request.collection, request.member_kind
        self.gold = request.gold
        self._named = {item.member_id: item.papers for item in items if item.member_id}

    @cached_property
    def papers(self) -> dict[int, list[MemberPaper]]:
        papers = defaultdict(list)
        for member, own in self._named.items():
            papers[member] = [MemberPaper(*paper) for paper in own or ()]
        others = [member for member, own in self._named.items() if own is None]
        pairs = [(pk, pk) for pk in others]
        if self.member_kind == Kind.PERSON:
            pairs = list(own_papers(others).order_by("document").values_list("person", "document"))
        for member, document in pairs:
            papers[member].append(MemberPaper(document))
        return papers

    def _read(self, papers: Sequence[MemberPaper]) -> dict[MemberPaper, Record]:
        frozen = frozen_records(self.collection, (each.digest for each in papers if each.digest))
        found = {paper: frozen[paper.digest] for paper in papers if paper.digest in frozen}
        documents = self.collection.documents.only("collection", *READ_FIELDS)
        present = documents.in_bulk({each.document for each in papers if not each.digest})
        return found | {MemberPaper(pk): record_of(text_of(each)) for pk, each in present.items()}

    @cached_property
    def records(self) -> dict[int, list[Record]]:
        found = self._read([paper for own in self.papers.values() for paper in own])
        records = defaultdict(list)
        for member, own in self.papers.items():
            records[member] = [replace(found[p], id=str(p.document)) for p in own if p in found]
        return records

    def is_gone(self, item: Item) -> bool:
        if self.member_kind and not (item.peers_id or item.group_id):
            return True
        return not item.member_id or (item.papers is not None and not self.records[item.member_id])

    @cached_property
    def known_to_ranker(self) -> set[int]:
        """The members with a document that the shipped ranker learned from."""
        return self._having(was_trained_on)

    @cached_property
    def known_to_contrast(self) -> set[int]:
        return self.known_to_ranker | self._having(was_fitted_on)

    def _having(self, is_known: Callable[[Record], bool]) -> set[int]:
        return {pk for pk, records in self.records.items() if any(map(is_known, records))}

    def whole(self, member_id: int) -> Record:
        """All of a member's documents as one."""
        first, *others = self.records[member_id] or [Record()]
        body = "\n\n".join([first.body, *(record.text for record in others)])
        return Record(first.id, first.title, first.abstract, body, language=first.language)

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.collection, self.member_kind)

    @cached_property
    def background(self) -> Background:
        background = self.scope.knowledge.background
        version = version_named(self.collection, self.gold)
        return replace(background, statistics=statistics_of(version)) if version else background

    @cached_property
    def members(self) -> dict[int, Member]:
        members = load_members(self.scope, (pk for pk, own in self._named.items() if own is None))
        named = {pk: own for pk, own in self.papers.items() if pk not in members}
        summaries = self._summaries({paper for own in named.values() for paper in own})
        for pk, own in named.items():
            # By place, since ties follow the order of names, and an archive renumbers documents.
            placed = ((f"{n:09}", paper) for n, paper in enumerate(own) if paper in summaries)
            members[pk] = Member(pk, {name: summaries[paper] for name, paper in placed})
        return members

    def _summaries(self, papers: set[MemberPaper]) -> dict[MemberPaper, Summary]:
        """Only a text that its document no longer has is analysed again."""
        found = {}
        for ids in in_batches({paper.document for paper in papers}, DOCUMENTS_A_QUERY):
            stored = summaries_of(self.collection).filter(pk__in=ids)
            for pk, digest, data in stored.values_list("pk", "digest", "data"):
                for paper in papers & {MemberPaper(pk), MemberPaper(pk, digest)}:
                    found[paper] = Summary.from_bytes(data)
        stop_phrases = stop_phrases_of(self.collection)
        for paper, record in self._read(list(papers - found.keys())).items():
            authors = [author.name for author in record.authors]
            found[paper] = summarise(analyse(record, stop_phrases=stop_phrases), authors)
        return found

    def peers_of(self, item: Item) -> Peers:
        """A campaign's gold is among the peers that its annotators saw."""
        if item.peers_id:
            return counted_peers(self.collection, item.peers_id)
        return group_peers(self.scope, self.scope.group(item.group_id)).peers
