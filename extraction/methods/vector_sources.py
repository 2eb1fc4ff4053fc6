"""Where a method's word vectors come from: the document, its collection, or a file."""

from collections.abc import Callable, Iterable

from common.errors import InputError
from extraction.methods.base import DEFAULTS, Gold
from extraction.methods.settings import Settings
from extraction.text.document import ParsedDocument
from extraction.vectors.word_vectors import WordVectors, read_vectors


def local_vectors(document: ParsedDocument, settings: Settings = DEFAULTS) -> WordVectors:
    """GloVe trained on this document alone: a unit vector for each of `document.tokens.words`."""
    return _train([document], settings)


def fit(documents: Iterable[ParsedDocument], settings: Settings, gold: Gold | None) -> bytes:
    """The vectors of a collection's words. A file is read once, here, and not by every worker."""
    readable = (document for document in documents if document.supported)
    if settings.vectors != "file":
        return _train(readable, settings).to_bytes()
    if not settings.vectors_file:
        raise InputError("Name a vectors file: a GloVe or word2vec text file.")
    words = {word for document in readable for word in document.tokens.folded}
    vectors = read_vectors(settings.vectors_file, words)
    if words and not vectors:
        raise InputError("The vectors file has none of these documents' words.")
    return vectors.to_bytes()


def vector_source(
    settings: Settings, model: bytes | None
) -> Callable[[ParsedDocument], WordVectors]:
    if model is None:
        return lambda document: local_vectors(document, settings)
    shared = WordVectors.from_bytes(model)
    return lambda document: shared


def _train(documents: Iterable[ParsedDocument], settings: Settings) -> WordVectors:
    from extraction.vectors.glove import train_glove  # numba takes half a second to start

    texts = (document.tokens.words for document in documents)
    return train_glove(texts, settings.dimensions, settings.seed)
