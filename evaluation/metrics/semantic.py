"""Section 4.4.2 of the RVA paper: how near a list's mean word vector is to that of the gold."""

from collections.abc import Iterable, Sequence

from corpus.readers.record import Record
from extraction.methods import Settings, rva
from extraction.methods.baselines import summary_end
from extraction.methods.vector_sources import local_vectors
from extraction.text.document import ParsedDocument
from extraction.text.tokens import tokenise
from extraction.vectors.word_vectors import WordVectors, unit

YARDSTICKS = ("The summary", "What RVA leaves out")


def similarities(
    vectors: WordVectors, gold: Sequence[str], lists: Iterable[Sequence[str]]
) -> list[float] | None:
    """Cosines between means of words. None if no gold word has a vector; 0 for such a list."""
    reference = unit(vectors.mean(gold))
    if not reference.any():
        return None
    return [float(unit(vectors.mean(words)) @ reference) for words in lists]


def nearness(
    record: Record, gold: Sequence[str], guesses: Iterable[Sequence[str]]
) -> list[float] | None:
    """By vectors trained on this one text: for each list of guesses, and then the `YARDSTICKS`."""
    document = ParsedDocument(record)
    if not len(document.tokens):
        return None

    def words(phrases: Iterable[str]) -> Sequence[str]:
        return tokenise(". ".join(phrases), document.language).words

    vectors = local_vectors(document)
    chosen, everything = (rva.rank(document, vectors, Settings(top=top)) for top in ("auto", 0))
    unselected = words(keyphrase.phrase for keyphrase in everything[len(chosen) :])
    summary = document.tokens.words[: summary_end(document)]
    return similarities(vectors, words(gold), [*map(words, guesses), summary, unselected])
