"""How much gold a campaign's first suggestions hold, by the site's own code."""

from statistics import fmean
from typing import TYPE_CHECKING

from annotation.labels.pool import PAGE
from benchmarks.common import records_of, throwaway_database
from corpus.readers.record import Record
from evaluation.metrics.matching import AnswerKey, GoldPhrases
from extraction import extract

if TYPE_CHECKING:
    from annotation.models import Campaign


def campaign_on(records: list[Record]) -> "Campaign":
    from annotation.campaigns import create_campaign
    from corpus.documents import add_records
    from corpus.jobs.batches import work_until_idle
    from corpus.models import Collection, User

    collection = Collection.objects.create(name="SemEval")
    add_records(collection, records)
    work_until_idle()
    user = User.objects.create_superuser("benchmark")
    return create_campaign(collection, "Benchmark", [user], per_item=1, unaided_percent=0)


def report_recall(papers: list[Record]) -> None:
    from annotation.suggestions import prepare

    pooled, alone, sizes = [], [], []
    for item in campaign_on(papers).items.all():
        prepare(item)
        record = item.documents.get().as_record()
        answer = AnswerKey.of(GoldPhrases.supplied_with(record))
        pooled.append(answer.right([each["phrase"] for each in item.suggestion_pages[0]]))
        alone.append(answer.right([each.phrase for each in extract(record, top=PAGE)]))
        sizes.append(len(answer))
    print(f"Gold phrases among {PAGE} suggestions, on {len(papers)} test papers")
    for name, found in (("pooled, as shown", pooled), ("the ranker alone", alone)):
        by_paper = fmean(right / size for right, size in zip(found, sizes, strict=True))
        print(f"  {name}: {sum(found) / sum(sizes):.1%} of all, {by_paper:.1%} a paper")


if __name__ == "__main__":
    with throwaway_database():
        report_recall([p for p in records_of("keyphrases/semeval2010") if p.split == "test"])
