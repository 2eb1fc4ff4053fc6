"""The pages that lead a newcomer from one step of a job to the next."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.disputes import rule_on
from common.pages import PAGE_SIZE
from corpus.imports.uploads import ARCHIVE_SUFFIX
from corpus.models import Collection, Import, Role
from corpus.team import create_collection
from tests.annotation.helpers import annotation_of, campaign_of, judge
from tests.evaluation.helpers import add_analysed, invented_records
from tests.factories import make_document, make_user, run_jobs


def create(client, file):
    fields = {"name": "Tides", "uploads": [SimpleUploadedFile(file, b"title\nSpring tides\n")]}
    return client.post(reverse("collection_new"), fields, follow=True)


def test_a_new_collections_files_go_straight_to_the_preview(manager, client_of):
    response = create(client_of(manager), "tides.csv")
    run_jobs()
    upload = Collection.objects.get(name="Tides").imports.get()
    assert response.redirect_chain == [(upload.get_absolute_url(), 302)]
    assert upload.stage == Import.Stage.PREVIEW


def test_a_refused_upload_can_be_tried_again_in_the_new_collection(manager, client_of):
    response = create(client_of(manager), f"tides{ARCHIVE_SUFFIX}")
    assert response.resolver_match.url_name == "import_new"
    assert "Restore an archive" in response.text


def test_a_link_says_when_colleagues_cannot_reach_it(collection, manager, client_of, settings):
    def invite():
        address = reverse("members", args=[collection.pk])
        return client_of(manager).post(address, {"role": Role.ANNOTATOR}, follow=True).text

    assert "works only on this computer" in invite()
    settings.SHARED_URL = "https://kpsite.example.org"
    assert "works only on this computer" not in invite()


def test_a_campaign_is_offered_to_the_invited_annotators(collection, manager, client_of):
    def offered():
        page = client_of(manager).get(reverse("campaign_new", args=[collection.pk]))
        return set(page.context["form"]["annotators"].value()), page.context["form"][
            "per_item"
        ].value()

    assert offered() == ({manager.pk}, 1)
    invited = {make_user(name, collection, Role.ANNOTATOR).pk for name in ("ann", "bo", "cy")}
    assert offered() == (invited, 2)


def test_freezing_says_what_unsettled_disputes_will_lose(collection, annotator, curator, client_of):
    make_document(collection)
    colleague = make_user("ben", collection, Role.ANNOTATOR)
    campaign = campaign_of(collection, annotator, colleague, per_item=2)
    item = campaign.items.get()
    judge(annotation_of(item, annotator), ["tides", "turbines", "blades"])
    judge(annotation_of(item, colleague), ["tides", "estuary"])
    rule_on(item, "blades", True, curator)
    page = client_of(curator).get(reverse("campaign_gold", args=[campaign.pk]))
    assert "2 of them will be dropped and 0 kept" in page.text


def test_only_a_managers_report_runs_the_methods_that_it_lacks(
    collection, manager, curator, client_of
):
    add_analysed(collection, invented_records(3))
    address = reverse("reports", args=[collection.pk])
    fields = {"gold": "supplied", "contestants": ["new:tfidf"]}
    client_of(curator).post(address, fields)
    assert not collection.runs.filter(method="tfidf").exists()

    client_of(manager).post(address, fields)
    run_jobs()
    report = collection.reports.get()
    assert (report.names, report.summary["failed"]) == (["TF-IDF"], [0])
    assert "new:tfidf" not in client_of(manager).get(address).text


def test_a_search_shows_its_members_before_the_group_is_made(collection, curator, client_of):
    for title in ("Tidal energy", "Tidal marshes", "Wind energy"):
        make_document(collection, title, abstract=title, body="")
    address = reverse("group_new", args=[collection.pk])
    page = client_of(curator).get(address, {"words": "tidal"}, headers={"HX-Target": "matches"})
    assert "2 documents would be in it" in page.text
    assert "Tidal marshes" in page.text and "Wind" not in page.text
    assert not collection.groups.exists()


def test_people_can_be_ordered_by_their_papers(collection, viewer, client_of):
    make_document(collection, "Tides", ["Ann Abel", "Zoe Young"])
    make_document(collection, "Waves", ["Zoe Young"], abstract="Waves break on the shore.")
    run_jobs()

    def listed(**query):
        page = client_of(viewer).get(reverse("directory", args=[collection.pk]), query)
        return [(person.name, papers) for person, papers, _ in page.context["rows"]]

    assert listed() == [("Ann Abel", 1), ("Zoe Young", 2)]
    assert listed(order="papers") == [("Zoe Young", 2), ("Ann Abel", 1)]


def test_a_long_list_pages_and_keeps_its_search(manager, client_of):
    for number in range(PAGE_SIZE + 1):
        create_collection(manager, f"Tides {number}")
    for headers in ({}, {"HX-Target": "rows"}):
        page = client_of(manager).get(reverse("home"), {"q": "tides"}, headers=headers)
        assert 'href="?q=tides&amp;page=2"' in page.text
