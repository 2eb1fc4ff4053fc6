"""A refusal is said on the page where one can try again."""

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse

from corpus.models import Collection, Role
from groups.changes import create_group
from tests.access.calls import page_calls
from tests.access.world import build_world
from tests.factories import make_document, run_jobs

GONE = 987654


def page_of(response):
    """The address of the page that holds the refusal."""
    return response.context["request"].refusal.address


@pytest.fixture
def here(collection):
    return collection.get_absolute_url()


@pytest.fixture
def papers(collection):
    made = [
        make_document(collection, f"{name} on tides", [f"{name} Lee"], id=name)
        for name in ("Ada", "Bo", "Cy")
    ]
    run_jobs()
    return made


def test_no_route_refuses_on_a_bare_page(collection, manager, viewer, client_of):
    _, objects = build_world(collection, manager)
    nonsense = dict.fromkeys(("group", "run", "member", "download", "format", "source"), GONE)
    refused = 0
    for client in (client_of(manager), client_of(viewer)):
        for call in page_calls():
            if call.route not in ("logout", "join", "health"):
                with transaction.atomic():
                    response = call.send(client, manager, objects, nonsense)
                    transaction.set_rollback(True)
                if response.status_code in (400, 403, 404):
                    refused += 1
                    assert "That did not work" not in response.text, call.pattern
                    assert "notice" in response.text, call.pattern
    assert refused > 100


def test_a_deleted_group_is_left_out_of_an_address(collection, papers, here, manager, client_of):
    Collection.objects.update(published=True)
    ada = collection.people.get(name="Ada Lee").get_absolute_url()
    kept = create_group(collection, "Kept", "document", [paper.pk for paper in papers]).pk
    compare = f"{here}compare/?kind=document&member={papers[0].pk}"
    rest = f"group=everyone&group={kept}"
    for client in (client_of(manager), Client()):
        for address, shown in {
            f"{here}people/?q=Ada&group={GONE}": f"{here}people/?q=Ada",
            f"{here}people/?group={GONE}&download=csv": f"{here}people/",
            f"{here}experts/?q=tides&group={GONE}": f"{here}experts/?q=tides",
            f"{ada}?peers=group:{GONE}": ada,
            f"{compare}&group={GONE}&group={GONE + 1}&{rest}": f"{compare}&{rest}",
        }.items():
            response = client.get(address)
            assert (response.status_code, page_of(response)) == (404, shown)
            assert "The group that this address names is no longer here" in response.text


def test_a_deleted_groups_own_page_leads_back(here, manager, client_of):
    client, address = client_of(manager), reverse("group", args=[GONE])
    response = client.get(address, headers={"Referer": f"http://testserver{here}groups/"})
    assert page_of(response) == f"{here}groups/" and "That group has been deleted" in response.text
    assert page_of(client.get(address)) == "/"
    fragment = client.get(address, headers={"HX-Request": "true"})
    assert fragment.text.startswith("That group has been deleted")


@pytest.mark.parametrize(
    "export", [f"profiles/?group={GONE}", f"keyphrases/?run={GONE}", "gold/?source=version:9"]
)
def test_a_refused_export_shows_the_export_page(papers, here, viewer, client_of, export):
    response = client_of(viewer).get(f"{here}exports/{export}&format=csv")
    assert response.status_code in (400, 404) and page_of(response) == f"{here}exports/"
    assert "leaves it out" not in response.text


def test_the_page_that_one_came_from_has_its_own_access_check(here, outsider, client_of):
    came_from = {"Referer": f"http://testserver{here}members/"}
    response = client_of(outsider).get(reverse("group", args=[GONE]), headers=came_from)
    assert page_of(response) == "/" and "Papers" not in response.text


def test_forms_on_the_page_go_to_its_own_address(here, manager, client_of):
    url, team = reverse("member_change", args=[manager.seats.get().pk]), f"{here}members/"
    came_from = {"Referer": f"http://testserver{team}"}
    response = client_of(manager).post(url, {"role": Role.VIEWER}, headers=came_from)
    assert (response.status_code, page_of(response)) == (400, team)
    assert f'<form action="{team}" class="card" method="post">' in response.text


@pytest.mark.parametrize(
    "source", ["http://elsewhere.example/", "http://testserver//x/", "http://["]
)
def test_another_site_cannot_fill_in_a_form(here, manager, client_of, source):
    client = client_of(manager)
    client.handler.enforce_csrf_checks = True
    response = client.post(f"{here}settings/", {"name": "Planted"}, headers={"Referer": source})
    assert response.status_code == 403 and "Planted" not in response.text


def test_the_page_is_found_behind_a_proxy_that_hides_the_host(here, viewer, client_of, settings):
    settings.PUBLIC_URL = "http://phrases.example.org"
    came_from = {"Referer": f"{settings.PUBLIC_URL}{here}jobs/"}
    assert page_of(client_of(viewer).get(f"{here}members/", headers=came_from)) == f"{here}jobs/"


def test_a_password_is_never_sent_back(db):
    sent, came_from = {"username": "vic", "password": "hush"}, "http://testserver/login/"
    response = Client(enforce_csrf_checks=True).post(
        "/login/", sent, headers={"Referer": came_from}
    )
    assert page_of(response) == "/login/" and "vic" in response.text and "hush" not in response.text


def test_too_much_at_once_keeps_the_form(here, manager, client_of, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100
    response = client_of(manager).post(f"{here}settings/", {"description": "a" * 200})
    assert page_of(response) == f"{here}settings/" and "too much at once" in response.text


def test_a_buttons_address_is_not_a_blank_page(manager, client_of):
    response = client_of(manager).get(reverse("logout"))
    assert (response.status_code, page_of(response)) == (405, "/")


def test_signing_in_again_leads_back_to_the_form(here, client):
    came_from = {"Referer": f"http://testserver{here}settings/"}
    response = client.post(f"{here}settings/", headers=came_from, follow=True)
    assert response.context["next"] == f"{here}settings/" and "nothing was changed" in response.text


def test_a_refused_form_keeps_what_was_typed(collection, here, manager, browse):
    page, typed = browse(manager), 'Tides </script><b>& "waves"'
    page.goto(f"{here}settings/")
    page.get_by_label("Description").fill(typed)
    page.context.clear_cookies(name="kpsite_csrf")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("alert").get_by_text("That form had expired").wait_for()
    page.wait_for_load_state()
    assert page.get_by_label("Description").input_value() == typed
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Settings saved").wait_for()
    assert Collection.objects.get().description == typed


def test_a_refused_export_keeps_its_choices(collection, papers, here, manager, browse):
    page = browse(manager)
    page.goto(f"{here}exports/")
    group = create_group(collection, "Tides", "document", [paper.pk for paper in papers])
    page.reload()
    form = page.locator("form", has=page.get_by_label("Members"))
    form.get_by_label("Members").select_option(label="Tides")
    group.delete()
    form.get_by_role("button", name="CSV").click()
    page.get_by_role("alert").get_by_text("no longer here").wait_for()
    page.wait_for_url(f"**{here}exports/")
    page.reload()
    assert "no longer here" not in page.content()


def test_a_double_click_makes_one_link(collection, here, manager, browse):
    page = browse(manager)
    page.goto(f"{here}members/")
    click = "button => { button.click(); setTimeout(() => button.click(), 5) }"
    page.get_by_role("button", name="Make a link").evaluate(click)
    page.get_by_label("Send this link").wait_for()
    assert collection.invitations.count() == 1
