"""Web of Science's plain text export. Its tabbed export is an ordinary table."""

import re

from corpus.readers.columns import Row, Vocabulary
from corpus.readers.formats import Rows
from corpus.readers.source import Source
from corpus.readers.tagged import entries

FIELD = re.compile(r"([A-Z][A-Z0-9])(?: |$)")
VOCABULARY = Vocabulary(
    id="UT",
    title="TI",
    abstract="AB",
    authors="AF, AU, CA",
    author_ids="OI",
    year="PY, EA",
    keyphrases="DE, ID",
    doi="DI",
)


def read(source: Source) -> Rows:
    for entry in entries(source.lines(), FIELD, first="PT"):
        yield Row(entry.line, entry.cells(listed=("AF", "AU", "CA")), VOCABULARY)
