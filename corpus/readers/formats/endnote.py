"""EndNote's tagged export, which Google Scholar and many publishers offer."""

import re

from corpus.readers.columns import Row, Vocabulary
from corpus.readers.formats import Rows
from corpus.readers.source import Source
from corpus.readers.tagged import entries

FIELD = re.compile(r"(%\S)(?: |$)")
VOCABULARY = Vocabulary(
    id="%M", title="%T", abstract="%X", authors="%A, %E", year="%D", keyphrases="%K", doi="%R"
)


def read(source: Source) -> Rows:
    for entry in entries(source.lines(), FIELD, once={"%0"}):
        cells = entry.cells(listed=("%A", "%E", "%K"))
        if len(cells.get("%K", ())) == 1:  # Publishers put them all on one line.
            cells["%K"] = cells["%K"][0]
        yield Row(entry.line, cells, VOCABULARY)
