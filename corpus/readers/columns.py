"""Which column of a file fills which field of a document."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from corpus.readers.choices import Choices
from corpus.readers.values import column_key

REPEAT = re.compile(r" \(\d+\)$")
"""Added to a heading that a table has more than once."""
FIELDS = {
    "id": "Id",
    "title": "Title",
    "subtitle": "Subtitle",
    "abstract": "Abstract or description",
    "body": "Full text",
    "authors": "Authors",
    "group_authors": "Corporate authors",
    "author_ids": "Authors' ids or ORCIDs",
    "year": "Year",
    "keyphrases": "Supplied keyphrases",
    "tags": "Tags",
    "doi": "DOI",
    "language": "Language code",
    "split": "Benchmark split",
    "keyphrases_by": "Each annotator's keyphrases",
    "gold_stems": "Stemmed answers",
    "keyword_line": "The text's keyword line",
}


class Vocabulary:
    """The headings that a format has for each field, best first, separated by commas."""

    def __init__(self, base: "Vocabulary | None" = None, **headings: str) -> None:
        self.fields: dict[str, str] = (base.fields if base else {}) | {
            column_key(heading): name
            for name, listed in headings.items()
            for heading in listed.split(",")
        }


USUAL = Vocabulary(
    id="id, document id, doc id, paper id, article id, course id, course code, module code, "
    "unit code, code, course number, eid, ut, ut unique wos id, pmid, pubmed id, embase id, "
    "key, uid, identifier, record id",
    title="title, document title, article title, item title, paper title, course title, "
    "course name, module title, module name, unit title, project title, ti, headline, titel, "
    "titre, título, course, module, name",
    subtitle="subtitle, book subtitle, untertitel, sous-titre, subtítulo",
    abstract="abstract, abstract note, abstract text, ab, description, course description, "
    "module description, catalog description, catalogue description, summary, overview, synopsis, "
    "about, résumé, resumen, zusammenfassung, beschreibung",
    body="body, text, full text, body text, paper text, content, contents, document, "
    "course summary, syllabus, course content, learning outcomes, outcomes, objectives, "
    "learning objectives, what you will learn",
    authors="author details, author full names, af, authors, author names, author, author s, "
    "au, authorships author display name, creators, "
    "creator, instructors, instructor, lecturers, lecturer, teachers, auteurs, autoren, autores",
    group_authors="group authors, corporate authors, corporate author",
    author_ids="author s id, oi, orcids",
    year="year, publication year, py, pub year, year published, date, publication date, "
    "date of publication, published, issued, jahr, année, año",
    keyphrases="keyphrases, author keywords, de, keywords, keyword, keyphrase, skills, "
    "course skills, skills gained, mots clés, schlagwörter, palabras clave, manual tags, "
    "index keywords, indexed keywords, index terms, ieee terms, "
    "inspec non controlled terms, inspec controlled terms, emtree medical index terms major focus, "
    "emtree medical index terms, mesh terms, automatic tags",
    # The last two are made by a machine, so they must never pass for gold.
    tags="tags, tag, category, categories, subject, subjects, department, programme, program, "
    "keywords display name, keywords plus",
    doi="doi, item doi, di, doi link, doi url",
    language="language, lang",
    split="split",
    keyphrases_by="keyphrases by",
    gold_stems="gold stems",
    keyword_line="keyword line",
)


@dataclass(slots=True)
class Row:
    """A record as its file has it. Its cells are text, or for JSON and tagged files any value."""

    line: int
    """Counted from 1; 0 if the file is one document, whose cells are named after the fields."""
    cells: dict[str, Any]
    vocabulary: Vocabulary = USUAL
    sheet: str = ""
    neighbours: Sequence[dict[str, str]] = ()
    """The first rows of its table."""
    typed: bool = False
    """Whether its body has been parsed, so that a tag in it is what its author typed."""


def map_columns(row: Row, choices: Choices) -> dict[str, list[str]]:
    """The columns that fill each field, best first."""
    return _map_columns(tuple(row.cells), row.vocabulary, choices if row.line else None)


@lru_cache(maxsize=256)
def _map_columns(
    columns: tuple[str, ...], vocabulary: Vocabulary, choices: Choices | None
) -> dict[str, list[str]]:
    chosen = choices.columns_for(columns) if choices else {}
    known = {key: name for key, name in vocabulary.fields.items() if key not in chosen}
    by_key: dict[str, list[str]] = {}
    for column in columns:
        key = column_key(column)
        by_key.setdefault(key if key in chosen else column_key(REPEAT.sub("", column)), []).append(
            column
        )
    mapping: dict[str, list[str]] = {}
    for key, name in (chosen | known).items():
        if name and key in by_key:
            mapping.setdefault(name, []).extend(by_key[key])
    return mapping
