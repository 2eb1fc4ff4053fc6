"""Figure 5 of the discriminative keyphrases paper."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from common.errors import InputError
from evaluation.gold import Texts
from evaluation.learners.kea import CUTOFF, DRAWS, mean_f1_of_kea
from evaluation.metrics.matching import AnswerKey, GoldPhrases
from evaluation.metrics.table import f1_at
from evaluation.models import Report, ReportItem
from evaluation.tables.table import ResultTable, percent
from extraction.text.document import ParsedDocument

BATCH = 1
SIZES = (1, 2, 5, 10, 20, 40)
MOST_ITEMS = 60
# A prolific researcher's papers are cut short, since each is ranked in every draw.
MOST_CHARACTERS = 200_000


def sample_of(report: Report) -> list[ReportItem]:
    """Evenly spread. A member of two groups counts once, or KEA would be tested on what it saw."""
    items = report.items.scored().only("report", "member_number", "document", "person")
    ids = sorted({item.member_id: item.pk for item in items}.values())
    return list(report.items.filter(pk__in=ids[:: -(-len(ids) // MOST_ITEMS)]))


def answer_of(report: Report, item: ReportItem) -> AnswerKey:
    answer = item.answer(report)
    return AnswerKey.of(
        GoldPhrases.of((t.phrase for t in answer.targets), answer.language), "partial"
    )


def parts(report: Report) -> list[int]:
    items = len(sample_of(report))
    if not (sizes := [size for size in SIZES if size < items]):
        raise InputError(
            "KEA needs at least two items: one to learn from, and one to be tested on."
        )
    return sizes


def measure(report: Report, sizes: Sequence[int]) -> dict[int, list[float]]:
    items = sample_of(report)
    texts = Texts(report, items)
    records = [texts.whole(item.member_id) for item in items]
    documents = [ParsedDocument(replace(r, body=r.body[:MOST_CHARACTERS])) for r in records]
    answers = [answer_of(report, item) for item in items]
    return {size: [size, mean_f1_of_kea(documents, answers, size)] for size in sizes}


def tables(report: Report, curve: Sequence[list[float]]) -> Iterator[ResultTable]:
    items = sample_of(report)
    answers = [answer_of(report, item) for item in items]
    others = [
        percent(fmean(f1_at(CUTOFF, i.guesses[n], a) for i, a in zip(items, answers, strict=True)))
        for n in range(len(report.contestants))
    ]
    yield ResultTable(
        "kea",
        "KEA's learning curve",
        f"F1@{CUTOFF} on a sample of {len(items)} {report.noun}s, averaged over {DRAWS} random "
        "choices of training items. Here any shared word counts as a match, for every method.",
        ["Training items", "KEA, trained here", *report.names],
        [[size, percent(score), *others] for size, score in curve],
        chart="lines",
        unit=f"F1@{CUTOFF}, partial matches, %",
    )
