from django.core.files.uploadedfile import SimpleUploadedFile

from groups import experts
from tests.factories import run_jobs


def phrases(listed):
    return [each["phrase"].lower() for each in listed]


def test_a_group_is_made_changed_and_ranked(api, courses, curator, outsider, at):
    caller, ids = api(curator), [each.pk for each in courses.documents]
    url = f"/groups/{caller.post(f'{at}/groups', {'name': 'Mine', 'members': ids[:2]}, 201)['id']}"
    caller.send("patch", url, {"name": "Ours", "add": ids[2:4], "remove": ids[1:2]})
    caller.send("patch", url, {"name": "Lost", "add": [10**9]}, 400)
    run_jobs()
    members = {each["id"]: each for each in caller.get(f"{url}/members", top=5)["items"]}
    assert set(members) == {ids[0], *ids[2:4]} and caller.get(url)["name"] == "Ours"
    assert "decision trees" in phrases(members[ids[0]]["ranking"]["keyphrases"])
    assert "machine learning" in phrases(caller.get(f"{url}/themes"))
    table = SimpleUploadedFile("g.csv", b"group,member\nStaff,Ada Lindqvist\nStaff,Elif Tanaka\n")
    [staff] = caller.upload(f"{at}/groups/table", 201, table=table, kind="person")
    assert (staff["name"], staff["kind"]) == ("Staff", "person")


def test_a_profile_is_the_pages_and_only_its_owner_corrects_it(api, courses, viewer, client_of):
    ada, caller = courses.people["Ada"], api(viewer)
    url, hide = f"/people/{ada.pk}", {"action": "hide", "phrase": "decision trees"}
    listed = caller.get(url)["distinctive"]
    on_page = client_of(viewer).get(ada.get_absolute_url()).context["profile"].distinctive
    assert phrases(listed) == [each.phrase.lower() for each in on_page]
    assert "decision trees" in phrases(listed) and listed[0]["sources"][0]["sentences"]
    caller.post(f"{url}/corrections", hide, 403)
    viewer.seats.update(person=ada)
    assert caller.post(f"{url}/corrections", hide)[0]["hidden"]
    assert "decision trees" not in phrases(caller.get(url, peers="nearest")["distinctive"])


def test_the_public_gets_few_searches_and_nobody_who_opted_out(
    api, courses, manager, at, monkeypatch
):
    monkeypatch.setattr(experts, "SEARCHES_A_MINUTE", 1)
    monkeypatch.setattr(experts, "this_minute", lambda: 1)
    url, search = f"/people/{courses.people['Ada'].pk}", {"text": "decision trees"}
    api(manager).send("patch", at, {"published": True})
    api(manager).send("put", f"{url}/visibility", {"opted_out": True}, 204)
    best = api(manager).post(f"{at}/experts", search)["items"][0]
    assert best["person"]["name"] == "Ada Lindqvist" and best["papers"]
    api().get(url, 404)
    assert "Lindqvist" not in str([api().get(f"{at}/people"), api().post(f"{at}/experts", search)])
    api().post(f"{at}/experts", search, 429)


def test_the_three_comparisons(api, courses, viewer, at):
    caller, member, at = api(viewer), courses.documents[0].pk, f"{at}/comparisons"
    groups = [group.pk for group in courses.groups]
    shifts = caller.get(f"{at}/across", member=member, group=groups)["shifts"]
    own, other = next(s["places"] for s in shifts if s["phrase"].lower() == "decision trees")
    assert (own["peers_using"], own["peer_count"], other["peer_count"]) == (0, 3, 4)
    assert (own["peers"], other["peers"]) == ("machine learning", "marketing") and own["rank"]
    within = caller.get(f"{at}/within", member=member, group=groups[0])
    assert "decision trees" in phrases(within["only"])
    sides = caller.get(f"{at}/between", group=groups)["sides"]
    assert "marketing" in " ".join(phrases(sides[1]["phrases"]))
    assert caller.get(f"{at}/between", group=groups, format="jsonl").startswith(b'{"covered_by"')
    assert caller.get(f"{at}/why-not", member=member, group="everyone", phrase="zebra")["reason"]
