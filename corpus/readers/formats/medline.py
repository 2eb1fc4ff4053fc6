"""PubMed's own export, also known as NBIB, and ERIC's, whose records have no PMID."""

import re
from typing import Any

from corpus.readers.columns import Row, Vocabulary
from corpus.readers.formats import Rows
from corpus.readers.source import Source
from corpus.readers.tagged import Entry, entries

FIELD = re.compile(r"(?=.{4}[-–])([A-Z]{2,4}) *[-–]")
VOCABULARY = Vocabulary(
    id="PMID, OID",
    title="TI, BTI, TT",
    abstract="AB",
    authors="FAU, AU",
    group_authors="CN",
    year="DP",
    keyphrases="OT, MH",
    doi="LID, AID",
)


def read(source: Source) -> Rows:
    for entry in entries(source.lines(), FIELD, once={"PMID", "OWN"}):
        yield Row(entry.line, entry.cells(listed=("AU", "CN")) | _lists(entry), VOCABULARY)


def _lists(entry: Entry) -> dict[str, list[Any]]:
    lists: dict[str, list[Any]] = {}
    for tag, lines in entry.fields:
        value = " ".join(lines)
        if tag == "FAU":
            lists.setdefault(tag, []).append({"name": value})
        elif tag == "AUID" and "orcid" in value.lower() and "FAU" in lists:
            lists["FAU"][-1]["orcid"] = value
        elif tag == "OT":
            lists.setdefault(tag, []).append(value.lstrip("*"))
        elif tag == "MH":  # A heading's qualifiers follow slashes, and a star marks a main topic.
            lists.setdefault(tag, []).append(value.partition("/")[0].lstrip("*"))
    return lists
