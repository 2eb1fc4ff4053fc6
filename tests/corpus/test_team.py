import pytest
from django.urls import reverse

from common.errors import InputError
from corpus.access import access_to
from corpus.models import Role, User
from corpus.team import change_role
from tests.factories import make_user


@pytest.fixture
def team(collection):
    return reverse("members", args=[collection.pk])


def url_for(name, user):
    return reverse(name, args=[user.seats.get().pk])


def test_the_last_manager_who_can_sign_in_stays(collection, manager):
    leo = make_user("leo", collection, Role.MANAGER)
    User.objects.filter(pk=leo.pk).update(is_active=False)
    with pytest.raises(InputError, match="needs a manager"):
        change_role(manager.seats.get(), Role.VIEWER)
    change_role(leo.seats.get(), None)
    assert collection.seats.get().user == manager


def test_the_sites_manager_is_neither_demoted_nor_removed(collection, manager, client_of, team):
    root, client = User.objects.create_superuser("root"), client_of(manager)
    assert "also a manager here: <strong>root" in client.get(team).text
    collection.seats.create(user=root, role=Role.VIEWER)
    page = client.get(team).text
    assert "Manages the site" in page and "Role of root" not in page
    for name in ("member_change", "member_remove"):
        response = client.post(url_for(name, root), {"role": Role.CURATOR})
        assert response.status_code == 400 and "root manages the site" in response.text
    assert root.seats.get().actual_role == Role.MANAGER


def test_the_sites_manager_can_have_a_profile(collection):
    root, ada = User.objects.create_superuser("root"), collection.people.create(name="Ada")
    collection.seats.create(user=root, role=Role.VIEWER, person=ada)
    access = access_to(collection, root)
    assert (access.role, access.person_id) == (Role.MANAGER, ada.pk)


def test_removing_a_member_asks_first(manager, viewer, client_of, team):
    client, url = client_of(manager), url_for("member_remove", viewer)
    assert f'href="{url}"' in client.get(team).text
    assert "Remove victor from “Papers”?" in client.get(url).text
    assert viewer.seats.exists()
    assert "victor was removed" in client.post(url, follow=True).text
    assert not viewer.seats.exists()


def test_stepping_down_asks_first(collection, manager, client_of):
    make_user("leo", collection, Role.MANAGER)
    client, url = client_of(manager), url_for("member_change", manager)
    asked = client.post(url, {"role": Role.VIEWER})
    assert 'name="role" value="1"' in asked.text
    assert manager.seats.get().role == Role.MANAGER
    assert client.post(url, asked.context["sent"], follow=True).status_code == 200
    assert manager.seats.get().role == Role.VIEWER


def test_team_shows_a_members_profile_and_unlinks_it(collection, manager, viewer, client_of, team):
    ada = collection.people.create(name="Ada Byron")
    viewer.seats.update(person=ada)
    client, url = client_of(manager), url_for("member_unlink", viewer)
    assert f'{ada.get_absolute_url()}">Ada Byron' in client.get(team).text
    assert "Unlink victor from the profile of Ada Byron?" in client.get(url).text
    client.post(url)
    assert viewer.seats.get().person is None
    assert client_of(viewer).post(reverse("profile_opt_out", args=[ada.pk])).status_code == 403


def test_inviting_to_a_profile_again_tells_of_the_first(
    collection, manager, viewer, client_of, team
):
    ada = collection.people.create(name="Ada <Byron>")
    client, url = client_of(manager), reverse("profile_invite", args=[ada.pk])
    first = client.post(url, follow=True)
    assert first.redirect_chain == [(team, 302)]
    assert "Send this link to <strong>Ada &lt;Byron&gt;" in first.text
    viewer.seats.update(person=ada)
    second = client.post(url, follow=True).text
    assert "already linked to victor" in second and "1 earlier link to this profile" in second
