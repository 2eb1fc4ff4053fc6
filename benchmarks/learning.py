"""What learning from gold gains on citeulike180, and that it does no harm with bad or little gold.

Each draw learns as the site does, and scores F1@5 on the documents that it did not learn from.
"""

import argparse
import random
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean

from benchmarks.common import records_of
from corpus.readers.record import Record
from evaluation.learners.ranker import learn_ranker
from evaluation.metrics.matching import AnswerKey, GoldPhrases
from evaluation.metrics.table import f1_at
from extraction.methods import Settings, get_method

SETTINGS = Settings(top=10)


def phrases_of(records: Iterable[Record], model: bytes | None = None) -> dict[str, list[str]]:
    results = get_method("ranker").extract(records, SETTINGS, model)
    return {result.id: [each.phrase for each in result.keyphrases] for result in results}


def f1_at_5(records: Sequence[Record], phrases: dict[str, list[str]]) -> float:
    return fmean(
        f1_at(5, phrases[r.id], AnswerKey.of(GoldPhrases.supplied_with(r))) for r in records
    )


def lessons(
    drawn: list[Record], size: int
) -> Iterator[tuple[str, list[Record], list[GoldPhrases]]]:
    golds = [GoldPhrases.supplied_with(record) for record in drawn[:size]]
    yield f"{size} documents", drawn[:size], golds
    yield "5 documents", drawn[:5], golds[:5]
    # The draw is in random order, so each document gets the gold of a random other.
    yield f"{size}, gold shuffled", drawn[:size], golds[1:] + golds[:1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", default="citeulike180")
    parser.add_argument("--split", default="")
    parser.add_argument("--size", type=int, default=50)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(5))
    args = parser.parse_args()
    corpus = records_of(f"keyphrases/{args.corpus}")
    records = [record for record in corpus if record.split == args.split and record.keyphrases]
    shipped = phrases_of(records)
    outcomes: dict[str, list[tuple[float, float, bool]]] = {}
    for seed in args.seeds:
        drawn = random.Random(seed).sample(records, len(records))
        for name, learned, golds in lessons(drawn, args.size):
            _, adapted = learn_ranker(learned, golds, lambda record: shipped[record.id], SETTINGS)
            others = drawn[len(learned) :]
            after = phrases_of(others, adapted.to_bytes()) if adapted else shipped
            outcome = f1_at_5(others, shipped), f1_at_5(others, after), adapted is not None
            outcomes.setdefault(name, []).append(outcome)
    print(f"{'Learned from':20} {'Shipped':>8} {'After':>6} {'Ratio':>6} {'Lowest':>7}  Adopted")
    for name, draws in outcomes.items():
        old, new, adopted = zip(*draws, strict=True)
        lowest = min(after / before for before, after, _ in draws)
        print(
            f"{name:20} {100 * fmean(old):8.1f} {100 * fmean(new):6.1f} "
            f"{fmean(new) / fmean(old):6.2f} {lowest:7.2f}  {sum(adopted)} of {len(draws)}"
        )


if __name__ == "__main__":
    main()
