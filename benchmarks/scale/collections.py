"""The collections whose pages are timed.

`acl` goes through the real import and jobs. A larger one starts from it: its documents are copied
in SQL with their analyses and keyphrases, and handed to invented people. The real jobs then count,
rank and index it. So rows and people grow with the size, but the vocabulary does not.
"""

import random
from itertools import islice, product

from django.db import connection
from django.db.models import Model

from annotation.campaigns import create_campaign
from annotation.claims import next_annotation
from annotation.gold import freeze
from annotation.judgements import record, sheet_of
from annotation.labels.sheet import SheetCommand
from benchmarks.common import DATA
from corpus.imports.intake import store_records
from corpus.models import Authorship, Collection, Document, Job, Person, Tag, User
from corpus.people.lookup import index_names
from corpus.pipeline import PEOPLE, changed
from corpus.readers.files import read_files
from corpus.team import create_collection
from evaluation.reports.job import start_report
from extraction.models import PhraseUse, Result, StoredAnalysis
from extraction.results import count_phrases, miscounted_phrases
from groups.changes import create_group, set_members
from groups.models import Hierarchy, Kind, StoredSummary

ACL = DATA / "groups" / "acl.jsonl.gz"
DOCUMENTS_A_PERSON = 5
AUTHORS_A_DOCUMENT = 3
GROUP_SIZE = 60
CAMPAIGN_SIZE = 200
FINISHED_ITEMS = 10


def import_acl(limit: int | None = None) -> Collection:
    manager = User.objects.create_user("manager")
    collection = create_collection(manager, name="acl", description="")
    store_records(collection, islice(read_files([ACL]), limit), "acl")
    return collection


def furnish(collection: Collection) -> None:
    """Something for every page to show: groups, a campaign, its gold and a report."""
    manager = User.objects.get(username="manager")
    for kind, number in product(Kind, "12"):
        create_group(collection, f"{kind} {number}", kind)
    fill_groups(collection)
    campaign = create_campaign(collection, "Gold", [manager], size=CAMPAIGN_SIZE, per_item=1)
    for _ in range(FINISHED_ITEMS):
        if annotation := next_annotation(campaign, manager):
            accepted = [
                SheetCommand("accept", row.phrase) for row in sheet_of(annotation).rows()[:5]
            ]
            record(annotation, [*accepted, SheetCommand("finish")])
    start_report(collection, f"version:{freeze(campaign, 'First', manager).pk}")
    Collection.objects.update(published=True)


def fill_groups(collection: Collection) -> None:
    dice = random.Random(0)
    for group in collection.groups.order_by("pk"):
        members = collection.people.listed() if group.kind == Kind.PERSON else collection.documents
        ids = list(members.order_by("pk").values_list("pk", flat=True))
        set_members(group, dice.sample(ids, min(GROUP_SIZE, len(ids))))


def enlarge(collection: Collection, size: int) -> None:
    names = invented_names(collection, size // DOCUMENTS_A_PERSON)
    collection.people.all().delete()
    originals = collection.documents.count()
    for offset in range(originals, size, originals):
        copy_documents(offset, min(originals, size - offset))
    hand_out(collection, names)
    analyse_tables()
    count_phrases(Job(collection=collection), miscounted_phrases(collection))
    # The hierarchy that was learned from the originals serves their copies too.
    Hierarchy.objects.update(documents=size)
    fill_groups(collection)
    changed(collection, PEOPLE)


def invented_names(collection: Collection, count: int) -> list[str]:
    words = [name.split() for name in collection.people.values_list("name", flat=True)]
    given, family = (sorted({name[end] for name in words}) for end in (0, -1))
    picks = random.Random(0).sample(range(len(given) * len(family)), count)
    return [f"{given[pick % len(given)]} {family[pick // len(given)]}" for pick in picks]


def copy_documents(offset: int, count: int) -> None:
    copy_rows(Document, "id", offset, count, external_id=f"external_id || '-{offset}'")
    copy_rows(StoredSummary, "document_id", offset, count, mark=f"mark + {offset}")
    for model in (Tag, StoredAnalysis, Result, PhraseUse):
        copy_rows(model, "document_id", offset, count)


def copy_rows(model: type[Model], document: str, offset: int, count: int, **changed: str) -> None:
    kept = {f.column: f'"{f.column}"' for f in model._meta.fields if f.column != "id"}
    values, table = kept | changed | {document: f"{document} + {offset}"}, model._meta.db_table
    columns = ", ".join(f'"{column}"' for column in values)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({columns}) SELECT {', '.join(values.values())} "
            f"FROM {table} WHERE {document} <= {count}"
        )


def hand_out(collection: Collection, names: list[str]) -> None:
    people = Person.objects.bulk_create(
        Person(collection=collection, name=name, withheld=False) for name in names
    )
    dice, ids = random.Random(0), list(collection.documents.values_list("pk", flat=True))
    with connection.cursor() as cursor:
        columns = "person_id, document_id, position, name, disowned, confirmed"
        with cursor.copy(f"COPY {Authorship._meta.db_table} ({columns}) FROM STDIN") as copy:
            for pk in sorted(ids):
                for position, person in enumerate(dice.sample(people, AUTHORS_A_DOCUMENT)):
                    copy.write_row((person.pk, pk, position, person.name, False, False))
        cursor.execute("SELECT setval('corpus_document_id_seq', %s)", [max(ids)])
    index_names(collection)


def analyse_tables() -> None:
    """What autovacuum would have done, had the rows come at an import's pace."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
