"""The documents behind a batch of items: their frozen copies if they have any."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from annotation.copies import frozen_records, statistics_of
from annotation.engine.frozen_text import READ_FIELDS, record_of, text_of
from annotation.engine.gold_item import GoldItem, Paper
from annotation.gold import version_named
from annotation.peers import counted_peers
from corpus.batches import in_batches
from corpus.readers.record import Record
from evaluation.models import Lesson, Report, ReportItem
from extraction.engine.analysis import analyse
from extraction.ranker.fingerprints import was_trained_on
from extraction.runs.recipes import stop_phrases_of
from groups.engine.member import Member
from groups.engine.peers import Peers
from groups.engine.summary import Summary, summarise
from groups.methods.base import Background
from groups.methods.contrast_model import was_fitted_on
from groups.models import Kind
from groups.store.members import load_members, own_papers, summaries_of
from groups.store.peer_sets import group_peers
from groups.store.scope import Scope

Item = GoldItem | ReportItem
DOCUMENTS_A_QUERY = 500


class Texts:
    """Everything here is by member id."""

    def __init__(self, request: Report | Lesson, items: Iterable[Item]) -> None:
        self.collection, self.member_kind = request.collection, request.member_kind
        self.gold = request.gold
        self._named = {item.member_id: item.papers for item in items if item.member_id}

    @cached_property
    def papers(self) -> dict[int, list[Paper]]:
        papers = defaultdict(list)
        for member, own in self._named.items():
            papers[member] = [Paper(*paper) for paper in own or ()]
        others = [member for member, own in self._named.items() if own is None]
        pairs = [(pk, pk) for pk in others]
        if self.member_kind == Kind.PERSON:
            pairs = list(own_papers(others).order_by("document").values_list("person", "document"))
        for member, document in pairs:
            papers[member].append(Paper(document))
        return papers

    def _read(self, papers: Sequence[Paper]) -> dict[Paper, Record]:
        frozen = frozen_records(self.collection, (each.digest for each in papers if each.digest))
        found = {paper: frozen[paper.digest] for paper in papers if paper.digest in frozen}
        documents = self.collection.documents.only("collection", *READ_FIELDS)
        present = documents.in_bulk({each.document for each in papers if not each.digest})
        return found | {Paper(pk): record_of(text_of(each)) for pk, each in present.items()}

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

    def _summaries(self, papers: set[Paper]) -> dict[Paper, Summary]:
        """Only a text that its document no longer has is analysed again."""
        found = {}
        for ids in in_batches({paper.document for paper in papers}, DOCUMENTS_A_QUERY):
            stored = summaries_of(self.collection).filter(pk__in=ids)
            for pk, digest, data in stored.values_list("pk", "digest", "data"):
                for paper in papers & {Paper(pk), Paper(pk, digest)}:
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
