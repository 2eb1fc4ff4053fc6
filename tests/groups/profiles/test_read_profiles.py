from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from playwright.sync_api import expect

from corpus.models import Job
from corpus.people.decisions import opt_out
from groups.corrections import correct


def test_a_profile_needs_no_group(amara, viewer, client_of):
    page = client_of(viewer).get(amara.get_absolute_url())
    profile = page.context["profile"]
    assert "early warning system" in [phrase.key for phrase in profile.distinctive[:5]]
    # Two of the five peers wrote on floods with her, and all of them use machine learning.
    shared = {phrase.key: phrase.peers_using for phrase in profile.shared}
    assert (shared["flood forecasting"], shared["machine learning"]) == (2, 5)
    assert "<svg" in page.text and "Lucas Verhoef" in page.text and "Not my paper" not in page.text


def test_a_profile_downloads_as_csv_and_svg(amara, viewer, client_of):
    def download(kind):
        return client_of(viewer).get(amara.get_absolute_url(), {"download": kind}).getvalue()

    assert b"amara okonjo,everyone else,distinctive,early warning" in download("csv").lower()
    assert download("svg").startswith(b"<svg")


def test_the_directory_filters_and_its_queries_do_not_grow(amara, collection, viewer, client_of):
    client, url = client_of(viewer), reverse("directory", args=[collection.pk])

    def names(**filters):
        with CaptureQueriesContext(connection) as queries:
            rows = client.get(url, filters).context["rows"]
        return [person.name for person, *_ in rows], len(queries)

    names()  # The first visit also counts the tags.
    everyone, two = names(), names(since=2025, tag="Computing")
    assert (len(everyone[0]), two[0]) == (6, ["Amara Okonjo", "Tomasz Wilk"])
    assert everyone[1] == two[1]
    assert names(tag="Poetry")[0] == names(until=2000)[0] == []


def test_the_public_sees_a_published_profile_but_no_body_or_opted_out_person(
    amara, collection, manager, client, client_of
):
    url = amara.get_absolute_url()
    assert client.get(url).status_code == 302
    client_of(manager).post(reverse("publishing", args=[collection.pk]), {"publish": ""})
    correct(amara, "add", "zebra protocol", manager)
    lucas = collection.people.get(name="Lucas Verhoef")
    opt_out(lucas)
    jobs = Job.objects.count()

    assert "confidential" in client_of(manager).get(url).text
    directory = reverse("directory", args=[collection.pk])
    seen = [client.get(url), client.get(url, {"download": "csv"}), client.get(directory)]
    for page in (response.getvalue().decode() for response in seen):
        assert "Amara Okonjo" in page
        assert not any(word in page for word in ("confidential", "Lucas", manager.username))
    assert client.get(lucas.get_absolute_url()).status_code == 404
    assert Job.objects.count() == jobs


def test_switching_peers_and_correcting_in_a_browser(browse, amara, collection, manager):
    page = browse(manager)
    page.goto(reverse("directory", args=[collection.pk]))
    page.get_by_label("Name").fill("okon")
    expect(page.get_by_text("1 person")).to_be_visible()
    page.get_by_role("link", name="Amara Okonjo").click()
    page.get_by_label("Among", exact=True).select_option("nearest")
    expect(page.get_by_text("Peers: Nearest peers")).to_be_visible()

    first = page.get_by_label("Distinctive phrases").get_by_role("listitem").first
    first.locator("summary").click()
    expect(first.locator("mark").first).to_be_visible()
    first.get_by_role("textbox").fill("Rivers")
    first.get_by_role("button", name="Reword").click()
    expect(first.locator(".phrase")).to_have_text("Rivers")
    expect(page.get_by_text("Peers: Nearest peers")).to_be_visible()

    page.get_by_role("link", name="Pick peers by hand").click()
    page.get_by_label("Add Lucas Verhoef").click()
    page.get_by_label("Add Mei Tanaka").click()
    page.get_by_role("link", name="Show the profile among 2 peers").click()
    expect(first).to_contain_text("of 2 peers")
