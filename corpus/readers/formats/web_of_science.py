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
    authors="AF, AU",
    group_authors="CA",
    author_ids="OI",
    year="PY, EA",
    keyphrases="DE",
    tags="ID",  # Keywords Plus, which a machine makes from the titles of cited papers.
    doi="DI",
)


def read(source: Source) -> Rows:
    for entry in entries(source.lines(), FIELD, once={"PT"}, ends=("ER", "EF", "FN", "VR")):
        yield Row(entry.line, entry.cells(listed=("AF", "AU", "CA")), VOCABULARY)
