"""`kpsite import` of 10,000 and of 100,000 abstracts: is the time linear and the memory flat?

The abstracts are ACL's, shuffled by sentence under new titles. Each size gets a new database,
whose creation is not timed. Extraction is left queued, as it is until a worker runs.
"""

import argparse
import json
import os
import random
import tempfile
from pathlib import Path

from benchmarks.common import DATA, KPSITE, Cost, measure
from corpus.readers.files import read_files
from corpus.readers.record import Record


def write_abstracts(path: Path, papers: list[Record], count: int) -> None:
    rng = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            paper = papers[number % len(papers)]
            sentences = paper.abstract.split(". ")
            record = {
                "id": str(number),
                "title": f"{paper.title}, part {number}",
                "abstract": ". ".join(rng.sample(sentences, len(sentences))),
                "authors": [author.name for author in paper.authors],
                "year": paper.year,
                "tags": paper.tags,
            }
            print(json.dumps(record), file=file)


def import_cost(papers: list[Record], count: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["KPSITE_HOME"] = folder
        write_abstracts(file := Path(folder, "abstracts.jsonl"), papers, count)
        measure([*KPSITE, "manage", "migrate"])
        return measure([*KPSITE, "import", "Abstracts", file])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100_000, help="the larger size")
    count = parser.parse_args().count
    os.environ.pop("DATABASE_URL", None)
    read = read_files([DATA / "groups" / "acl.jsonl.gz"])
    papers = [paper for paper in read if isinstance(paper, Record)]
    small, large = costs = [import_cost(papers, size) for size in (count // 10, count)]
    for size, cost in zip((count // 10, count), costs, strict=True):
        print(
            f"{size:>8,} abstracts: {cost.wall_seconds:6.1f} s, "
            f"{cost.cpu_seconds:6.1f} s of CPU, {cost.peak_mb:4.0f} MB"
        )
    print(f"ten times as many take {large.wall_seconds / small.wall_seconds:.1f} times as long")


if __name__ == "__main__":
    main()
