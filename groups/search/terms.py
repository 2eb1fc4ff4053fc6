"""What the index holds of a text: its content words and their pairs, by phrase key."""

from collections.abc import Iterable, Iterator
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from extraction.text.tokens import Tokens, tokenise

Terms = NDArray[np.uint32]


def terms_by_token(tokens: Tokens) -> Iterator[tuple[int, str]]:
    """A pair is two words with neither punctuation nor a stop word between them."""
    previous = ""
    flags = zip(tokens.is_stop.tolist(), tokens.joined.tolist(), strict=True)
    for token, (key, (is_stop, is_joined)) in enumerate(zip(tokens.word_keys, flags, strict=True)):
        if is_stop or not is_joined:
            previous = ""
        for word in () if is_stop else key.split():
            yield token, word
            if previous:
                yield token, f"{previous} {word}"
            previous = word


def terms_in(text: str) -> list[str]:
    """Always by English keys: a typed phrase is too short to show its language."""
    return [term for _, term in terms_by_token(tokenise(text))]


def hashed(terms: Iterable[str]) -> Terms:
    return np.fromiter((crc32(term.encode(errors="replace")) for term in terms), np.uint32)
