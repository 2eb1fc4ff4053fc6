"""The shipped model's files, its version, and which documents it learned from.

Those are known by fingerprints, so that the package holds none of their text.
"""

import json
import re
import unicodedata
from functools import cache
from hashlib import blake2b
from pathlib import Path

import numpy as np

from corpus.readers.record import Record

FOLDER = Path(__file__).parent / "model"
MEANINGS_FILE = FOLDER / "meanings.npz"
STATISTICS_FILE = FOLDER / "statistics.npz"
NETWORK_FILE = FOLDER / "network.npz"
FINGERPRINTS_FILE = FOLDER / "fingerprints.npy"
CARD_FILE = FOLDER / "card.json"

_CARD = json.loads(CARD_FILE.read_text("utf-8"))
VERSION: str = _CARD["version"]
FEATURES: tuple[str, ...] = tuple(_CARD["features"])

OPENING_LETTERS = 160
_NOT_A_LETTER = re.compile(r"[\W_]+")


def fingerprints(record: Record) -> set[int]:
    """Of the opening of the text, the abstract and the body, so that either alone is recognised."""
    whole, *parts = (_opening(text) for text in (record.text, record.abstract, record.body))
    openings = [whole, *(part for part in parts if len(part) == OPENING_LETTERS)]
    return {int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) for text in openings}


def _opening(text: str) -> str:
    for reach in (2 * OPENING_LETTERS, 20 * OPENING_LETTERS):
        letters = _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", text[:reach]).casefold())
        if len(letters) > OPENING_LETTERS or len(text) <= reach:
            break
    return letters[:OPENING_LETTERS]


@cache
def _learned() -> frozenset[int]:
    return frozenset(np.load(FINGERPRINTS_FILE).tolist())


def was_trained_on(record: Record) -> bool:
    return not _learned().isdisjoint(fingerprints(record))
