"""`kpsite extract` against YAKE: CPU time and memory with start-up, and growth with length."""

import argparse
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.common import DATA, KPSITE, Cost, measure
from benchmarks.peers import YAKE, write_blind
from corpus.readers.record import Record
from extraction.methods import METHODS, Settings
from kpsite.commands.output import Row, print_table
from training.corpora import read_corpus

OPTIONS = {"ranker": (), "rva": ("--top", "auto")}
REPEATS = 5
GROWTH = 10


def cost(command: Sequence[str | Path], repeats: int) -> Cost:
    costs = sorted((measure(command) for _ in range(repeats)), key=lambda c: c.cpu_seconds)
    return costs[len(costs) // 2]


def against_yake(label: str, file: Path, repeats: int) -> Iterator[Row]:
    peer = cost([*YAKE, file], repeats)
    yield label, "YAKE", f"{peer.cpu_seconds:.2f}", "1.000", round(peer.peak_mb)
    for method, options in OPTIONS.items():
        command = [*KPSITE, "extract", str(file), "--format", "jsonl", "--method", method, *options]
        ours = cost(command, repeats)
        ratio = ours.cpu_seconds / peer.cpu_seconds
        yield label, method, f"{ours.cpu_seconds:.2f}", f"{ratio:.3f}", round(ours.peak_mb)


def growth(method: str, papers: Sequence[Record]) -> float:
    """The cost of ten papers as one text, over that of one. No paper is read twice."""
    extract = METHODS[method].extractor(Settings())

    def seconds_a_character(records: Sequence[Record]) -> float:
        started = time.process_time()
        for record in records:
            extract(record)
        return (time.process_time() - started) / sum(len(record.text) for record in records)

    extract(papers[-1])
    ratios = []
    for start in range(0, REPEATS * 2 * GROWTH, 2 * GROWTH):
        apart, joined = papers[start : start + GROWTH], papers[start + GROWTH : start + 2 * GROWTH]
        long = replace(joined[0], body="\n\n".join(paper.body for paper in joined))
        ratios.append(GROWTH * seconds_a_character([long]) / seconds_a_character(apart))
    return median(ratios)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, default=100, help="of SemEval's 100 test papers")
    args = parser.parse_args()
    folder = DATA / "keyphrases"
    papers = read_corpus(folder, "semeval2010", ["test"])[: args.papers]
    with TemporaryDirectory() as scratch:
        full = write_blind(papers, Path(scratch, "papers.jsonl"))
        one = write_blind([replace(papers[0], body="")], Path(scratch, "abstract.jsonl"))
        rows = [
            # First, so that RVA's kernel is compiled before the papers are timed.
            *against_yake("one abstract", one, REPEATS),
            *against_yake(f"{len(papers)} full papers", full, 1),
        ]
    print_table([("input", "method", "CPU s", "of YAKE's", "peak MB"), *rows])
    others = read_corpus(folder, "semeval2010")
    for method in OPTIONS:
        print(f"{method}: a text {GROWTH} times as long costs {growth(method, others):.1f} times")


if __name__ == "__main__":
    main()
