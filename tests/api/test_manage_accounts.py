from corpus.models import Role, User


def test_the_sites_manager_is_listed_as_what_she_is(api, collection, manager, at):
    root, boss = User.objects.create_superuser("root"), api(manager)
    assert boss.get(f"{at}/members")["site_managers"] == ["root"]
    url = f"/members/{collection.seats.create(user=root, role=Role.VIEWER).pk}"
    assert [each["role"] for each in boss.get(f"{at}/members")["items"]] == ["manager"] * 2
    boss.send("patch", url, {"role": "curator"}, 400)
    boss.send("delete", url, status=400)


def test_a_profile_is_granted_and_taken_back(api, collection, manager, viewer, client_of, at):
    boss, ada = api(manager), collection.people.create(name="Ada")
    wanted = {"role": "viewer", "person_id": ada.pk}
    revoked, used = (boss.post(f"{at}/invitations", wanted, 201)["link"] for _ in range(2))
    first, _ = boss.get(f"{at}/invitations")["items"]
    assert first["person_id"] == ada.pk
    boss.send("delete", f"/invitations/{first['id']}", status=204)
    assert client_of(viewer).post(revoked).status_code == 404
    client_of(viewer).post(used)
    assert viewer.seats.get().person == ada
    boss.send("delete", f"/members/{viewer.seats.get().pk}/profile", status=204)
    assert viewer.seats.get().person is None


def test_another_collections_profile_cannot_be_granted(api, manager, outsider, at):
    otto = outsider.seats.get().collection.people.create(name="Otto")
    api(manager).post(f"{at}/invitations", {"role": "viewer", "person_id": otto.pk}, 404)


def test_an_account_is_disabled_and_enabled(api, viewer, at):
    boss, caller = api(User.objects.create_superuser("root")), api(viewer)
    boss.send("patch", f"/accounts/{viewer.pk}", {"is_active": False})
    assert [each["is_active"] for each in boss.get("/accounts")["items"]] == [True, False]
    assert boss.send("patch", f"/accounts/{viewer.pk}", {"is_active": True})["is_active"]
    caller.get(at, 401)
