"""Pretrained vectors in the text format of GloVe, word2vec and fastText."""

import gzip
import zlib
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

import numpy as np

from corpus.errors import InputError
from extraction.vectors.word_vectors import WordVectors

MAX_LINE = 100_000
EXPECTED = "expected a GloVe or word2vec text file, with a word and its numbers on each line"


def read_vectors(path: Path | str, wanted: Container[str] | None = None) -> WordVectors:
    """The vectors of the `wanted` lower-case words, or of all. Only those take up memory.

    These files list frequent words first, so of "Apple" and "apple" the first is kept.
    """
    path = Path(path)
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
            return parse(iter(lambda: file.readline(MAX_LINE), ""), wanted)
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
        raise InputError(f"no vectors; {EXPECTED}")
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
        raise InputError(f"line {line_number} is not a vector; {EXPECTED}") from None
    if not fields or not np.isfinite(vector).all():
        raise InputError(f"line {line_number} has missing or infinite numbers; {EXPECTED}")
    return vector


def is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True
