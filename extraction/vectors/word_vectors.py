"""Words with their vectors, and the text format in which GloVe, word2vec and fastText keep them."""

import gzip
import json
import zlib
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from common.errors import InputError
from extraction.arrays import pack, unpack

LONGEST_LINE = 100_000
EXPECTED_FORMAT = "expected a GloVe or word2vec text file, with a word and its numbers on each line"


def unit(vectors: np.ndarray) -> np.ndarray:
    """A vector, or each row of a matrix, at length 1. Zero stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


class WordVectors:
    """Row i of `matrix` belongs to `words[i]`. Words are in lower case."""

    def __init__(self, words: Sequence[str], matrix: np.ndarray) -> None:
        self.words = list(words)
        self.matrix = np.asarray(matrix, dtype=np.float32)
        self.rows = {word: row for row, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self.rows

    def __getitem__(self, word: str) -> np.ndarray:
        return self.matrix[self.rows[word]]

    @property
    def dimensions(self) -> int:
        return self.matrix.shape[1]

    def lookup(self, words: Sequence[str]) -> np.ndarray:
        """One row for each word: zeros for a word that has no vector."""
        rows = np.array([self.rows.get(word, -1) for word in words], dtype=np.intp)
        found = np.zeros((len(words), self.dimensions), dtype=np.float32)
        found[rows >= 0] = self.matrix[rows[rows >= 0]]
        return found

    def mean(self, words: Iterable[str]) -> np.ndarray:
        """The mean over the words that have a vector, repeats counted; zeros if none has."""
        rows = [self.rows[word] for word in words if word in self.rows]
        return self.matrix[rows].sum(axis=0) / max(1, len(rows))

    def to_bytes(self) -> bytes:
        # As JSON, since numpy would pad every word to the length of the longest.
        words = np.frombuffer(json.dumps(self.words).encode(), dtype=np.uint8)
        return pack(words=words, matrix=self.matrix)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        arrays = unpack(data)
        return cls(json.loads(arrays["words"].tobytes()), arrays["matrix"])


def read_vectors(path: Path | str, wanted: Container[str] | None = None) -> WordVectors:
    """The vectors of the `wanted` lower-case words, or of all. Only those take up memory.

    These files list frequent words first, so of "Apple" and "apple" the first is kept.
    """
    path = Path(path)
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
            return parse(iter(lambda: file.readline(LONGEST_LINE), ""), wanted)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path.name}: {getattr(error, 'strerror', None) or error}") from None


def parse(lines: Iterable[str], wanted: Container[str] | None) -> WordVectors:
    vectors: dict[str, np.ndarray] = {}
    dimensions = 0
    for number, word, rest in entries(lines):
        if not dimensions:
            dimensions = len(vector_of(rest.split(), number))
        if word in vectors or (wanted is not None and word not in wanted):
            continue
        fields = rest.split()
        if len(fields) == dimensions:
            vectors[word] = vector_of(fields, number)
        elif len(fields) < dimensions or is_number(fields[0]):
            raise InputError(f"line {number} has {len(fields)} numbers, not {dimensions}")
        # Otherwise the word holds a space, as ". . ." does in Stanford's Common Crawl vectors.
    if not dimensions:
        raise InputError(f"no vectors; {EXPECTED_FORMAT}")
    matrix = np.array(list(vectors.values()), dtype=np.float32).reshape(-1, dimensions)
    return WordVectors(list(vectors), matrix)


def entries(lines: Iterable[str]) -> Iterator[tuple[int, str, str]]:
    """Each line's number, word and unparsed rest, without word2vec's "words dimensions" line."""
    for number, line in enumerate(lines, 1):
        word, _, rest = line.rstrip().replace("\t", " ").partition(" ")
        is_header = number == 1 and word.isdecimal() and rest.isdecimal()
        if word and not is_header:
            yield number, word.lower(), rest


def vector_of(fields: list[str], line_number: int) -> np.ndarray:
    try:
        with np.errstate(over="ignore"):
            vector = np.array(fields, dtype=np.float32)
    except ValueError:
        raise InputError(f"line {line_number} is not a vector; {EXPECTED_FORMAT}") from None
    if not fields or not np.isfinite(vector).all():
        raise InputError(f"line {line_number} has missing or infinite numbers; {EXPECTED_FORMAT}")
    return vector


def is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True
