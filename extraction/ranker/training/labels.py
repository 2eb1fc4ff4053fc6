"""How a document's candidates compare with its gold.

Matching is by Porter stems, because some corpora publish their gold only as stems or lemmas.
"""

import re
import unicodedata
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from corpus.readers.record import Record
from extraction.arrays import range_sums
from extraction.engine.document import Document
from extraction.text.stemmers import snowball
from extraction.text.tokens import Flags
from extraction.text.vocabulary import REMEMBERED_WORDS


def _words(phrase: str) -> list[str]:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", phrase).lower())
    return [word for word in words if word != "s"]


@lru_cache(maxsize=REMEMBERED_WORDS)
def _stems(phrase: str) -> str:
    return " ".join(map(snowball("porter"), _words(phrase)))


def _gold_stems(record: Record) -> set[str]:
    published = {" ".join(_words(form)) for forms in record.gold_stems for form in forms}
    return published.union(map(_stems, record.keyphrases))


def gold_flags(document: Document, record: Record) -> Flags:
    gold, tokens, candidates = _gold_stems(record), document.tokens, document.candidates
    by_word = list(map(_stems, tokens.folded))
    stems = [by_word[word] for word in tokens.ids.tolist()]
    ranges = zip(candidates.firsts.tolist(), candidates.lengths.tolist(), strict=True)
    return np.array([" ".join(stems[at : at + length]) in gold for at, length in ranges], bool)


def near_misses(document: Document, record: Record) -> NDArray[np.float32]:
    """Three columns: word F1 with the nearest keyphrase, lies inside one, and holds one."""
    tokens, candidates = document.tokens, document.candidates
    firsts, stops = candidates.firsts, candidates.firsts + candidates.lengths
    stems = [_stems(word).split() for word in tokens.folded]
    all_stems = np.array([stem for own in stems for stem in own])
    owners = np.repeat(np.arange(len(stems)), list(map(len, stems)))

    def count(chosen: Flags) -> NDArray:
        by_word = np.bincount(owners[chosen], minlength=len(stems))
        return range_sums(by_word[tokens.ids], firsts, stops)

    sizes = count(np.ones(len(owners), bool))
    nearness = np.zeros((3, len(candidates)), np.float32)
    for phrase in filter(None, _gold_stems(record)):
        words = list(set(phrase.split()))
        shared = np.minimum(count(np.isin(all_stems, words)), len(words))
        found = 2 * shared / (sizes + len(words)), shared == sizes, shared == len(words)
        np.maximum(nearness, np.array(found, np.float32), out=nearness)
    return nearness.T
