from annotation.campaigns import set_open
from tests.factories import run_jobs


def accepting(*phrases):
    accepted = [{"kind": "accept", "phrase": phrase} for phrase in phrases]
    return {"actions": [*accepted, {"kind": "finish"}]}


def test_from_a_campaign_to_gold_and_a_report(api, courses, manager, annotator, curator, at):
    boss = api(manager)
    body = {"name": "Round", "annotators": ["anna", "carlos"], "search": "decision trees"}
    boss.post(f"{at}/campaigns", body | {"annotators": ["anna", "otto"]}, 400)
    boss.post(f"{at}/campaigns", body | {"per_item": 3}, 422)
    url = f"/campaigns/{boss.post(f'{at}/campaigns', body | {'unaided_percent': 100}, 201)['id']}"
    assert boss.get(f"{url}/agreement") == {"f1": None, "alpha": None, "items": 0}
    for user, own in ((annotator, "pruning"), (curator, "students")):
        caller = api(user)
        actions = f"/annotations/{caller.post(f'{url}/next')['id']}/actions"
        assert caller.post(actions, accepting("decision trees", own))["stage"] == "finished"
        boss.post(actions, accepting("forged"), 404)
        caller.post(f"{url}/next", status=204)
    assert boss.get(url)["complete"] == 1 and boss.get(f"{url}/agreement")["f1"] == 0.5
    [item] = boss.get(f"{url}/disputes")["items"]
    boss.post(f"{url}/items/{item['id']}/rulings", {"phrase": "pruning", "keep": True}, 204)
    source = boss.post(f"{url}/freeze", {"name": "v1"}, 201)["source"]
    [gold] = boss.get(f"{at}/gold/{source}")["items"]
    assert gold["keyphrases"] == [["decision trees"], ["pruning"]]
    report = f"/reports/{boss.post(f'{at}/reports', {'gold': source}, 202)['id']}"
    assert boss.get(report)["verdict"] is None
    run_jobs()
    assert boss.get(report)["leaderboard"][0]["scores"]["r@15"] == 0.5


def test_an_action_sent_twice_is_applied_once(api, courses, annotator, at):
    caller, url = api(annotator), f"/documents/{courses.documents[0].pk}/review"
    caller.get(url, 404)
    add = {"kind": "add", "phrase": "pruning", "id": "a1"}
    caller.post(url, {"actions": [add, {"kind": "reject", "phrase": "pruning"}]})
    assert caller.post(url, {"actions": [add]})["keyphrases"] == []
    assert len(caller.post(url, accepting("forests", " "))["refusals"]) == 1
    assert caller.get(f"{at}/gold/reviewed")["items"][0]["keyphrases"] == [["forests"]]


def test_an_annotator_sees_no_other_labels_until_the_campaign_closes(api, world, manager, at):
    world.campaign.annotators.add(manager)
    set_open(world.campaign, True)
    caller, document = api(manager), f"/documents/{world.documents[0].pk}"
    campaign = f"/campaigns/{world.campaign.pk}"
    lists = {
        f"{at}/gold/supplied": (6, 8),
        f"{at}/gold/version:{world.version.pk}": (0, 2),
        f"{at}/gold/campaign:{world.campaign.pk}": (0, 2),
        f"{campaign}/annotations": (0, 4),
        f"{campaign}/disputes": (0, 2),
        f"/reports/{world.report.pk}/items": (0, 2),
        f"/runs/{world.run.pk}/results": (6, 8),
    }
    before = [caller.get(url)["count"] for url in lists]
    shown = caller.get(document)
    assert (shown["blinded"], shown["supplied_keyphrases"], shown["result"]) == (True, None, None)
    caller.send("patch", document, {"keyphrases": []}, 403)
    caller.post(f"{document}/review", accepting("x"), 403)
    caller.get(f"{at}/exports/archive", 403)
    caller.send("patch", campaign, {"is_open": False})
    after = [caller.get(url)["count"] for url in lists]
    assert list(zip(before, after, strict=True)) == list(lists.values())


def test_only_curators_see_gold_that_is_not_frozen(api, world, annotator, at):
    caller = api(annotator)
    caller.get(f"{at}/gold/campaign:{world.campaign.pk}", 403)
    work = caller.get(f"/campaigns/{world.campaign.pk}/annotations")["items"]
    assert [each["annotator"] for each in work] == ["anna"] * 2 and work[0]["judgements"]
