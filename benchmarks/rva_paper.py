"""Tables 3 and 4 of the RVA paper: our word-set F1 beside the printed figures.

The paper scores every document of both corpora, as `--sample 0` does.
"""

import argparse
import random
import runpy
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from benchmarks.common import DATA, SCORE
from corpus.readers.record import Record
from extraction.methods import METHODS, Settings
from kpsite.commands.output import print_table

CORPORA = {"SemEval": "semeval2010", "Krapivin": "krapivin"}
VARIANTS = ("A-A", "F-F", "A-F")
SOURCES = {"LOC": "local", "CV": "collection", "PV": "file"}
SCOPES = {"ab": "abstract", "ft": "full"}
# For each corpus, a figure for each variant.
TABLE_3 = {
    "LOC-50": ((0.368, 0.295, 0.114), (0.321, 0.212, 0.063)),
    "LOC-200": ((0.365, 0.296, 0.113), (0.320, 0.210, 0.062)),
    "CV-50": ((0.342, 0.236, 0.068), (0.281, 0.144, 0.039)),
    "CV-200": ((0.341, 0.235, 0.069), (0.283, 0.151, 0.039)),
    "PV-50": ((0.302, 0.155, 0.020), (0.259, 0.091, 0.015)),
    "PV-200": ((0.300, 0.155, 0.022), (0.258, 0.091, 0.016)),
}
TABLE_4 = {
    "RVA-ab": (0.368, 0.321),
    "TfIdf-ab": (0.261, 0.232),
    "TfIdf-ft": (0.361, 0.277),
    "SingleRank-ab": (0.330, 0.278),
    "SingleRank-ft": (0.284, 0.231),
    "TopicRank-ab": (0.326, 0.270),
    "TopicRank-ft": (0.320, 0.230),
    "WARank-ab": (0.328, 0.274),
    "WARank-ft": (0.220, 0.169),
}
PRETRAINED = {
    "PV-50": "glove.6B.50d.txt",
    "PV-200": "glove.6B.200d.txt",
    "WARank": "senna.txt",
}
NOTABLE = 0.05
YARDSTICK = runpy.run_path(str(SCORE))


@dataclass(frozen=True)
class Corpus:
    gold: list[dict[str, Any]]
    records: list[Record]

    def word_f1(self, name: str, settings: Settings, variants: tuple[str, ...]) -> Iterator[float]:
        method = METHODS[name]
        model = method.fit(self.records, settings) if method.needs_fit(settings) else None
        for variant in variants:
            results = method.extract(self.records, replace(settings, variant=variant), model)
            yield YARDSTICK["word_sets"](self.gold, [r.to_dict() for r in results])["word_f1"]


def load(name: str, sample: int) -> Corpus:
    gold = YARDSTICK["read"](str(DATA / "keyphrases" / f"{name}.jsonl.gz"))
    if 0 < sample < len(gold):
        gold = random.Random(0).sample(gold, sample)
    parts = ("id", "title", "abstract", "body")
    return Corpus(gold, [Record(**{part: d.get(part, "") for part in parts}) for d in gold])


def beside(ours: float, printed: float) -> str:
    return f"{ours:.3f} ({printed:.3f}){'*' if abs(ours - printed) > NOTABLE else ''}"


def table_3(corpora: list[Corpus], files: dict[str, str]) -> Iterator[list[str]]:
    yield ["Table 3", *(f"{name} {variant}" for name in CORPORA for variant in VARIANTS)]
    for row, figures in TABLE_3.items():
        if row in PRETRAINED and row not in files:
            continue
        source, size = row.split("-")
        settings = Settings(
            "auto", vectors=SOURCES[source], dimensions=int(size), vectors_file=files.get(row, "")
        )
        cells = [row]
        for corpus, printed in zip(corpora, figures, strict=True):
            cells += map(beside, corpus.word_f1("rva", settings, VARIANTS), printed)
        yield cells


def table_4(corpora: list[Corpus], files: dict[str, str]) -> Iterator[list[str]]:
    yield ["Table 4", *CORPORA]
    for row, figures in TABLE_4.items():
        name, scope = row.split("-")
        settings = Settings("auto", scope=SCOPES[scope])
        if name in files:
            settings = replace(settings, vectors="file", vectors_file=files[name])
        elif name in PRETRAINED:
            continue
        ours = (next(corpus.word_f1(name.lower(), settings, VARIANTS)) for corpus in corpora)
        yield [row, *map(beside, ours, figures)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=40, help="documents a corpus; 0 for all")
    parser.add_argument(
        "--pretrained",
        type=Path,
        help=f"a folder with any of {', '.join(PRETRAINED.values())}",
    )
    args = parser.parse_args()
    paths = {row: args.pretrained / name for row, name in PRETRAINED.items() if args.pretrained}
    files = {row: str(path) for row, path in paths.items() if path.is_file()}
    corpora = [load(name, args.sample) for name in CORPORA.values()]
    for table in (table_3, table_4):
        print_table(list(table(corpora, files)))
        print(flush=True)
    sizes = " and ".join(str(len(corpus.records)) for corpus in corpora)
    print(f"Ours on {sizes} documents (the paper's in brackets); * differs by over {NOTABLE}.")
    print("Collection vectors and document frequencies come from those documents alone.")
    for row in sorted(PRETRAINED.keys() - files.keys()):
        print(f"Left out: {row}, for want of {PRETRAINED[row]} (see --pretrained).")
    print("Left out: WARank2015, which is not implemented.")
    print("docs/methods/rva.md says where and why we depart from the paper.")


if __name__ == "__main__":
    main()
