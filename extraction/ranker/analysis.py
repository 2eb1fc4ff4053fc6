"""All that later stages need of a document, compact enough to store, so it is analysed once."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from corpus.readers.record import Record
from extraction.ranker.scores import score
from extraction.ranker.shipped import FEATURES, VERSION
from extraction.text.document import ParsedDocument
from extraction.text.tokens import Span, Tokens

ANALYSIS_VERSION = f"2.{VERSION}"
FEATURED = 200
_ARRAYS = {
    "counts": "<i4",
    "scores": "<f4",
    "all_spans": "<i4",
    "feature_values": "<f2",
}


class StaleAnalysis(ValueError):
    """The bytes were written by another version. Analyse the document again."""


@dataclass(frozen=True, eq=False)
class Analysis:
    """A document's candidates as columns, best first by the shipped ranker."""

    language: str
    key_text: str
    """The key of every word, between spaces, with a bar wherever punctuation ends a phrase."""
    acronyms: dict[str, str]
    keys: list[str]
    phrases: list[str]
    counts: NDArray[np.int32]
    scores: NDArray[np.float32]
    all_spans: NDArray[np.int32]
    """Start, end, start, end: those of the first candidate, then of the second, and so on."""
    feature_values: NDArray[np.float16]

    @cached_property
    def features(self) -> NDArray[np.float32]:
        """Rows for the first `FEATURED` candidates, and a column for each of `FEATURES`."""
        return self.feature_values.reshape(len(FEATURES), -1).T.astype(np.float32)

    @cached_property
    def _bounds(self) -> NDArray[np.intp]:
        return np.concatenate(([0], np.cumsum(self.counts)))

    @property
    def first_spans(self) -> NDArray[np.int32]:
        return self.all_spans.reshape(-1, 2)[self._bounds[:-1]]

    def spans(self, candidate: int) -> list[Span]:
        own = self.all_spans.reshape(-1, 2)[self._bounds[candidate] : self._bounds[candidate + 1]]
        return [(start, end) for start, end in own.tolist()]

    def to_bytes(self) -> bytes:
        arrays = [getattr(self, name).astype(kind) for name, kind in _ARRAYS.items()]
        head = [self.language, self.acronyms, [len(array) for array in arrays]]
        lines = json.dumps(head), self.key_text, "\t".join(self.keys), "\t".join(self.phrases)
        content = b"\n".join([*map(str.encode, lines), b"".join(a.tobytes() for a in arrays)])
        return f"{ANALYSIS_VERSION}\n".encode() + zlib.compress(content, 1)

    @classmethod
    def from_bytes(cls, stored: bytes | memoryview) -> Self:
        version, _, packed = bytes(stored).partition(b"\n")
        if version != ANALYSIS_VERSION.encode():
            raise StaleAnalysis(f"This analysis is not of version {ANALYSIS_VERSION}.")
        head, key_text, *columns, numbers = zlib.decompress(packed).split(b"\n", 4)
        language, acronyms, sizes = json.loads(head)
        keys, phrases = (column.decode().split("\t") if column else [] for column in columns)
        arrays, offset = {}, 0
        for (name, kind), size in zip(_ARRAYS.items(), sizes, strict=True):
            arrays[name] = np.frombuffer(numbers, kind, size, offset)
            offset += arrays[name].nbytes
        return cls(language, key_text.decode(), acronyms, keys, phrases, **arrays)


def analyse(record: Record, language: str = "", stop_phrases: Sequence[str] = ()) -> Analysis:
    return analyse_document(ParsedDocument(record, language, stop_phrases))


def analyse_document(document: ParsedDocument) -> Analysis:
    """A text in an unsupported language has no candidates."""
    tokens, candidates, scored = document.tokens, document.candidates, score(document)
    order = np.argsort(-scored.logits, kind="stable")
    occurrences = np.argsort(np.argsort(order)[candidates.owners], kind="stable")
    spans = np.column_stack((tokens.starts[candidates.starts], tokens.ends[candidates.stops - 1]))
    return Analysis(
        document.language,
        key_text=_key_text(tokens),
        acronyms=document.acronym_keys,
        keys=[candidates.keys[i] for i in order.tolist()],
        phrases=candidates.phrases(order),
        counts=candidates.counts[order].astype(np.int32),
        scores=scored.scores[order],
        all_spans=spans[occurrences].astype(np.int32).ravel(),
        feature_values=scored.features[order[:FEATURED]].T.astype(np.float16).ravel(),
    )


def _key_text(tokens: Tokens) -> str:
    pairs = zip(tokens.word_keys, tokens.joined.tolist(), strict=True)
    return f" {' '.join([key if joined else f'| {key}' for key, joined in pairs])} | "
