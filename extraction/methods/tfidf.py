"""TF-IDF: a phrase's count in the document, times its rarity in the collection."""

from collections.abc import Iterable

import numpy as np

from extraction.arrays import pack, unpack
from extraction.engine.document import Document
from extraction.methods.base import Gold, Rank
from extraction.methods.frequencies import DocumentFrequencies
from extraction.methods.results import Keyphrase
from extraction.methods.scope import counts_in_scope
from extraction.methods.scoring import best
from extraction.methods.settings import Settings

VERSION = "1"


def fit(documents: Iterable[Document], settings: Settings, gold: Gold | None) -> bytes:
    phrases = [
        document.candidates.hashes[counts_in_scope(document, settings) > 0]
        for document in documents
        if document.supported
    ]
    return pack(**vars(DocumentFrequencies.of(phrases)))


def prepare(settings: Settings, model: bytes) -> Rank:
    frequencies = DocumentFrequencies(**unpack(model))

    def rank(document: Document) -> list[Keyphrase]:
        counts = counts_in_scope(document, settings)
        scores = np.where(counts > 0, counts * frequencies.idf(document.candidates.hashes), -np.inf)
        return best(document, document.candidates, scores, settings)

    return rank
