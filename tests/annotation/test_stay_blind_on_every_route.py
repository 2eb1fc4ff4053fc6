"""A phrase is planted in each place where a label can be. No route may show one to an annotator."""

import io
import re
from dataclasses import replace
from itertools import product
from zipfile import ZipFile, is_zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client

from annotation.campaigns import import_labels, set_open
from annotation.disputes import rule_on
from annotation.gold import freeze
from annotation.judgements import record, review_of
from annotation.labels.sheet import SheetCommand
from annotation.models import Annotation
from corpus.accounts import issue_token
from corpus.documents import delete_document, edit_document
from corpus.imports.intake import store_records
from corpus.imports.stages import begin_import, confirm_import
from corpus.models import ImportNote, Role
from corpus.readers.record import Record
from evaluation.gold import sources_in
from evaluation.learning import start_lesson
from evaluation.models import ReportItem
from evaluation.reports.job import start_report
from extraction.methods import Settings
from extraction.runs import AUTOMATIC, start_run
from groups.changes import create_group
from tests.access.calls import PARAMETER, api_calls, page_calls
from tests.annotation.helpers import COURSES, annotation_of, campaign_of, frozen_gold, judge
from tests.evaluation.helpers import upload
from tests.factories import make_document, make_user, run_jobs

PLANTED = re.compile(r"(\w+)planted", re.IGNORECASE)
PLACES = "column spare line imported edited typed changed solo colleague flag frozen peer person"
PLACES += " outside deleted conflict"
FORMATS = ("csv", "xlsx", "jsonl", "key", "bio", "bib", "ris")
AUTHORS = ("Ann Lee", "Bo Wu", "Cy Fox")


def table(word):
    rows = [
        f'{number},{title},{author},"{text}\nKeywords: lineplanted; study",{word}planted,'
        "spareplanted"
        for number, (author, (title, text)) in enumerate(zip(AUTHORS, COURSES.items(), strict=True))
    ]
    lines = "\n".join(["id,title,authors,abstract,keywords,Subject terms", *rows])
    return [SimpleUploadedFile("courses.csv", lines.encode())]


def import_table(collection, user, word):
    imported = begin_import(collection, table(word), user)
    run_jobs()
    confirm_import(imported.pk, user)
    run_jobs()


def judged(campaign, user, phrase):
    for item in campaign.items.all():
        judge(annotation_of(item, user), [phrase])
    return campaign


@pytest.fixture
def campaign(collection, manager, colleague, monkeypatch):
    """Open, over all documents, with the manager among its annotators."""
    monkeypatch.delitem(AUTOMATIC, "rva")
    gone = make_document(collection, "Tides")
    frozen_gold(collection, {gone: ["deletedplanted"]}, "Of a text that came back")
    start_report(collection)
    run_jobs()
    delete_document(gone)
    make_document(collection, "Tides")

    import_table(collection, manager, "column")
    import_table(collection, manager, "changed")
    begin_import(collection, table("column"), manager)
    store_records(collection, [Record("0", "Rye bread", keyphrases=["conflictplanted"])], "other")
    first, second, third = documents = list(collection.documents.exclude(title="Tides"))
    labels = {"x": ["importedplanted"], "y": ["study"]}
    edit_document(first.pk, {"keyphrases": ["editedplanted"], "keyphrases_by": labels})
    edit_document(third.pk, {"body": "Keywords: typedplanted, study\n\nAn outline follows."})
    run_jobs()
    judge(review_of(second, colleague), ["soloplanted"])
    earlier = import_labels(collection, "Labels")
    rule_on(earlier.items.get(), "importedplanted", True, manager)
    freeze(earlier, "Imported", None)
    frozen_gold(collection, dict.fromkeys(documents, ("frozenplanted",)))
    members = {"peer": ("document", documents), "person": ("person", collection.people.all())}
    other = make_user("olga", collection, Role.ANNOTATOR)
    for word, (kind, rows) in members.items():
        group = create_group(collection, word, kind, [row.pk for row in rows])
        run_jobs()
        among = judged(campaign_of(collection, other, groups=[group]), other, f"{word}planted")
        freeze(among, word, None)
    upload(collection, {each.external_id: ["outsideplanted"] for each in documents})
    start_run(collection, "kea", Settings(), gold={first.pk: ["neural networks"]})

    campaign = judged(campaign_of(collection, manager, colleague), colleague, "colleagueplanted")
    record(colleague.annotations.last(), [SheetCommand("flag", other="Is it flagplanted?")])
    judged(campaign, manager, "study")
    for gold in sources_in(collection):
        start_report(collection, gold, include_learned=True)
    start_lesson(collection, "supplied")
    run_jobs()
    # The frozen gold on this person was made for a paper that is no longer theirs.
    second.authorships.all().delete()
    return campaign


def objects_in(collection):
    """By the part of an address that comes before an id."""
    notes, people = ImportNote.objects.all(), collection.people.all()
    return {
        "collections": [collection],
        "jobs": collection.jobs.all(),
        "imports": collection.imports.all(),
        "conflicts": notes,
        "import-notes": notes,
        "documents": collection.documents.all(),
        "papers": collection.documents.all()[1:2],
        "authors": people,
        "people": people,
        "runs": collection.runs.all(),
        "groups": collection.groups.all(),
        "campaigns": collection.campaigns.all(),
        "annotations": Annotation.objects.all(),
        "items": collection.items.all(),
        "gold": collection.gold_versions.all(),
        "reports": collection.reports.all(),
        "report-items": ReportItem.objects.all(),
        "predictions": collection.prediction_uploads.all(),
        "lessons": collection.lessons.all(),
    }


# Routes about these have nothing to do with labels. One about anything else must join the above.
UNLABELLED = {"accounts", "tokens", "members", "invitations", "author-changes"}


def queries_for(call, collection):
    sources, pattern = sources_in(collection), call.pattern
    if "/exports/gold" in pattern:
        ways = product(sources, FORMATS[:5], ({}, {"by_annotator": "true"}))
        return [{"source": source, "format": form} | more for source, form, more in ways]
    if "/exports/documents" in pattern:
        return [{"keywords": each, "format": form} for each in sources for form in FORMATS[5:]]
    if "/exports/keyphrases" in pattern:
        return [{"run": run.pk} for run in collection.runs.all()]
    if call.route == "gold_version":
        return [
            {},
            *({"member": pk} for pk in collection.items.values_list("document", flat=True) if pk),
        ]
    if call.route == "import":
        return [{}, *({"show": shown} for shown in ("conflict", "changed", "refused"))]
    return [{}]


def text_of(content):
    if not is_zipfile(file := io.BytesIO(content)):
        return content.decode(errors="replace")
    return "".join(map(text_of, map(ZipFile(file).read, ZipFile(file).namelist())))


def requests_for(call, collection, objects):
    names = [name for name, _ in PARAMETER.findall(call.pattern)]
    if UNLABELLED.isdisjoint(names) and call.route != "logout":
        patterns = {call.pattern.replace("{source}", each) for each in sources_in(collection)}
        chosen = list(product(*(objects[name] for name in names)))
        # What a change answers with is the same for every object of a kind.
        chosen = chosen if call.method == "GET" else chosen[1:2] or chosen
        for pattern, rows, query in product(patterns, chosen, queries_for(call, collection)):
            yield replace(call, pattern=pattern), dict(zip(names, rows, strict=True)), query


def planted_phrases_seen(user, collection, client_of, methods):
    """By the place where each was planted, the routes that show it."""
    browser, objects, seen = client_of(user), objects_in(collection), {}
    program = Client(headers={"Authorization": f"Bearer {issue_token(user, 'walk')}"})
    for each in (*page_calls(), *api_calls()):
        for call, named, query in requests_for(each, collection, objects):
            if call.method in methods:
                client = program if call.pattern.startswith("/api/") else browser
                with transaction.atomic():
                    content = text_of(call.send(client, user, named, query).getvalue())
                    transaction.set_rollback(True)
                for place in PLANTED.findall(content):
                    seen.setdefault(place.lower(), set()).add(f"{call.method} {each.pattern}")
    return seen


def test_no_route_shows_a_label_until_the_campaign_closes(campaign, manager, client_of):
    collection, every = campaign.collection, ("GET", "POST", "PUT", "PATCH", "DELETE")
    seen = planted_phrases_seen(manager, collection, client_of, every)
    assert not seen, "\n".join(f"{place}: {sorted(routes)}" for place, routes in seen.items())
    set_open(campaign, False)
    seen = planted_phrases_seen(manager, collection, client_of, ["GET"])
    assert seen.keys() >= set(PLACES.split())


def test_no_search_and_no_learned_model_gives_a_label_away(campaign, manager, client_of):
    collection, browser = campaign.collection, client_of(manager)
    program = Client(headers={"Authorization": f"Bearer {issue_token(manager, 'test')}"})
    for place in PLACES.split():
        query = {"q": f"{place}planted"}
        found = program.get(f"/api/v1/collections/{collection.pk}/documents", query)
        assert found.json()["count"] == 0, place
        for version in collection.gold_versions.all():
            assert "?member=" not in browser.get(version.get_absolute_url(), query).text, place

    def extracting_by(method):
        url = f"/api/v1/runs/{collection.runs.get(method=method).pk}/extract"
        return program.post(url, {"text": COURSES["Databases"]}, "application/json").status_code

    assert (extracting_by("ranker"), extracting_by("kea")) == (200, 403)
    set_open(campaign, False)
    assert extracting_by("kea") == 200
