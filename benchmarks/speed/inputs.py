"""What the features are timed on. The shipped models were trained on none of it."""

import csv
import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from io import BytesIO, StringIO
from itertools import count, cycle, islice
from zipfile import ZipFile

from benchmarks.common import DATA, records_of
from corpus.readers.record import Record

FULL_PAPER = 10_000
SAMPLE_PDFS = ("jose.00223.pdf", "pmlr_v124_shen20a.pdf")


@dataclass(frozen=True)
class Input:
    noun: str
    large: int
    content: Callable[[int], bytes]
    """A file that holds so many."""
    suffix: str = ".jsonl"
    is_one_text: bool = False


def lines_of(records: Iterator[Record], size: int, *fields: str) -> bytes:
    rows = (
        {name: getattr(record, name) for name in ("id", "title", "abstract", "body", *fields)}
        for record in islice(records, size)
    )
    return "".join(
        f"{json.dumps(row, default=lambda author: author.name)}\n" for row in rows
    ).encode()


def acl() -> Iterator[Record]:
    """Without end: after the last paper they all come again, shuffled by sentence."""
    yield from records_of("groups/acl")
    dice = random.Random(0)
    for number, paper in zip(count(), cycle(records_of("groups/acl"))):
        sentences = paper.abstract.split(". ")
        abstract = ". ".join(dice.sample(sentences, len(sentences)))
        yield replace(paper, id=str(number), title=f"{paper.title} {number}", abstract=abstract)


def nips() -> Iterator[Record]:
    return (paper for paper in records_of("groups/nips") if len(paper.body) > FULL_PAPER)


@cache
def queries() -> list[Record]:
    """Abstracts that no collection here holds."""
    return list(records_of("experts/queries"))


def one_text(characters: int) -> bytes:
    papers = list(islice(nips(), 1 + characters // FULL_PAPER))
    body = "\n\n".join(paper.body for paper in papers)[:characters]
    return lines_of(iter([replace(papers[0], body=body)]), 1)


def labelled_papers(size: int) -> bytes:
    return lines_of(records_of("keyphrases/citeulike180"), size, "keyphrases", "keyphrases_by")


def references(size: int) -> bytes:
    entries = (
        f"@inproceedings{{key{number},\n"
        f"  title = {{{paper.title}}},\n"
        f"  author = {{{' and '.join(author.name for author in paper.authors)}}},\n"
        f"  abstract = {{{paper.abstract}}},\n"
        f"  year = {paper.year}\n}}\n"
        for number, paper in enumerate(acl())
        if not {"{", "}", "\\"} & set(paper.text)
    )
    return "".join(islice(entries, size)).encode()


def courses(size: int) -> bytes:
    with (DATA / "uploads/courses/coursera_courses_1000.csv").open(
        encoding="utf-8", newline=""
    ) as file:
        rows = islice(csv.reader(file), 1 + size)
        csv.writer(table := StringIO()).writerows(rows)
    return table.getvalue().encode()


def pdfs(size: int) -> bytes:
    with ZipFile(archive := BytesIO(), "w") as folder:
        for number, name in zip(range(size), cycle(SAMPLE_PDFS)):
            folder.write(DATA / "uploads/pdfs" / name, f"{number}.pdf")
    return archive.getvalue()


TEXT = Input("characters of NIPS", 200_000, one_text, is_one_text=True)
ABSTRACTS = Input("ACL abstracts", 100, lambda size: lines_of(acl(), size))
PAPERS = Input("NIPS papers", 100, lambda size: lines_of(nips(), size))
AUTHORED = Input(
    "ACL abstracts with authors",
    500,
    lambda size: lines_of(acl(), size, "authors", "year", "tags"),
)
LABELLED = Input("CiteULike papers with labels", 120, labelled_papers)
BIBTEX = Input("BibTeX entries", 1000, references, ".bib")
COURSES = Input("courses in CSV", 1000, courses, ".csv")
PDFS = Input("PDFs in a ZIP", 20, pdfs, ".zip")
