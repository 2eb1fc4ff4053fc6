import re
from datetime import timedelta

from django.contrib.sessions.models import Session
from django.urls import reverse
from django.utils import timezone

from corpus.models import Invitation, Role, User
from corpus.team import change_role, first_account_path, invite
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
    seat = collection.seats.get(user__username="nina")
    assert (seat.role, seat.user.is_superuser) == (Role.ANNOTATOR, False)


def test_opening_a_link_does_not_use_it_up(collection, manager, outsider, client_of):
    path = invite(collection, Role.VIEWER, manager)
    client_of(outsider).get(path)
    assert not collection.seats.filter(user=outsider)
    client_of(outsider).post(path)
    assert collection.seats.get(user=outsider).role == Role.VIEWER


def test_an_invitation_never_lowers_a_role(collection, manager, client_of):
    client_of(manager).post(invite(collection, Role.VIEWER, manager))
    assert collection.seats.get(user=manager).role == Role.MANAGER


def test_an_expired_invitation_is_refused(collection, manager, client):
    path = invite(collection, Role.VIEWER, manager)
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert "expired" in client.post(path, NEWCOMER).text
    assert not User.objects.filter(username="nina")


def test_links_carry_the_address_that_colleagues_reach(collection, manager, client_of, settings):
    settings.SHARED_URL = "http://lab.example:8000"
    page = client_of(manager).post(
        reverse("members", args=[collection.pk]), {"role": 2}, follow=True
    )
    assert 'value="http://lab.example:8000/join/' in page.text


def test_a_removed_manager_loses_access_and_their_links(collection, manager, client_of):
    leaver = make_user("leo", collection, Role.MANAGER)
    path, client = invite(collection, Role.MANAGER, leaver), client_of(leaver)
    change_role(collection.seats.get(user=leaver), None)
    assert client.post(path).status_code == 404
    assert client.get(collection.get_absolute_url()).status_code == 404


def test_a_reload_makes_no_second_link_and_the_link_is_not_stored(collection, manager, client_of):
    client, team = client_of(manager), reverse("members", args=[collection.pk])
    assert client.post(team, {"role": 2}).url == team
    assert "/join/" not in str([each.get_decoded() for each in Session.objects.all()])
    assert "/join/" in client.get(team).text
    assert "/join/" not in client.get(team).text
    assert Invitation.objects.count() == 1


def test_revoking_a_link_asks_first(collection, manager, client, client_of):
    path = invite(collection, Role.CURATOR, manager)
    url = reverse("invitation_revoke", args=[Invitation.objects.get().pk])
    assert "Revoke the link for a new curator?" in client_of(manager).get(url).text
    assert client.get(path).status_code == 200
    client_of(manager).post(url)
    assert client.get(path).status_code == 404


def test_a_link_names_the_role_that_one_will_have(collection, curator, manager, client_of):
    path = invite(collection, Role.VIEWER, manager)
    assert "Your role: curator" in client_of(curator).get(path).text
    assert "Your role: manager" in client_of(User.objects.create_superuser("root")).get(path).text


def test_a_profiles_link_says_whose_it_is_and_leads_there(collection, manager, client, client_of):
    ada = collection.people.create(name="Ada Byron")
    path = invite(collection, Role.VIEWER, manager, ada)
    assert "Ada Byron" in client_of(manager).get(reverse("members", args=[collection.pk])).text
    assert "Ada Byron" in client.get(path).text
    assert client.post(path, NEWCOMER).url == ada.get_absolute_url()
    for page in ("/", collection.get_absolute_url()):
        assert re.search(f'href="{ada.get_absolute_url()}">.*My profile', client.get(page).text)


def test_a_second_profile_replaces_the_first_only_by_choice(collection, manager, viewer, client_of):
    ada, bo = (collection.people.create(name=name) for name in ("Ada Byron", "Bo Chen"))
    client = client_of(viewer)
    client.post(invite(collection, Role.VIEWER, manager, ada))
    path = invite(collection, Role.VIEWER, manager, bo)
    assert "Keep Ada Byron" in client.get(path).text
    assert client.post(path).status_code == 400
    assert viewer.seats.get().person == ada
    client.post(path, {"giving_up": ada.pk})
    assert viewer.seats.get().person == bo
    client.post(invite(collection, Role.CURATOR, manager))
    assert viewer.seats.get().person == bo
