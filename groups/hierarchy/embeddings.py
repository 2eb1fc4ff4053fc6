"""Word vectors for a collection: word2vec trained on it, or the user's own."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from corpus.errors import InputError
from extraction.text.keys import phrase_key
from extraction.vectors.reader import read_vectors
from extraction.vectors.word_vectors import WordVectors

DIMENSIONS = 200
WINDOW = 8
LARGEST_VOCABULARY = 30_000
FEWEST_WORDS = 50
FREQUENT_WORD_SHARE = 3e-4
# A small collection is read more often, and keeps the words that it uses only once.
WORDS_TO_READ = 3_000_000
MOST_EPOCHS = 15
SMALL_COLLECTION = 50_000
# gensim ignores the rest of a longer text.
LONGEST_TEXT = 10_000


def train_word2vec(
    texts: Sequence[Sequence[str]],
    seed: int = 0,
    progress: Callable[[float], object] = lambda _: None,
) -> WordVectors:
    from gensim.models import Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    class Reporter(CallbackAny2Vec):
        done = 0

        def on_epoch_end(self, model: Word2Vec) -> None:
            self.done += 1
            progress(self.done / model.epochs)

    words = sum(map(len, texts))
    if words < FEWEST_WORDS:
        raise InputError(f"the collection is too small for word vectors: {words} words in all")
    model = Word2Vec(
        list(pieces(texts)),
        vector_size=DIMENSIONS,
        window=WINDOW,
        sg=1,  # Skip-gram: on a few thousand abstracts CBOW leaves rare words nearly alike.
        sample=FREQUENT_WORD_SHARE,
        min_count=1 if words < SMALL_COLLECTION else 2,
        max_final_vocab=LARGEST_VOCABULARY,
        epochs=min(MOST_EPOCHS, max(1, WORDS_TO_READ // words)),
        seed=seed,
        callbacks=[Reporter()],
        workers=1,  # More would make the result depend on thread timing.
    )
    return WordVectors(model.wv.index_to_key, model.wv.vectors)


def pieces(texts: Iterable[Sequence[str]]) -> Iterator[Sequence[str]]:
    for text in texts:
        yield from (text[at : at + LONGEST_TEXT] for at in range(0, len(text), LONGEST_TEXT))


@dataclass(frozen=True)
class SpellingsOf(Container[str]):
    keys: set[str]
    language: str

    def __contains__(self, word: object) -> bool:
        return word in self.keys or phrase_key(str(word), self.language) in self.keys


def own_vectors(path: Path | str, keys: set[str], language: str) -> WordVectors:
    """The file's vectors for these word keys. A key takes its own word's, or else a plural's."""
    found = read_vectors(path, SpellingsOf(keys, language))
    rows = {phrase_key(word, language): row for word, row in reversed(found.rows.items())}
    rows |= {word: row for word, row in found.rows.items() if word in keys}
    if not rows:
        raise InputError(f"{Path(path).name} has no vector for any word of the collection")
    return WordVectors(list(rows), found.matrix[list(rows.values())])
