import pytest
from django.core.management import call_command
from django.urls import reverse

from corpus.accounts import issue_token
from corpus.models import ApiToken, Role, User
from corpus.team import invite
from kpsite.archive.accounts import accounts_for
from tests.factories import PASSWORD, make_user

NEW = {"new_password1": "another long password", "new_password2": "another long password"}


def sign_in(client, name, password):
    return client.post(reverse("login"), {"username": name, "password": password})


def test_a_name_signs_in_whatever_its_letter_case(viewer, client):
    assert sign_in(client, "Victor", PASSWORD).status_code == 302


def test_guessing_locks_the_account_whatever_the_letter_case(viewer, client, settings):
    for attempt in range(settings.AXES_FAILURE_LIMIT):
        sign_in(client, "VICTOR" if attempt % 2 else "victor", "wrong")
    assert sign_in(client, "victor", PASSWORD).status_code == 429


def test_changing_a_password_signs_other_browsers_out(viewer, client_of):
    here, elsewhere = client_of(viewer), client_of(viewer)
    here.post(reverse("account"), {"old_password": PASSWORD, **NEW})
    assert here.get(reverse("account")).status_code == 200
    assert elsewhere.get(reverse("account")).status_code == 302


def test_only_the_site_manager_resets_a_password(viewer, manager, client_of):
    url = reverse("reset_password", args=[viewer.pk])
    assert client_of(manager).post(url, NEW).status_code == 403
    root = client_of(User.objects.create_superuser("root"))
    issue_token(viewer, "laptop")
    root.post(url, NEW)
    assert not ApiToken.objects.exists()
    viewer.refresh_from_db()
    assert viewer.check_password(NEW["new_password1"])
    assert root.get(reverse("accounts")).status_code == 200


@pytest.fixture
def root(db):
    return User.objects.create_superuser("root", password=PASSWORD)


def lock_out(client, name, settings):
    for _ in range(settings.AXES_FAILURE_LIMIT):
        sign_in(client, name, "wrong")
    assert sign_in(client, name, PASSWORD).status_code == 429


def test_a_reset_ends_that_accounts_lock_out(root, viewer, curator, client, client_of, settings):
    lock_out(client, "Victor", settings)
    lock_out(client, "carlos", settings)
    client_of(root).post(reverse("reset_password", args=[viewer.pk]), NEW)
    assert sign_in(client, "carlos", PASSWORD).status_code == 429
    assert sign_in(client, "victor", NEW["new_password1"]).status_code == 302


def test_the_command_lets_a_locked_out_site_manager_in(root, client, settings, monkeypatch):
    lock_out(client, "root", settings)
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW["new_password1"])
    call_command("changepassword", "root")
    assert sign_in(client, "root", NEW["new_password1"]).status_code == 302


def test_resetting_ones_own_password_keeps_one_signed_in(root, client_of):
    response = client_of(root).post(reverse("reset_password", args=[root.pk]), NEW, follow=True)
    assert response.resolver_match.url_name == "accounts"


def test_disabling_ends_logins_tokens_and_links_for_good(
    root, collection, manager, client, client_of
):
    boss, laptop = client_of(root), client_of(manager)
    token = {"Authorization": f"Bearer {issue_token(manager, 'script')}"}
    link = invite(collection, Role.MANAGER, manager)
    disable = reverse("account_disable", args=[manager.pk])
    assert "Disable maria?" in boss.get(disable).text
    assert client.get("/api/v1/collections", headers=token).status_code == 200

    assert "Enable" in boss.post(disable, follow=True).text
    assert "Disabled" in boss.get(reverse("members", args=[collection.pk])).text
    assert "is disabled" in sign_in(client, "maria", PASSWORD).text
    assert "is disabled" not in sign_in(client, "maria", "wrong").text

    boss.post(reverse("account_enable", args=[manager.pk]))
    assert laptop.get(reverse("account")).status_code == 302
    assert client.get("/api/v1/collections", headers=token).status_code == 401
    assert client.get(link).status_code == 404
    assert sign_in(client, "maria", PASSWORD).status_code == 302
    assert client.get(reverse("members", args=[collection.pk])).status_code == 200


def test_the_sites_manager_cannot_disable_herself(root, client_of):
    assert client_of(root).post(reverse("account_disable", args=[root.pk])).status_code == 400
    assert User.objects.get().is_active


def test_an_archives_stand_in_is_no_account_to_enable(root, client_of):
    [stand_in] = accounts_for(["anna"], None)
    client = client_of(root)
    assert "anna" not in client.get(reverse("accounts")).text
    for name in ("account_enable", "reset_password"):
        assert client.post(reverse(name, args=[stand_in.pk]), NEW).status_code == 404


def test_letter_case_is_ignored_in_any_alphabet(collection, manager, client):
    make_user("Émile")
    twin = {"username": "émile", "password1": PASSWORD, "password2": PASSWORD}
    assert "is taken" in client.post(invite(collection, Role.VIEWER, manager), twin).text
    assert sign_in(client, "éMILE", PASSWORD).status_code == 302
