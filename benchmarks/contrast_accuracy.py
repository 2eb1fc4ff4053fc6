"""Every method among peers by the yardstick's F1."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.common import DATA, SCORE, records_of
from corpus.readers.record import Record
from groups.hierarchy.training import Sample, train_hierarchy
from groups.methods.base import Background
from groups.methods.table import METHODS, GroupSettings
from groups.peers.roster import Roster, read_group_table
from kpsite.commands.contrast import results_of
from kpsite.commands.output import Row, print_table

# corpus: (what a member is, phrases for each)
CORPORA = {"coursera": ("document", 5), "vis": ("author", 10)}
ALPHAS = (-7, -3, -2, -1, -0.5, -0.25, 0.25, 1)


def blind_records(corpus: str) -> Iterator[Record]:
    return (replace(each, keyphrases=[], tags=[]) for each in records_of(f"groups/{corpus}"))


def accuracy_rows(corpus: str, split: str, sweep: bool) -> Iterator[Row]:
    by, top = CORPORA[corpus]
    table, sample = DATA / "groups" / f"{corpus}_groups_{split}.csv", Sample()
    roster = Roster.of(blind_records(corpus), read_group_table(table), by, sample.add)
    background = Background(roster.statistics, train_hierarchy(sample))
    runs = {name: GroupSettings(name, top) for name in METHODS}
    runs |= {f"hscore, alpha {a}": GroupSettings("hscore", top, a) for a in ALPHAS if sweep}
    with tempfile.TemporaryDirectory() as folder:
        predictions = Path(folder, "predictions.jsonl")
        for name, settings in runs.items():
            results = results_of(roster.groups, background, settings)
            predictions.write_text("\n".join(map(json.dumps, results)))
            files = DATA / "groups" / f"{corpus}.jsonl.gz", table, predictions
            command = [sys.executable, SCORE, "groups", *files, f"--by={by}", f"--top={top}"]
            scores = json.loads(subprocess.check_output(list(map(str, command))))
            yield (
                corpus,
                name,
                f"F1@{top}",
                str(scores[f"f1@{top}"]),
                str(scores["percent_used_by_most_peers"]),
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--sweep", action="store_true", help="try other alphas; use on dev")
    args = parser.parse_args()
    rows = (row for corpus in CORPORA for row in accuracy_rows(corpus, args.split, args.sweep))
    print_table([("corpus", "method", "measure", "score", "% used by most peers"), *rows])


if __name__ == "__main__":
    main()
