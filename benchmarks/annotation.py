"""How much gold a campaign's first suggestions hold, and how soon a decision is answered.

Both go through the site's own code, on a new SQLite database. A decision is timed through all
middleware, without a network.
"""

import json
import os
import time
from itertools import cycle, islice
from statistics import fmean, quantiles
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from benchmarks.common import DATA
from corpus.readers.files import read_files
from corpus.readers.record import Record
from evaluation.metrics.matching import Answer, Gold
from extraction import extract
from kpsite.boot import open_database

if TYPE_CHECKING:
    from django.test import Client

    from annotation.models import Campaign
    from corpus.models import User

DECISIONS = 200
BODY_LENGTHS = {"an abstract": 0, "100 pages": 300_000, "600 pages": 1_900_000}


def campaign_on(records: list[Record], user: "User") -> "Campaign":
    from annotation.campaigns import create_campaign
    from corpus.documents import add_records
    from corpus.jobs.working import work_until_idle
    from corpus.models import Collection

    collection = Collection.objects.create(name="SemEval")
    add_records(collection, records)
    work_until_idle()
    return create_campaign(collection, "Benchmark", [user], per_item=1, unaided_percent=0)


def report_recall(papers: list[Record], user: "User") -> None:
    from annotation.engine.pooling import PAGE
    from annotation.suggestions import prepare

    pooled, alone, sizes = [], [], []
    for item in campaign_on(papers, user).items.all():
        prepare(item)
        record = item.documents.get().as_record()
        answer = Answer.of(Gold.supplied_with(record))
        pooled.append(answer.right([each["phrase"] for each in item.suggestion_pages[0]]))
        alone.append(answer.right([each.phrase for each in extract(record, top=PAGE)]))
        sizes.append(len(answer))
    print(f"Gold phrases among {PAGE} suggestions, on {len(papers)} test papers")
    for name, found in (("pooled, as shown", pooled), ("the ranker alone", alone)):
        by_paper = fmean(right / size for right, size in zip(found, sizes, strict=True))
        print(f"  {name}: {sum(found) / sum(sizes):.1%} of all, {by_paper:.1%} a paper")


def decision_time(client: "Client", user: "User", url: str, phrases: list[str]) -> float:
    """In milliseconds, at the 95th percentile."""
    times = []
    kinds = cycle(["accept", "reject", "add", "reject", "accept", "undo"])
    for phrase in islice(cycle(phrases), DECISIONS):
        commands = json.dumps([{"kind": next(kinds), "phrase": phrase}])
        started = time.perf_counter()
        answer = client.post(url, {"user": user.pk, "commands": commands})
        times.append(1000 * (time.perf_counter() - started))
        if answer.status_code != 200:
            raise RuntimeError(f"{url} answered {answer.status_code}")
    return quantiles(times, n=20)[-1]


def report_latency(papers: list[Record], user: "User") -> None:
    from django.test import Client
    from django.urls import reverse

    from annotation.claims import claim, show_suggestions

    client = Client(SERVER_NAME="localhost")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    first, bodies = papers[0], "\n\n".join(paper.body for paper in papers)
    print(f"A decision, at the 95th percentile of {DECISIONS}")
    for name, length in BODY_LENGTHS.items():
        record = Record(title=first.title, abstract=first.abstract, body=bodies[:length])
        campaign = campaign_on([record], user)
        annotation = claim(campaign, user)
        assert annotation
        show_suggestions(annotation)
        phrases = annotation.suggestions
        url = reverse("annotation_act", args=[annotation.pk])
        in_campaign = decision_time(client, user, url, phrases)
        campaign.annotators.clear()
        url = reverse("document_act", args=[annotation.item.document_id])
        alone = decision_time(client, user, url, phrases)
        size = f"{name}, {len(record.text):,} characters"
        print(f"  {size}: {in_campaign:.1f} ms in a campaign, {alone:.1f} ms alone")


def main() -> None:
    found = read_files([DATA / "keyphrases" / "semeval2010.jsonl.gz"])
    papers = [each for each in found if isinstance(each, Record) and each.split == "test"]
    with TemporaryDirectory() as home:
        os.environ["KPSITE_HOME"] = home
        for name in ("DATABASE_URL", "CELERY_BROKER_URL"):
            os.environ.pop(name, None)
        open_database()
        from corpus.events import documents_analysed
        from corpus.models import User

        # Counting peers and training hScore would take longer than all that is measured here.
        documents_analysed.subscribers.clear()
        user = User.objects.create_superuser("benchmark")
        report_recall(papers, user)
        report_latency(papers, user)


if __name__ == "__main__":
    main()
