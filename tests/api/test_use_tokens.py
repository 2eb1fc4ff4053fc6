import re

from django.urls import reverse

from corpus.models import ApiToken
from corpus.team import change_role


def test_a_token_is_shown_once_stored_hashed_and_revoked(viewer, client_of, client, at):
    browser = client_of(viewer)
    secret = re.search(
        r"kp_[\w-]+", browser.post(reverse("tokens"), {"name": "Laptop"}, follow=True).text
    )[0]
    token = ApiToken.objects.get()
    assert secret not in str(vars(token)) and secret not in browser.get(reverse("tokens")).text

    def status():
        return client.get(f"/api/v1{at}", headers={"Authorization": f"Bearer {secret}"}).status_code

    assert "Revoke “Laptop”?" in browser.get(reverse("token_revoke", args=[token.pk])).text
    assert status() == 200
    assert ApiToken.objects.get().used_at
    browser.post(reverse("token_revoke", args=[token.pk]))
    assert status() == 401


def test_only_its_owner_revokes_a_token(api, viewer, manager, client_of):
    api(viewer)
    url = reverse("token_revoke", args=[ApiToken.objects.get().pk])
    assert client_of(manager).post(url).status_code == 404


def test_a_removed_members_token_loses_access_at_once(api, viewer, manager, at):
    caller = api(viewer)
    caller.get(at)
    change_role(viewer.seats.get(), None)
    caller.get(at, 404)
    assert caller.get("/collections")["items"] == []


def test_an_inactive_accounts_token_is_refused(api, viewer, at):
    caller = api(viewer)
    viewer.is_active = False
    viewer.save()
    caller.get(at, 401)


def test_a_session_cookie_is_no_token(manager, client_of, at):
    assert client_of(manager).delete(f"/api/v1{at}").status_code == 401


def test_the_pages_and_the_reference_work_under_the_security_policy(browse, viewer):
    page = browse(viewer)
    page.goto(reverse("tokens"))
    page.get_by_label("What will use it?").fill("Laptop")
    page.get_by_role("button", name="Make a token").click()
    assert page.get_by_label("Copy your token").input_value().startswith("kp_")
    page.reload()
    assert ApiToken.objects.count() == 1 and "kp_" not in page.content()
    page.get_by_role("link", name="API reference").click()
    page.get_by_text("/runs/{run_id}/extract").first.wait_for()
