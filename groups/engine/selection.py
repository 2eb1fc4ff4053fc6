"""From scores to a list that reads well."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np

from extraction.text.keys import phrase_key
from extraction.text.stemmers import root
from groups.engine.candidates import parts
from groups.engine.member import Member


def hidden_keys(member: Member, hidden: Iterable[str]) -> set[str]:
    return {phrase_key(phrase, member.language) for phrase in hidden}


def best_first(member: Member, scores: np.ndarray, hidden: Iterable[str]) -> list[int]:
    barred, keys = hidden_keys(member, hidden), member.candidates.keys
    order = np.argsort(-scores, kind="stable")[: np.isfinite(scores).sum()]
    return [row for row in order.tolist() if keys[row] not in barred]


def apart(order: Iterable[int], keys: Sequence[str], acronyms: Mapping[str, str]) -> Iterator[int]:
    """The rows whose phrase is not a variant, a part or an extension of an earlier one."""
    kept_wholes: set[str] = set()
    kept_parts: set[str] = set()
    for row in order:
        spelt_out = " ".join(
            acronyms.get(word, word) for word in acronyms.get(keys[row], keys[row]).split()
        )
        wholes, pieces = guises(keys[row], spelt_out)
        if wholes.isdisjoint(kept_parts) and pieces.isdisjoint(kept_wholes):
            kept_wholes |= wholes
            kept_parts |= pieces
            yield row


def overlaps(first: str, second: str, acronyms: Mapping[str, str]) -> bool:
    return len(list(apart(range(2), (first, second), acronyms))) == 1


@lru_cache(maxsize=2**14)
def guises(*keys: str) -> tuple[frozenset[str], frozenset[str]]:
    """The forms of the whole phrase, and those together with the forms of its parts.

    Spaces are dropped, for "data set" and "dataset". Roots in any order make one form of
    "investing" and "investment", or of "service quality" and "quality of service".
    """
    roots = {
        " ".join(sorted(root(word, "en") for word in key.split() if word != "of")) + " "
        for key in keys
    }
    wholes = frozenset(roots | {key.replace(" ", "") for key in keys})
    pieces = [part for key in keys for part in (*parts(key), *contractions(key))]
    return wholes, wholes | {piece.replace(" ", "") for piece in pieces}


def contractions(key: str) -> Iterator[str]:
    """For "recurrent neural network": "rnn" and "recurrent network"."""
    words = key.split()
    if len(words) > 1:
        yield "".join(word[0] for word in words)
    yield from (" ".join(words[:at] + words[at + 1 :]) for at in range(1, len(words) - 1))
