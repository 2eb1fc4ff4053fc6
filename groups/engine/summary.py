"""All that ranking among peers needs of one document, small enough to load by the thousand."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from extraction.engine.analysis import ANALYSIS_VERSION, Analysis
from extraction.ranker.card import FEATURES
from groups.engine.packing import pack, unpack
from groups.engine.stock_phrases import is_name, is_stock, name_words
from groups.engine.tally import Tally, key_hashes
from groups.engine.traits import BORROWED, TRAITS
from groups.engine.uses import uses_of

SUMMARY_VERSION = f"{ANALYSIS_VERSION}.3"
SHORTLIST = 80
_COLUMNS = [FEATURES.index(name) for name in BORROWED]


@dataclass(frozen=True, eq=False)
class Summary:
    """The shortlist is best first. From `keys` to `traits`, each field has a row for each entry."""

    language: str
    acronyms: dict[str, str]
    keys: list[str]
    phrases: list[str]
    hashes: np.ndarray
    spans: np.ndarray
    traits: np.ndarray
    uses: Tally
    """Occurrences of every phrase, shortlisted or not."""

    def trait(self, name: str) -> np.ndarray:
        return self.traits[:, TRAITS.index(name)].astype(np.float32)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    def mention(self, key: str) -> tuple[float, tuple[int, int] | None]:
        """How much the document is about a phrase, and where it first says it."""
        if (row := self._rows.get(key)) is None:
            return 0.0, None
        return float(self.traits[row, 0]), tuple(self.spans[row].tolist())

    def by_place(self, count: int) -> tuple[list[str], list[str]]:
        """Of the best phrases, those in the title and the others."""
        places = list(zip(self.phrases[:count], self.trait("in_title"), strict=False))
        return [p for p, titled in places if titled], [p for p, titled in places if not titled]

    def to_bytes(self) -> bytes:
        header = self.language, self.acronyms, self.keys, self.phrases
        return pack(header, [self.hashes, self.spans, self.traits, *self.uses])

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "Summary":
        (language, acronyms, keys, phrases), (hashes, spans, traits, *uses) = unpack(data)
        return cls(language, acronyms, keys, phrases, hashes, spans, traits, Tally(*uses))


def summarise(analysis: Analysis, authors: Iterable[str] = ()) -> Summary:
    rows = list(islice(presentable(analysis, authors), SHORTLIST))
    keys = [analysis.keys[row] for row in rows]
    own = analysis.scores[rows], np.arange(len(rows))
    return Summary(
        analysis.language,
        {short: long for short, long in analysis.acronyms.items() if short in keys or long in keys},
        keys,
        [analysis.phrases[row] for row in rows],
        key_hashes(keys),
        analysis.first_spans[rows].astype(np.int32),
        np.column_stack((*own, analysis.features[rows][:, _COLUMNS])).astype(np.float16),
        uses_of(analysis),
    )


def presentable(analysis: Analysis, authors: Iterable[str]) -> Iterable[int]:
    names = name_words(authors, analysis.key_text, analysis.language)
    in_title = analysis.features[:, FEATURES.index("in_title")].tolist()
    for row, (key, phrase, titled) in enumerate(
        zip(analysis.keys, analysis.phrases, in_title, strict=False)
    ):
        if not is_stock(key, bool(titled)) and (titled or not is_name(key, phrase, names)):
            yield row
