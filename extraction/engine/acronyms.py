"""Acronyms that the text defines: "quality of service (QoS)", or "QoS (quality of service)"."""

from collections.abc import Iterator

import numpy as np

from extraction.engine.candidates import LONGEST_PHRASE, Candidates
from extraction.engine.hashes import hash_keys, look_up
from extraction.text.gaps import Gap
from extraction.text.tokens import Tokens, after
from extraction.text.vocabulary import Shape

LONGEST_ACRONYM = 10


def find_acronyms(candidates: Candidates) -> dict[int, int]:
    """From the candidate that is an acronym to the one that is its long form."""
    tokens = candidates.tokens
    pairs: dict[str, str] = {}
    for short, first, stop in _definitions(tokens):
        pairs.setdefault(tokens.key(short, short + 1), tokens.key(first, stop))
    if not pairs:
        return {}
    order = np.argsort(candidates.hashes)
    places = look_up(candidates.hashes[order], hash_keys([*pairs, *pairs.values()])[0])
    shorts, longs = np.append(order, -1)[places].reshape(2, -1).tolist()
    return {
        short: long
        for short, long in zip(shorts, longs, strict=True)
        if min(short, long) >= 0 and short != long
    }


def _definitions(tokens: Tokens) -> Iterator[tuple[int, int, int]]:
    short = (tokens.shapes == Shape.UPPER) | (tokens.shapes == Shape.MIXED)
    short &= tokens.ends - tokens.starts <= LONGEST_ACRONYM
    opened, follows = tokens.gaps == Gap.OPEN, after(tokens.gaps, Gap.CLOSE)
    for token in np.flatnonzero(short & opened & (follows > Gap.POSSESSIVE)).tolist():
        for first in range(token - 1, max(-1, token - 1 - LONGEST_PHRASE), -1):
            if _stands_for(tokens, token, first, token):
                yield token, first, token
                break
            if not tokens.joined[first]:
                break
    for token in np.flatnonzero(short & (follows == Gap.OPEN)).tolist():
        stop = token + 2
        while stop < min(len(tokens), token + 1 + LONGEST_PHRASE) and tokens.joined[stop]:
            stop += 1
        if stop > token + 2 and _stands_for(tokens, token, token + 1, stop):
            yield token, token + 1, stop


def _stands_for(tokens: Tokens, short: int, first: int, stop: int) -> bool:
    """The letters come in order in the words, the first one first, and most are initials."""
    acronym, opening = (tokens.spellings[tokens.ids[token]] for token in (short, first))
    letters = list(filter(str.isalnum, acronym.removesuffix("s").lower()))
    if tokens.is_stop[first] or len(letters) < 2 or not opening.lower().startswith(letters[0]):
        return False
    long = tokens.spelling(first, stop).lower()
    rest = iter(long)
    if not all(letter in rest for letter in letters) or len(long) < 2 * len(letters):
        return False
    initials = [word[0] for word in long.replace("-", " ").split()]
    return sum(map(letters.__contains__, initials)) >= min(len(letters), 4) - (len(letters) > 2)
