"""`kpsite evaluate`: score files of predictions against a file of gold keyphrases."""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from common.errors import InputError
from corpus.readers.source import Source
from evaluation.metrics.matching import DEFAULT_MATCHING, MATCHINGS, AnswerKey, GoldPhrases
from evaluation.metrics.presence import present_in
from evaluation.metrics.table import DEFAULT_METRIC, HEADLINE, METRICS, measure
from evaluation.predictions import read_predictions
from evaluation.statistics import LeaderboardPlace, leaderboard, verdict
from kpsite.commands.inputs import Inputs, add_encoding_option, source_of
from kpsite.commands.output import Result, add_format_option, print_results, say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="documents with their keyphrases")
    parser.add_argument(
        "predictions",
        nargs="+",
        metavar="PREDICTIONS",
        help="the output of kpsite extract, or a table with the columns id and phrase",
    )
    parser.add_argument("--split", help="score only this split of the gold, such as test")
    parser.add_argument(
        "--match",
        choices=MATCHINGS,
        default=DEFAULT_MATCHING,
        help="; ".join(f"{name}: {rule.label}" for name, rule in MATCHINGS.items()),
    )
    parser.add_argument("--present", action="store_true", help="only gold that is in the text")
    parser.add_argument(
        "--metric",
        choices=METRICS,
        default=DEFAULT_METRIC,
        metavar="M",
        help=f"the metric to test for significance (default {DEFAULT_METRIC})",
    )
    add_encoding_option(parser)
    add_format_option(parser)


def run(args: argparse.Namespace) -> int:
    inputs = Inputs.beside(args.gold, args, needs_text=args.present)
    if not (answers := read_answers(inputs, args)):
        return inputs.status
    scores = np.stack(
        [score_file(source_of(file, args), answers) for file in args.predictions], axis=1
    )
    names = method_names(args.predictions)
    places = leaderboard(scores[..., list(METRICS).index(args.metric)])
    shown = METRICS if args.format == "csv" else dict.fromkeys([*HEADLINE, args.metric, "map"])
    header = ["method", "documents", *shown]
    results = list(results_of(names, scores, places, args.metric))
    print_results(results, args.format, header, lambda result: [[result[c] for c in header]])
    if len(names) > 1:
        say(verdict(places, names, args.metric, len(answers)))
    return inputs.status


def read_answers(inputs: Inputs, args: argparse.Namespace) -> dict[str, AnswerKey]:
    answers, splits = {}, set()
    for record in inputs:
        splits.add(record.split)
        if args.split in (None, record.split):
            if record.id in answers:
                raise InputError(f"{args.gold}: two documents have the id {record.id}")
            answer = AnswerKey.of(GoldPhrases.supplied_with(record), args.match)
            answers[record.id] = (
                answer.only(present_in(record.text, answer)) if args.present else answer
            )
    if not inputs.read:
        return {}  # The reader has said why.
    if not answers:
        known = ", ".join(sorted(filter(None, splits))) or "none"
        raise InputError(f"{args.gold} has no split {args.split}. Its splits: {known}.")
    scored = {name: answer for name, answer in answers.items() if answer}
    gold = "gold keyphrases" + " in their text" * args.present
    if not scored:
        raise InputError(f"There is nothing to evaluate: {args.gold} has no documents with {gold}.")
    if lacking := len(answers) - len(scored):
        say(f"{lacking:,} of {len(answers):,} documents have no {gold}, and cannot be scored")
    return scored


def score_file(source: Source, answers: dict[str, AnswerKey]) -> NDArray:
    file, predictions = source.name, read_predictions(source)
    if any(group for group, _ in predictions):
        raise InputError(f"{file} ranks members of groups: upload it to a report on group gold.")
    missing = [name for name in answers if ("", name) not in predictions]
    if len(missing) == len(answers):
        raise InputError(f"{file} has none of the gold's ids, such as {missing[0]}.")
    if missing:
        listed = ", ".join(missing[:5]) + ", …" * (len(missing) > 5)
        say(f"{file} lacks {len(missing):,} of {len(answers):,} documents, scored 0: {listed}")
    return np.array([measure(predictions.get(("", n), []), a) for n, a in answers.items()])


def method_names(files: Sequence[str]) -> list[str]:
    """Each file's name, or its whole path where the name alone would not tell two apart."""
    names = [Source(file, Path(file)).stem for file in files]
    counts = Counter(names)
    return [name if counts[name] == 1 else file for name, file in zip(names, files, strict=True)]


def results_of(
    names: Sequence[str], scores: NDArray, places: Sequence[LeaderboardPlace], metric: str
) -> Iterator[Result]:
    for place in sorted(places, key=lambda place: place.method):
        means = scores[:, place.method].mean(axis=0).round(6).tolist()
        standing = {k: v for k, v in asdict(place).items() if k not in ("method", "mean")}
        yield {
            "method": names[place.method],
            "documents": len(scores),
            **dict(zip(METRICS, means, strict=True)),
            "against_best": {"metric": metric, **standing},
        }
