"""Section 4.4.2 of the RVA paper: how near a list's mean word vector is to that of the gold."""

from collections.abc import Iterable, Mapping, Sequence

from corpus.readers.record import Record
from extraction.engine.document import Document
from extraction.methods.scope import summary_end
from extraction.methods.vector_sources import local_vectors
from extraction.text.tokens import tokenise
from extraction.vectors.word_vectors import WordVectors, unit


def similarities(
    vectors: WordVectors, gold: Sequence[str], lists: Iterable[Sequence[str]]
) -> list[float] | None:
    """Cosines between means of words. None if no gold word has a vector; 0 for such a list."""
    reference = unit(vectors.mean(gold))
    if not reference.any():
        return None
    return [float(unit(vectors.mean(words)) @ reference) for words in lists]


def nearness(
    record: Record, gold: Sequence[str], guesses: Mapping[str, Sequence[str]]
) -> dict[str, float] | None:
    """By vectors trained on this one text, with its summary and RVA's leftovers as yardsticks."""
    document = Document(record)
    if not len(document.tokens):
        return None

    def words(phrases: Iterable[str]) -> list[str]:
        return list(tokenise(". ".join(phrases), document.language).words)

    lists = {name: words(phrases) for name, phrases in guesses.items()}
    lists["The summary"] = list(document.tokens.words[: summary_end(document)])
    found = similarities(local_vectors(document), words(gold), lists.values())
    return None if found is None else dict(zip(lists, found, strict=True))
