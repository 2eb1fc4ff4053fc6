"""The semantic evaluation of the RVA paper, section 4.4.2."""

from collections.abc import Iterator, Sequence

from common.components import counted
from evaluation.gold import Texts
from evaluation.metrics.semantic import YARDSTICKS, nearness
from evaluation.models import Report
from evaluation.tables.table import SPREAD, ResultTable, spread

BATCH = 40


def parts(report: Report) -> list[int]:
    return list(report.items.scored().values_list("pk", flat=True))


def measure(report: Report, item_ids: Sequence[int]) -> dict[int, list[float]]:
    items = list(report.items.filter(pk__in=item_ids))
    texts, found = Texts(report, items), {}
    for item in items:
        gold = [target.phrase for target in item.answer(report).targets]
        if cosines := nearness(texts.whole(item.member_id), gold, item.guesses):
            found[item.pk] = cosines
    return found


def tables(report: Report, cosines: Sequence[list[float]]) -> Iterator[ResultTable]:
    columns = zip([*report.names, *YARDSTICKS], zip(*cosines, strict=True), strict=True)
    yield ResultTable(
        "semantic",
        "Cosine similarity to the gold",
        "Between the mean vectors of the gold's words and of each list's, by GloVe trained on "
        f"the document alone. On the {counted(len(cosines), 'document')} with a gold word in "
        "the text.",
        ["Phrases of", *SPREAD],
        [[name, *spread(values)] for name, values in columns],
        chart="boxes",
        unit="cosine",
        style=".3f",
    )
