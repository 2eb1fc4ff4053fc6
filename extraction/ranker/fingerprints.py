"""Tells whether the shipped model learned from a document, without holding any of its text."""

import re
import unicodedata
from functools import cache
from hashlib import blake2b

import numpy as np

from corpus.readers.record import Record
from extraction.ranker.files import FINGERPRINTS_FILE

LETTERS = 160
_NOT_A_LETTER = re.compile(r"[\W_]+")


def fingerprints(record: Record) -> set[int]:
    """Of the opening of the text, the abstract and the body, so that either alone is recognised."""
    whole, *parts = (_opening(text) for text in (record.text, record.abstract, record.body))
    openings = [whole, *(part for part in parts if len(part) == LETTERS)]
    return {int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) for text in openings}


def _opening(text: str) -> str:
    for reach in (2 * LETTERS, 20 * LETTERS):
        letters = _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", text[:reach]).casefold())
        if len(letters) > LETTERS or len(text) <= reach:
            break
    return letters[:LETTERS]


@cache
def _learned() -> frozenset[int]:
    return frozenset(np.load(FINGERPRINTS_FILE).tolist())


def was_trained_on(record: Record) -> bool:
    return not _learned().isdisjoint(fingerprints(record))
