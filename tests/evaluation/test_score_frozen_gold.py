"""Whatever happens to a collection, its frozen gold gives the same figures and the same files."""

import pytest
from django.urls import reverse

from annotation.campaigns import delete_campaign, set_open
from annotation.gold import delete_version, freeze, gold_of
from annotation.models import FrozenText, PeerSnapshot
from common.errors import InputError
from corpus.documents import delete_document, edit_document
from corpus.people.decisions import disown, merge
from corpus.readers.record import Author
from corpus.readers.source import Source
from evaluation.learning import start_lesson
from evaluation.reports.results import caveats_of
from evaluation.reports.uploads import save_predictions
from evaluation.studies.job import start_study
from extraction.methods import Settings
from extraction.runs import AUTOMATIC, start_run
from groups.changes import create_group
from groups.methods.table import METHODS
from tests.annotation.helpers import annotation_of, judge
from tests.evaluation.helpers import (
    TAGS,
    add_analysed,
    campaign_of,
    finished_report,
    invented_records,
)
from tests.exports.archives import members_of, restored
from tests.factories import run_jobs

KINDS = ["", "document", "person"]
OTHER_TEXT = {"title": "Bread", "abstract": "Bakers knead rye dough, and bake rye bread."}


@pytest.fixture(autouse=True)
def documents(collection, monkeypatch):
    monkeypatch.delitem(AUTOMATIC, "rva")
    records = invented_records(len(TAGS) + 2)
    for number, record in enumerate(records):
        record.authors = [Author(f"Ada {TAGS[number % len(TAGS)].title()}")]
        record.split = "test" if number < 6 else "train"
    return add_analysed(collection, records)


def judged_campaign(collection, user, kind):
    options = {}
    if kind:
        members = collection.people if kind == "person" else collection.documents
        ids = members.values_list("pk", flat=True)
        options["groups"] = [create_group(collection, "Sensors", kind, ids)]
        run_jobs()
    campaign = campaign_of(collection, [user], **options)
    # So that it does not learn by itself.
    campaign.lessons.create(collection=collection, is_rolled_back=True)
    for item in campaign.items.all():
        first = item.documents[0]
        judge(annotation_of(item, user), [first.title, *first.keyphrases])
    set_open(campaign, False)
    return campaign


def frozen(collection, user, kind):
    return freeze(judged_campaign(collection, user, kind), "Gold", user)


def let_time_pass(collection):
    first, second, third, fourth, *_ = collection.documents.order_by("pk")
    edit_document(first.pk, OTHER_TEXT | {"split": "train"})
    delete_document(second)
    disown(third.authorships.get().person, third)
    merge(collection.people.get(name="Ada Copper"), [fourth.authorships.get().person], None)
    collection.groups.all().delete()
    for campaign in collection.campaigns.all():
        delete_campaign(campaign)
    run_jobs()


def figures(collection, **protocol):
    reading = finished_report(
        collection, f"version:{collection.gold_versions.get().pk}", **protocol
    )
    items = reading.report.items.values_list("label", "status", "guesses", "scores", "facts")
    return list(items), reading.summary, list(caveats_of(reading))


def download(client, version, form):
    query = {"source": f"version:{version.pk}", "format": form}
    return client.get(reverse("export_gold", args=[version.collection_id]), query).getvalue()


@pytest.mark.parametrize("kind", KINDS)
def test_reports_and_exports_stay_the_same_here_and_after_a_move(
    collection, manager, client_of, monkeypatch, kind
):
    version, client = frozen(collection, manager, kind), client_of(manager)
    forms = ["csv", "jsonl", *([] if kind else ["key", "bio"])]
    files = [download(client, version, form) for form in forms]
    answers = Source("answers.jsonl", files[1])
    save_predictions(collection, answers, kind)
    # The random baseline draws by the member's id, which an archive changes.
    monkeypatch.delitem(METHODS, "random")
    before = figures(collection)
    assert {status for _, status, *_ in before[0]} == {"scored"}
    assert before[1]["boards"]["r@all"][0]["mean"] == 1

    let_time_pass(collection)
    assert figures(collection) == before
    assert [download(client, version, form) for form in forms] == files
    copy = restored(members_of(collection))
    run_jobs()
    assert figures(copy) == before
    for each in (collection, copy):
        late = save_predictions(each, answers, kind)
        assert figures(each, contestants=[late.choice])[1]["boards"]["r@all"][0]["mean"] == 1


@pytest.mark.parametrize("kind", KINDS)
def test_learning_and_studies_read_the_frozen_copy(collection, manager, kind):
    version = frozen(collection, manager, kind)

    def found():
        reading = finished_report(collection, f"version:{version.pk}")
        study = start_study(reading.report, "positions" if kind else "kea")
        run_jobs()
        lesson = start_lesson(collection, f"version:{version.pk}")
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("evaluation.learning.adopt", lambda *_: None)
            run_jobs()
        lesson.refresh_from_db()
        study.refresh_from_db()
        return lesson.used, lesson.trials, study.tables

    before = found()
    assert before[0] == version.entries.count()
    let_time_pass(collection)
    assert found() == before


def test_a_split_is_frozen_too_and_a_later_run_is_scored_on_the_frozen_text(collection, manager):
    frozen(collection, manager, "")
    early = start_run(collection, "positionrank", Settings())
    run_jobs()
    let_time_pass(collection)
    late = start_run(collection, "positionrank", Settings())
    items, *_ = figures(collection, contestants=[f"run:{early.pk}", f"run:{late.pk}"], split="test")
    assert len(items) == 6
    assert all(guesses[0] and guesses[0] == guesses[1] for _, _, guesses, *_ in items)


def test_a_campaign_is_scored_among_its_own_peers_before_it_is_frozen(collection, manager):
    campaign = judged_campaign(collection, manager, "document")
    before = finished_report(collection, f"campaign:{campaign.pk}").summary
    collection.groups.all().delete()
    assert finished_report(collection, f"campaign:{campaign.pk}").summary == before


def test_an_edit_between_annotating_and_freezing_is_reported(collection, manager, documents):
    campaign = judged_campaign(collection, manager, "")
    edit_document(documents[0].pk, OTHER_TEXT)
    freeze(campaign, "Gold", manager)
    assert "text of 1 document has changed" in " ".join(c.text for c in figures(collection)[2])


def test_the_frozen_text_can_be_read(collection, manager, documents, client_of):
    version, client = frozen(collection, manager, ""), client_of(manager)
    let_time_pass(collection)
    report = finished_report(collection, f"version:{version.pk}").report
    for document in documents[:2]:
        url = f"{version.get_absolute_url()}?member={document.pk}"
        item = report.items.get(label=document.label)
        assert url in client.get(item.get_absolute_url()).text
        assert document.abstract in client.get(url).text


def test_versions_share_compressed_texts_that_go_with_the_last_of_them(
    collection, manager, documents
):
    campaign = judged_campaign(collection, manager, "document")
    first, second = (freeze(campaign, name, manager) for name in "ab")
    stored = list(FrozenText.objects.values_list("data", flat=True))
    assert len(stored) == len(documents)
    assert sum(map(len, stored)) < sum(len(each.text) for each in documents) / 2
    report = finished_report(collection, f"version:{first.pk}").report
    delete_campaign(campaign)
    delete_version(first)
    assert FrozenText.objects.count() == len(gold_of(collection, f"version:{second.pk}").items)
    with pytest.raises(InputError, match="has been deleted"):
        start_study(report, "kea")
    delete_version(second)
    assert not FrozenText.objects.exists() and not PeerSnapshot.objects.exists()
