"""Every phrase that a text uses, whether alone or inside a longer one."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from extraction.engine.analysis import Analysis
from extraction.text.hashing import BASE
from extraction.text.keys import phrase_key
from extraction.text.languages import stop_words
from groups.engine.tally import Tally, key_hashes

LONGEST_COUNTED = 5
BREAK = "|"


@cache
def stop_keys(language: str) -> frozenset[str]:
    return frozenset(phrase_key(word, language) for word in stop_words(language)) | {BREAK}


def trimmed(key: str, language: str) -> str:
    """Without the stop words at its ends: "the cloud" is counted as "cloud"."""
    words, stops = key.split(), stop_keys(language)
    content = [place for place, word in enumerate(words) if word not in stops]
    return " ".join(words[content[0] : content[-1] + 1]) if content else ""


def is_always_counted(key: str, language: str) -> bool:
    words, stops = key.split(), stop_keys(language)
    return len(words) <= LONGEST_COUNTED and words[0] not in stops and words[-1] not in stops


def uses_of(analysis: Analysis) -> Tally:
    """Occurrences of each candidate, and of each short run with no stop word at an end."""
    words, stops = analysis.key_text.split(), stop_keys(analysis.language)
    is_edge = np.fromiter((word not in stops for word in words), bool, len(words))
    is_break = np.fromiter((word == BREAK for word in words), bool, len(words))
    runs = window_hashes(words, is_edge, is_break, LONGEST_COUNTED)
    others = [
        row
        for row, key in enumerate(analysis.keys)
        if not is_always_counted(key, analysis.language)
    ]
    hashes = np.concatenate((runs, key_hashes(analysis.keys[row] for row in others)))
    counts = np.concatenate((np.ones(len(runs), np.int64), analysis.counts[others]))
    return Tally.of(hashes, counts.astype(np.uint32)[:, None])


def window_hashes(
    words: Sequence[str], is_edge: np.ndarray, is_break: np.ndarray, longest: int
) -> np.ndarray:
    """The hash of every run of words that holds no break and has an edge word at each end."""
    single = key_hashes(words)
    hashes, is_open = single, is_edge
    found = [single[is_edge]]
    for last in range(1, longest):
        hashes = hashes[:-1] * np.uint64(BASE) + single[last:]
        is_open = is_open[:-1] & ~is_break[last:]
        found.append(hashes[is_open & is_edge[last:]])
    return np.concatenate(found)
