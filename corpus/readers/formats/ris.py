"""RIS, as reference managers and most databases export it."""

import re

from corpus.readers.columns import Row, Vocabulary
from corpus.readers.formats import Rows
from corpus.readers.source import Source
from corpus.readers.tagged import entries, subject_headings

FIELD = re.compile(r"\s?([A-Z][A-Z0-9])\s{1,2}[-–](?:\s|$)")
LISTED = ("AU", "A1", "KW")
VOCABULARY = Vocabulary(
    id="ID, AN",
    title="TI, T1, CT, BT, ST",
    abstract="AB, N2",
    authors="AU, A1",
    year="PY, Y1, DA",
    keyphrases="KW",
    doi="DO, DI, L3",
)


def read(source: Source) -> Rows:
    for entry in entries(source.lines(), FIELD, once={"TY"}):
        cells = entry.cells(LISTED)
        if "KW" in cells:
            terms = subject_headings(cells["KW"])  # Some publishers put them all on one line.
            cells["KW"] = terms[0] if len(terms) == 1 and terms[0].count(",") > 1 else terms
        yield Row(entry.line, cells, VOCABULARY)
