from django.core.files.uploadedfile import SimpleUploadedFile

from corpus.models import Collection
from groups.models import Hierarchy
from tests.evaluation.helpers import add_analysed, invented_records
from tests.factories import make_document, run_jobs


def test_members_are_invited_changed_and_removed(api, manager, viewer, outsider, client_of, at):
    boss = api(manager)
    client_of(outsider).post(boss.post(f"{at}/invitations", {"role": "curator"}, 201)["link"])
    members = {each["username"]: each for each in boss.get(f"{at}/members")["items"]}
    assert members[outsider.username]["role"] == "curator"
    own, theirs = (f"/members/{members[user.username]['id']}" for user in (manager, viewer))
    assert boss.send("patch", theirs, {"role": "annotator"})["role"] == "annotator"
    boss.send("patch", theirs, {"role": "public"}, 422)
    boss.send("delete", own, status=400)
    boss.send("delete", theirs, status=204)
    api(viewer).get(at, 404)


def test_authors_are_merged_split_and_put_back(api, collection, manager, at):
    first = make_document(collection, "Tides", authors=["Ann Lee"])
    make_document(collection, "Waves", authors=["Ann Marie Lee-Chen"])
    elsewhere = Collection.objects.create(name="Other").people.create(name="Ann Lee")
    run_jobs()
    boss, (kept, other) = api(manager), collection.people.order_by("pk")
    boss.post(f"/people/{kept.pk}/merge", {"others": [other.pk, elsewhere.pk]}, 400)
    boss.post(f"/people/{kept.pk}/merge", {"others": [other.pk]}, 201)
    split = boss.post(f"/people/{kept.pk}/split", {"documents": [first.pk]}, 201)
    assert kept.authorships.count() == 1
    assert boss.post(f"/author-changes/{split['id']}/undo")["undone"]
    assert kept.authorships.count() == 2
    changes = boss.get(f"{at}/author-changes")["items"]
    assert [each["kind"] for each in changes] == [
        "split",
        "merge",
    ]


def test_doubts_about_authors_are_listed_until_dismissed(api, collection, manager, at):
    ann, other = (collection.people.create(name=name) for name in ("Ann Lee", "A. Lee"))
    collection.suggestions.create(person=ann, other=other, reason="initials")
    collection.suggestions.create(person=other, reason="topics", dismissed=True)
    [doubt] = api(manager).get(f"{at}/author-doubts")["items"]
    assert (doubt["person"]["name"], doubt["other"]["name"]) == ("Ann Lee", "A. Lee")


def test_a_lesson_is_adopted_and_rolled_back(api, collection, manager, at):
    add_analysed(collection, invented_records(25))
    boss = api(manager)
    url = f"/lessons/{boss.post(f'{at}/lessons', {'gold': 'supplied'}, 202)['id']}"
    assert boss.get(url)["findings"] == []
    run_jobs()
    [finding] = boss.get(url)["findings"]
    assert finding["learned"] == finding["curve"][-1][1] > finding["current"]
    assert not boss.post(f"{url}/roll-back")["in_use"]
    assert boss.post(f"{url}/adopt")["run_id"] == boss.get(f"{at}/runs")["items"][0]["id"]


def test_a_hierarchy_file_stays_until_it_is_dropped(api, manager, at):
    boss, url = api(manager), f"{at}/hierarchy"
    assert boss.get(url)["held_out_auc"] is None
    boss.upload(url, 400, topics=SimpleUploadedFile("flat.txt", b"Tides"))
    contents = SimpleUploadedFile("book.txt", b"1 Energy\n1.1 Tidal power\n1.2 Wind power\n")
    assert boss.upload(url, 202, topics=contents)["job"]["is_active"]
    assert boss.upload(url, 202, seed=3)["topics_name"] == "book.txt"
    assert Hierarchy.objects.get().topics
    dropped = boss.upload(url, 202, drop_topics=True)
    assert (dropped["topics_name"], dropped["seed"]) == ("", 3)
