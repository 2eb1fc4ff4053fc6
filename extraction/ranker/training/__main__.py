"""Rebuilds the ranker's model files from the train splits of the labelled corpora."""

import argparse
from itertools import chain
from pathlib import Path

import torch

from extraction.ranker.training.corpora import CORPORA, read_corpus
from extraction.ranker.training.meanings import train_meanings
from extraction.ranker.training.model import ship, train_model
from extraction.ranker.training.tagger import lessons, train_tagger
from extraction.ranker.training.teacher import label


def main() -> None:
    parser = argparse.ArgumentParser("python -m extraction.ranker.training", description=__doc__)
    parser.add_argument("folder", type=Path, help=f"holds NAME.jsonl.gz for {', '.join(CORPORA)}")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tagger", action="store_true", help="also the tagger; needs spaCy")
    parser.add_argument("--meanings", action="store_true", help="also the word vectors")
    args = parser.parse_args()
    # The order of a sum, and so its last bits, would otherwise depend on the number of cores.
    torch.set_num_threads(1)
    # The weights of unused units decay to numbers so small that they slow the processor down.
    torch.set_flush_denormal(True)
    corpora = {name: read_corpus(args.folder, name) for name in CORPORA}
    if args.tagger:
        texts = list(chain.from_iterable(map(lessons, corpora.values())))
        train_tagger(texts, list(label(texts)), args.seed)
    if args.meanings:
        train_meanings(list(chain.from_iterable(corpora.values())))
    print(f"Wrote model {ship(train_model(corpora, args.seed), corpora, args.seed)}")


if __name__ == "__main__":
    main()
