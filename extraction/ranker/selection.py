"""From scores to a list: no phrase twice, in any guise."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from extraction.text.document import ParsedDocument
from extraction.text.languages import stop_words
from extraction.text.stemmers import root
from extraction.text.tokens import Flags, Shape

# Of two phrases, one inside the other, only the better is kept if the shorter has less than this
# share of its occurrences to itself.
INDEPENDENT = 0.25
# A word that ends its noun phrase more seldom than this is a modifier: "neural", "black-box".
SELDOM = 0.2
# Several words that only occur inside longer phrases are listed if they are at least this likely.
LIKELY_PIECE = 0.1
FEWEST, MOST = 3, 30
# The share of an indexer's keyphrases that are among the candidates at all.
FINDABLE = 0.75


@lru_cache(maxsize=2**14)
def _gist(key: str, language: str) -> str:
    """The same for "data set" and "dataset", or for "service quality" and "quality of service"."""
    words = key.split(" ")
    content = [word for word in words if word not in stop_words(language)]
    # Without its stop word, "vitamin A" or "e-mail" would be taken for another phrase.
    return " ".join(sorted(root(word, language) for word in (content if content[1:] else words)))


def distinct(
    keys: Iterable[str], acronyms: Mapping[str, str], language: str = "en"
) -> Iterator[int]:
    """The places of the keys that repeat no earlier one. `acronyms` maps short keys to long."""
    seen: set[str] = set()
    for place, key in enumerate(keys):
        spelt_out = " ".join(acronyms.get(word, word) for word in acronyms.get(key, key).split(" "))
        guises = {_gist(spelt_out, language), spelt_out.replace(" ", "")}
        if seen.isdisjoint(guises):
            yield place
        seen |= guises


def select(document: ParsedDocument, scores: NDArray) -> Iterator[int]:
    """Candidates, best first, without variants and fragments of better ones."""
    candidates = document.candidates
    ranked = np.argsort(-scores, kind="stable")
    order = ranked[~_is_fragment(document, scores)[ranked]].tolist() or ranked[:1].tolist()
    overlaps = _Overlaps(document)
    for place in distinct(map(candidates.key, order), document.acronym_keys, document.language):
        if overlaps.admit(order[place]):
            yield order[place]


def _is_fragment(document: ParsedDocument, chances: NDArray) -> Flags:
    """Bare modifiers, and pieces of longer phrases. A name or an acronym can always stand alone."""
    candidates = document.candidates
    lasts, counts = candidates.stops - 1, candidates.counts
    named = 2 * candidates.count(document.tokens.shapes[lasts] >= Shape.UPPER) > counts
    ends_in_noun = 2 * candidates.count(document.roles.likely_noun[lasts]) > counts
    single = candidates.lengths == 1
    modifier = candidates.count(candidates.closes & candidates.sound) < SELDOM * counts
    piece = (candidates.whole_counts == 0) & (single | (chances < LIKELY_PIECE))
    # Without a tagger, a noun beside a verb looks like a piece. Repetition says that it is none.
    trusted = (document.language == "en") | (counts == 1) | single & ~ends_in_noun
    return trusted & ~named & (modifier & (single | ~ends_in_noun) | piece)


class _Overlaps:
    """Remembers which of the chosen phrases cover each token."""

    def __init__(self, document: ParsedDocument) -> None:
        self.candidates = document.candidates
        self.chosen_at: dict[int, list[int]] = {}

    def admit(self, candidate: int) -> bool:
        candidates = self.candidates
        own = slice(candidates.bounds[candidate], candidates.bounds[candidate + 1])
        ranges = list(map(range, candidates.starts[own].tolist(), candidates.stops[own].tolist()))
        shared: dict[int, int] = {}
        for tokens in ranges:
            for other in {other for token in tokens for other in self.chosen_at.get(token, ())}:
                shared[other] = shared.get(other, 0) + 1
        for other, together in shared.items():
            if together > (1 - INDEPENDENT) * max(len(ranges), candidates.counts[other]):
                return False
        for tokens in ranges:
            for token in tokens:
                self.chosen_at.setdefault(token, []).append(candidate)
        return True


def best_length(chances: NDArray, all_chances: NDArray) -> int:
    """How many of the best phrases give the highest expected F1."""
    lengths = np.arange(1, len(chances) + 1)
    expected = np.cumsum(chances) / (lengths + all_chances.sum() / FINDABLE)
    return max(FEWEST, int(expected.argmax()) + 1) if len(chances) else 0
