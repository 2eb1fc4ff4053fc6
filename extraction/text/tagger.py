"""The class of each word in its context.

English has a small network that reads a window of five words. It is distilled from spaCy's tagger
and parser, and runs over a whole text as two matrix products.
"""

from functools import cache, lru_cache
from itertools import repeat
from struct import pack

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from extraction.text.gaps import Gap
from extraction.text.languages import DATA
from extraction.text.lexicon import english_tags
from extraction.text.plurals import singular
from extraction.text.tokens import Tokens
from extraction.text.vocabulary import REMEMBERED_WORDS
from extraction.text.word_classes import CLASSES, classes_by_rule

TAGGER_FILE = DATA / "tagger.npz"
REACH = 2
TOKENS_AT_ONCE = 2048


def clues(folded: str) -> tuple[str, str, str, str]:
    """What the tagger knows of a word. A compound takes after its last part."""
    head, _, word = folded.rpartition("-")
    tags = english_tags()
    stem = singular(word)
    # The lexicon has one tag a word, but "hunted" shows that the noun "hunt" is a verb too.
    past = tags.get(f"{stem.removesuffix('e')}ed") or tags.get(f"{stem}{stem[-1:]}ed")
    entry = f"{tags.get(word)}/{tags.get(stem) if stem != word else ''}/{past}"
    return word, f"-{word[-3:]}", f"{'+' if head else '='}{word[-2:]}", entry


def setting_rows(tokens: Tokens) -> NDArray[np.intp]:
    """One number for a token's shape and the gap before it."""
    return tokens.shapes.astype(np.intp) * len(Gap) + tokens.gaps


class Tagger:
    def __init__(self) -> None:
        with np.load(TAGGER_FILE) as file:
            known = file["clues"].tobytes().decode().split("\n")
            self.weights = {n: file[n].astype(np.float32) for n in file.files if n != "clues"}
        self._row_of = {clue: row for row, clue in enumerate(known)}
        self._rows = lru_cache(maxsize=REMEMBERED_WORDS)(self._pack_rows)

    def _pack_rows(self, folded: str) -> bytes:
        return pack("4H", *map(self._row_of.get, clues(folded), repeat(0)))

    def probabilities(self, tokens: Tokens) -> NDArray[np.float32]:
        weights, count = self.weights, len(tokens)
        rows = np.frombuffer(b"".join(map(self._rows, tokens.folded)), np.uint16).reshape(-1, 4)
        words = weights["clue_vectors"].take(rows.T, axis=0).sum(axis=0)
        padded = np.zeros((count + 2 * REACH + 1, words.shape[1]), np.float32)
        inner = words.take(tokens.ids, axis=0, out=padded[REACH : REACH + count], mode="clip")
        inner += weights["setting_vectors"].take(setting_rows(tokens), axis=0)
        width = words.shape[1]
        windows = sliding_window_view(padded.ravel(), (2 * REACH + 1) * width)[::width][:count]
        logits = np.empty((CLASSES, count), np.float32)
        for start in range(0, count, TOKENS_AT_ONCE):
            part = slice(start, start + TOKENS_AT_ONCE)
            hidden = np.ascontiguousarray(windows[part]) @ weights["hidden"]
            hidden += weights["hidden_bias"]
            logits[:, part] = weights["output"] @ np.maximum(hidden, 0, out=hidden).T
        odds = np.exp(logits - logits.max(axis=0))
        return odds / odds.sum(axis=0)


@cache
def _tagger() -> Tagger:
    return Tagger()


def class_probabilities(tokens: Tokens) -> NDArray[np.float32]:
    """A row for each `WordClass` and a column for each token."""
    if tokens.language == "en":
        return _tagger().probabilities(tokens)
    return np.eye(CLASSES, dtype=np.float32)[:, classes_by_rule(tokens)]
