"""Model-written documents, whose gold follows a habit that a ranker can learn."""

import json
import random

from annotation.campaigns import create_campaign
from annotation.claims import next_annotation
from annotation.judgements import record
from annotation.labels.sheet import SheetCommand
from corpus.documents import add_records
from corpus.readers.record import Record
from corpus.readers.source import Source
from evaluation.reports.job import start_report
from evaluation.reports.results import ReportResults
from evaluation.reports.uploads import save_predictions
from tests.factories import run_jobs

MODIFIERS = ["tidal", "coastal", "thermal", "acoustic", "optical", "magnetic", "seismic", "solar"]
NOUNS = ["turbine", "sensor", "antenna", "pipeline", "reactor", "bridge", "battery", "furnace"]
# The indexer of these documents picks only these, which the texts mention in passing.
TAGS = ["budget", "safety", "weather", "noise", "staff", "law", "waste", "timber"]
TAGS += ["rain", "salt", "trade", "copper"]


def invented_records(count, seed=0):
    chance = random.Random(seed)
    topics = [f"{modifier} {noun}" for modifier in MODIFIERS for noun in NOUNS]
    records = []
    for number in range(count):
        (main, *others), tags = chance.sample(topics, 9), chance.sample(TAGS, 2)
        sentences = [f"We study the {main}. The {main} is simple."]
        sentences += [f"The {other} is tested, and the {other} is cheap." for other in others]
        sentences.append(f"It also depends on the {tags[0]} and on the {tags[1]}.")
        abstract = " ".join(sentences)
        records.append(Record(f"d{number}", main, abstract, keyphrases=tags, language="en"))
    return records


def add_analysed(collection, records):
    documents = add_records(collection, records)
    run_jobs()
    return documents


def finished_report(collection, *choices, **protocol):
    report = start_report(collection, *choices, **protocol)
    run_jobs()
    report.refresh_from_db()
    return ReportResults(report)


def campaign_of(collection, annotators, **options):
    options = {"per_item": len(annotators), "unaided_percent": 0} | options
    if "groups" not in options:
        options.setdefault("documents", collection.documents.all())
    return create_campaign(collection, "Pilot", annotators, **options)


def annotate(campaign, user, count, phrases_of=lambda document: document.keyphrases):
    for _ in range(count):
        annotation = next_annotation(campaign, user)
        phrases = phrases_of(annotation.item.documents[0])
        record(
            annotation,
            [*(SheetCommand("add", phrase) for phrase in phrases), SheetCommand("finish")],
        )


def upload(collection, phrases, name="tool.jsonl"):
    lines = (json.dumps({"id": id, "keyphrases": own}) for id, own in phrases.items())
    return save_predictions(collection, Source(name, "\n".join(lines).encode())).choice


def perfect(collection, documents):
    return upload(collection, {each.external_id: each.keyphrases for each in documents})
