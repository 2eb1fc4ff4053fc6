"""All that ranking among peers needs of one document, small enough to load by the thousand.

Its shortlist leaves out names, and stock phrases: those that any course or paper might use, and
that say nothing of its subject.
"""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from common.packing import pack, unpack
from extraction.ranker.analysis import ANALYSIS_VERSION, Analysis
from extraction.ranker.shipped import FEATURES
from extraction.text.keys import phrase_key
from groups.peers.tally import Tally, key_hashes, uses_of

# The document ranker's features that help among peers.
BORROWED = (
    "in_title",
    "words_in_title",
    "whole_in_title",
    "in_lead",
    "once",
    "count_rank",
    "count_of_most",
    "count_of_most_alike",
    "tf_idf_rank",
    "earliness",
    "first_in_lead",
    "position_rank_mean",
    "near_text_rank",
    "near_title",
    "word_near_text_least",
    "whole",
    "sound",
    "opens",
    "closes",
    "right_extended",
    "left_extended",
    "plural",
    "last_gerund",
    "last_noun",
    "last_adjective",
    "first_name",
    "first_acronym",
    "last_capitalised",
    "has_acronym",
    "before_of",
    "rarity",
    "word_rarity_last",
    "lead_elsewhere",
    "gold_odds",
    "lead_gold_odds",
    "word_gold_odds_last",
    "word_gold_odds_least",
    "opens_gold",
    "closes_gold",
)
TRAITS = ("score", "rank", *BORROWED)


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
    rows = list(islice(_presentable(analysis, authors), SHORTLIST))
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


def _presentable(analysis: Analysis, authors: Iterable[str]) -> Iterable[int]:
    names = _name_words(authors, analysis.key_text, analysis.language)
    in_title = analysis.features[:, FEATURES.index("in_title")].tolist()
    for row, (key, phrase, titled) in enumerate(
        zip(analysis.keys, analysis.phrases, in_title, strict=False)
    ):
        if not is_stock(key, bool(titled)) and (titled or not _is_name(key, phrase, names)):
            yield row


STOCK_LISTS = Path(__file__).with_name("stock_phrases.toml")
INTRODUCTION = re.compile(
    r" (?:(?:professor|prof|dr|university of)(?: \|)?|(?P<before>university|school))(?= )"
)
NAME_REACH = 60


@cache
def _stock_list(name: str) -> frozenset[str]:
    entries = re.split(r"[,\n]", tomllib.loads(STOCK_LISTS.read_text("utf-8"))[name])
    return frozenset(map(phrase_key, entries)) - {""}


def is_stock(key: str, in_title: bool) -> bool:
    """A title may make a subject of what is elsewhere a stock phrase: "A Study of Peer Review"."""
    words = key.split()
    if key in _stock_list("subjects"):
        return False
    if _stock_list("anywhere").intersection([*words, *map(" ".join, pairwise(words))]):
        return True
    if (
        _stock_list("empty").issuperset(words)
        or words[0] in _stock_list("openings")
        or words[-1] in _stock_list("endings")
    ):
        return True
    return not in_title and (_stock_list("plain") | _stock_list("empty")).issuperset(words)


def _name_words(authors: Iterable[str], key_text: str, language: str) -> frozenset[str]:
    """Of the document's authors, and of the teachers and schools that its text introduces."""
    names = [phrase_key(name, language) for name in authors]
    for match in INTRODUCTION.finditer(key_text):
        if match["before"]:
            names += key_text[max(0, match.start() - NAME_REACH) : match.start()].split()[-2:]
        else:
            names += key_text[match.end() : match.end() + NAME_REACH].split()[:2]
    return frozenset(" ".join(names).split())


def _is_name(key: str, phrase: str, names: frozenset[str]) -> bool:
    """Capitals tell the author "Field" from the subject."""
    return phrase[0].isupper() and names.issuperset(key.split())
