"""A small collection in which every kind of work has been done. Its texts are model-written."""

import json
from dataclasses import replace
from types import SimpleNamespace

from annotation.campaigns import create_campaign, set_open
from annotation.claims import next_annotation
from annotation.disputes import rule_on
from annotation.gold import freeze
from annotation.judgements import review_of
from corpus.imports.intake import store_records
from corpus.models import Role
from corpus.readers.record import Author
from corpus.readers.source import Source
from evaluation.reports.job import start_report
from evaluation.reports.uploads import save_predictions
from groups.corrections import correct
from groups.models import Kind
from groups.origins import group_from_tag
from tests.annotation.helpers import annotation_of, judge
from tests.factories import make_user, run_jobs
from tests.groups.catalogue import FIELDS, course

TEACHERS = {
    "machine learning": ["Ada Lindqvist", "Bruno Okafor"],
    "marketing": ["Dmitri Haddad", "Elif Tanaka"],
}


def add_courses(collection):
    records = [
        replace(
            course(field, topics),
            tags=[field],
            authors=[Author(teachers[number % 2])],
            keyphrases=list(topics[:2]),
            year=2020 + number,
        )
        for field, teachers in TEACHERS.items()
        for number, topics in enumerate(FIELDS[field][:4])
    ]
    store_records(collection, records, "courses.jsonl")
    run_jobs()
    groups = [group_from_tag(collection, "", Kind.DOCUMENT, field) for field in TEACHERS]
    run_jobs()
    return SimpleNamespace(
        collection=collection,
        documents=list(collection.documents.order_by("pk")),
        people={person.name.split()[0]: person for person in collection.people.all()},
        groups=groups,
        run=collection.runs.get(is_default=True),
    )


def add_work(collection, manager, annotator):
    world = add_courses(collection)
    first, second = world.documents[:2]
    world.colleague = colleague = make_user("ben", collection, Role.ANNOTATOR)
    world.campaign = campaign = create_campaign(
        collection,
        "First round",
        [annotator, colleague],
        documents=collection.documents.filter(pk__in=[first.pk, second.pk]),
        user=manager,
    )
    for item in campaign.items.all():
        own = item.document.keyphrases
        judge(annotation_of(item, annotator), accept=own, reject=["students"])
        judge(annotation_of(item, colleague), accept=[own[0], "machine learning"])
    rule_on(campaign.items.get(document=first), first.keyphrases[1], True, manager)
    set_open(campaign, False)
    world.version = freeze(campaign, "Gold", manager)
    judge(review_of(world.documents[2], manager), accept=["my own phrase"])
    correct(world.people["Ada"], "add", "teaching machines", manager)
    line = json.dumps({"id": first.external_id, "keyphrases": first.keyphrases})
    world.upload = save_predictions(collection, Source("outside.jsonl", line.encode()))
    world.report = start_report(collection, f"version:{world.version.pk}", user=manager)
    run_jobs()
    return world


def add_member_campaign(world, user):
    """Open, over people, with one item finished and frozen."""
    group = group_from_tag(world.collection, "Teachers", Kind.PERSON, "machine learning")
    run_jobs()
    options = {"groups": [group], "per_item": 1, "unaided_percent": 0}
    campaign = create_campaign(world.collection, "People", [user], **options)
    judge(next_annotation(campaign, user), accept=["decision trees"])
    return campaign, freeze(campaign, "People's gold", user)
