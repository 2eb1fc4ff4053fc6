from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from corpus.errors import InputError
from corpus.invitations import first_account_path, invite
from corpus.members import change_role
from corpus.models import Invitation, Role, User
from tests.factories import PASSWORD, make_user

NEWCOMER = {"username": "nina", "password1": PASSWORD, "password2": PASSWORD}


def test_the_first_link_makes_the_site_manager_and_works_once(db, client):
    path = first_account_path()
    assert client.post(path, NEWCOMER).status_code == 302
    assert User.objects.get().is_superuser
    assert client.get(path).status_code == 404
    assert first_account_path() is None


def test_a_new_first_link_replaces_the_old_one(db, client):
    old = first_account_path()
    first_account_path()
    assert client.get(old).status_code == 404


def test_an_invitation_gives_a_newcomer_its_role_and_no_more(collection, manager, client):
    client.post(invite(collection, Role.ANNOTATOR, manager), NEWCOMER)
    member = collection.memberships.get(user__username="nina")
    assert (member.role, member.user.is_superuser) == (Role.ANNOTATOR, False)


def test_opening_a_link_does_not_use_it_up(collection, manager, outsider, client_of):
    path = invite(collection, Role.VIEWER, manager)
    client_of(outsider).get(path)
    assert not collection.memberships.filter(user=outsider)
    client_of(outsider).post(path)
    assert collection.memberships.get(user=outsider).role == Role.VIEWER


def test_an_invitation_never_lowers_a_role(collection, manager, client_of):
    client_of(manager).post(invite(collection, Role.VIEWER, manager))
    assert collection.memberships.get(user=manager).role == Role.MANAGER


def test_an_expired_invitation_is_refused(collection, manager, client):
    path = invite(collection, Role.VIEWER, manager)
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert "expired" in client.post(path, NEWCOMER).text
    assert not User.objects.filter(username="nina")


def test_links_carry_the_address_that_colleagues_reach(collection, manager, client_of, settings):
    settings.SHARED_URL = "http://lab.example:8000"
    page = client_of(manager).post(reverse("members", args=[collection.pk]), {"role": 2})
    assert 'value="http://lab.example:8000/join/' in page.text


def test_a_removed_manager_loses_access_and_their_links(collection, manager, client_of):
    leaver = make_user("leo", collection, Role.MANAGER)
    path, client = invite(collection, Role.MANAGER, leaver), client_of(leaver)
    change_role(collection.memberships.get(user=leaver), None)
    assert client.post(path).status_code == 404
    assert client.get(collection.get_absolute_url()).status_code == 404


def test_the_last_manager_stays(collection, manager):
    with pytest.raises(InputError, match="needs a manager"):
        change_role(collection.memberships.get(user=manager), Role.VIEWER)
