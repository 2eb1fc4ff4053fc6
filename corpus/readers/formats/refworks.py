"""RefWorks's tagged export."""

import re

from corpus.readers.columns import Row, Vocabulary
from corpus.readers.formats import Rows
from corpus.readers.source import Source
from corpus.readers.tagged import entries, subject_headings

FIELD = re.compile(
    r"(RT|SR|ID|A[1-6BDNV]|T[1-3]|J[FO]|YR|FD|VO|IS|SP|OP|K1|NO|PB|PP|ED|U[1-5L]|SN|C[LN]|LA|SF|"
    r"OT|LK|D[BOS]|IP|RD|ST|WT|PMID|PMCID)(?: |$)"
)
VOCABULARY = Vocabulary(
    id="AN", title="T1", abstract="AB", authors="A1", year="YR, FD", keyphrases="K1", doi="DO"
)


def read(source: Source) -> Rows:
    for entry in entries(source.lines(), FIELD, once={"RT"}):
        cells = entry.cells(listed=("A1", "K1"))
        yield Row(entry.line, cells | {"K1": subject_headings(cells.get("K1", ()))}, VOCABULARY)
