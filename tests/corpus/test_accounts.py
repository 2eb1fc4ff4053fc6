from django.urls import reverse

from corpus.models import ApiToken, User
from kpsite.api.tokens import issue_token
from tests.factories import PASSWORD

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
