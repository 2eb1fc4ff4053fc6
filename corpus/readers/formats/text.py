"""A plain text file is one document."""

from corpus.errors import InputError
from corpus.readers.columns import Row
from corpus.readers.formats import Rows
from corpus.readers.outline import split_text
from corpus.readers.source import Source


def read(source: Source) -> Rows:
    text = source.text()
    if "\0" in text[:1000]:
        raise InputError("this is not text, or its encoding is unknown; save it as UTF-8")
    yield Row(0, split_text(text))
