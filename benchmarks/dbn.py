"""The DBN's AUC on held-out branches, beside a linear classifier and no pre-training.

Word vectors are trained on the NIPS papers, as in the paper. Each branch is held out once.
"""

from collections.abc import Callable
from statistics import fmean, stdev

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.common import DATA, records_of
from extraction.text.tokens import tokenise
from groups.hierarchy.dbn import area_under_curve, train_dbn
from groups.hierarchy.model import Examples
from groups.hierarchy.readers import read_hierarchy
from groups.hierarchy.training import FOLDS, examples_of, taxonomy_pairs, train_word2vec
from kpsite.commands.output import print_table

HIERARCHIES = {"Bishop's contents": "bishop_prml_toc.txt", "ACM CCS": "acm_ccs2012.skos.xml"}
Classifier = Callable[[Examples, Examples], np.ndarray]


def network(pretrain: bool) -> Classifier:
    return lambda seen, unseen: train_dbn(seen, unseen, pretrain=pretrain).network.log_odds(
        unseen.pairs
    )


def linear(seen: Examples, unseen: Examples) -> np.ndarray:
    return LogisticRegression(max_iter=1000).fit(*seen).decision_function(unseen.pairs)


CLASSIFIERS = {"DBN": network(True), "no pre-training": network(False), "linear": linear}


def main() -> None:
    texts = (tokenise(paper.text) for paper in records_of("groups/nips"))
    vectors = train_word2vec([" ".join(text.word_keys).split() for text in texts])
    rows: list[list[object]] = [["AUC, mean ± s.d. of folds", "pairs", *CLASSIFIERS]]
    for name, file in HIERARCHIES.items():
        taxonomy = read_hierarchy(DATA / "hierarchies" / file)
        folds = [examples_of(taxonomy_pairs(taxonomy, fold=fold), vectors) for fold in range(FOLDS)]
        rows.append([name, len(folds[0][0])])
        for classify in CLASSIFIERS.values():
            areas = [
                area_under_curve(classify(seen, unseen), unseen.is_child)
                for _, seen, unseen in folds
            ]
            rows[-1].append(f"{fmean(areas):.3f} ± {stdev(areas):.3f}")
    print_table(rows)


if __name__ == "__main__":
    main()
