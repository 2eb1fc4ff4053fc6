"""The documents behind a batch of items."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from corpus.models import Document
from corpus.readers.record import Record
from extraction.ranker.fingerprints import was_trained_on
from groups.methods.contrast_model import was_fitted_on
from groups.models import Kind
from groups.store.members import own_papers

_READ = ("pk", "digest", "language", "title", "abstract", "body")


class Texts:
    def __init__(self, member_kind: str, member_ids: Iterable[int]) -> None:
        pairs = [(pk, pk) for pk in set(member_ids)]
        if member_kind == Kind.PERSON:
            papers = own_papers([pk for pk, _ in pairs]).order_by("document")
            pairs = list(papers.values_list("person", "document"))
        rows = Document.objects.filter(pk__in={pk for _, pk in pairs}).values_list(*_READ)
        self.digests: dict[int, str] = {}
        records = {}
        for pk, digest, language, title, abstract, body in rows:
            self.digests[pk] = digest
            records[pk] = Record(str(pk), title, abstract, body, language=language)
        self.records: dict[int, list[Record]] = defaultdict(list)
        for member, document in pairs:
            if document in records:
                self.records[member].append(records[document])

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
