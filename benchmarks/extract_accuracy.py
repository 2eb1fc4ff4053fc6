"""The ranker's exact-match F1: on test splits, in French, and on corpora left out of training."""

import argparse
import json
import runpy
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.common import DATA, KPSITE, SCORE, measure
from benchmarks.peers import YAKE, write_blind
from corpus.readers.record import Record
from extraction.methods import METHODS, Settings
from extraction.methods.ranker import list_keyphrases
from extraction.ranker.labels import gold_flags
from extraction.text.document import ParsedDocument
from kpsite.commands.output import Row, print_table
from training.corpora import CORPORA, read_corpus

FOLDER = DATA / "keyphrases"
YARDSTICK = runpy.run_path(str(SCORE))
TESTED = ("semeval2010", "krapivin", "inspec")
FRENCH = ("wikinews_fr", "taln_fr")
NEVER_TRAINED_ON = ("citeulike180", "wiki20")
EVERY_SPLIT = ("train", "dev", "test", None)
SCORE_BANDS = (0, 0.1, 0.2, 0.4, 0.6, 0.8, 1)
HEADER = ("corpus", "documents", "method", "F1@5", "F1@10", "F1@15")
Prediction = dict[str, Any]


def row(name: str, method: str, records: Sequence[Record], found: Iterable[Prediction]) -> Row:
    gold = [{k: v for k, v in asdict(r).items() if v or k != "gold_stems"} for r in records]
    figures = YARDSTICK["exact"](gold, list(found)).values()
    return name, len(records), method, *(f"{figure:.1f}" for figure in figures)


def by_command(command: Sequence[str], records: Sequence[Record]) -> list[Prediction]:
    with TemporaryDirectory() as scratch:
        output = Path(scratch, "found.jsonl")
        measure([*command, write_blind(records, Path(scratch, "blind.jsonl"))], output)
        return list(map(json.loads, output.read_bytes().splitlines()))


def by_ranker(records: Sequence[Record]) -> list[Prediction]:
    return by_command([*KPSITE, "extract", "--format", "jsonl"], records)


def position_rank(name: str, records: Sequence[Record]) -> Iterator[Row]:
    for scope in ("abstract", "full") if any(r.body for r in records) else ("abstract",):
        results = METHODS["positionrank"].extract(records, Settings(scope=scope))
        yield row(name, f"positionrank ({scope})", records, (r.to_dict() for r in results))


def shipped() -> Iterator[Row]:
    for name in TESTED:
        records = read_corpus(FOLDER, name, ["test"])
        yield row(name, "ranker", records, by_ranker(records))
    for name in NEVER_TRAINED_ON:
        records = read_corpus(FOLDER, name, EVERY_SPLIT)
        yield row(name, "ranker", records, by_ranker(records))
        yield from position_rank(name, records)
    for name in FRENCH:
        records = read_corpus(FOLDER, name, EVERY_SPLIT)
        yield row(name, "ranker", records, by_ranker(records))
        yield row(name, "YAKE", records, by_command([*YAKE, "--language", "fr"], records))


def left_out(most: int) -> Iterator[Row]:
    """Neither the network nor the statistics see the corpus. The tagger has read its train split.

    A corpus is scored on its whole test split, or on all of it if it has none.
    """
    import torch

    from training.ranker import train_model

    torch.set_num_threads(1)  # Both as when the shipped model is trained.
    torch.set_flush_denormal(True)
    corpora = {name: read_corpus(FOLDER, name) for name in CORPORA}
    for name in CORPORA:
        others = {other: corpora[other][:most] for other in CORPORA if other != name}
        records = read_corpus(FOLDER, name, ["test"]) or corpora[name]
        model, found = train_model(others, seed=0), []
        for record in records:
            document = ParsedDocument(record, "en")
            keyphrases = list_keyphrases(document, model.score(document).scores, Settings())
            found.append({"id": record.id, "keyphrases": [k.to_dict() for k in keyphrases]})
        yield row(name, "ranker, trained on the others", records, found)
        yield from position_rank(name, records)


def calibration() -> Iterator[Row]:
    """How often the phrases in each band of scores are gold, on the dev splits."""
    from extraction.ranker.scores import score

    for name in ("krapivin", "inspec"):
        documents = [(ParsedDocument(r, "en"), r) for r in read_corpus(FOLDER, name, ["dev"])]
        scores = np.concatenate([score(document).scores for document, _ in documents])
        is_gold = np.concatenate([gold_flags(*pair) for pair in documents])
        bands = np.digitize(scores, SCORE_BANDS[1:-1])
        for band in np.unique(bands):
            inside = bands == band
            yield name, int(inside.sum()), float(scores[inside].mean()), is_gold[inside].mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--leave-out",
        type=int,
        nargs="?",
        const=sys.maxsize,
        metavar="N",
        help="train without each corpus in turn, on all of the others or N of each (slow)",
    )
    parser.add_argument("--calibration", action="store_true", help="compare scores with hit rates")
    args = parser.parse_args()
    if args.calibration:
        print_table([("corpus", "candidates", "mean score", "share gold"), *calibration()])
    else:
        print_table([HEADER, *(left_out(args.leave_out) if args.leave_out else shipped())])


if __name__ == "__main__":
    main()
