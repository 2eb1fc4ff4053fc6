from django.core.files.uploadedfile import SimpleUploadedFile

from corpus.models import Collection
from tests.factories import make_document, run_jobs

TEXT = "Tidal turbines feed the island grid. Salt water wears the tidal turbines."


def test_a_posted_text_gives_phrases_with_their_places(api, viewer):
    body = {"title": "🌊 Tidal power", "text": f"Keywords: secret gold\n\n{TEXT}"}
    found = api(viewer).post("/extract", body | {"settings": {"stop_phrases": ["island grid"]}})
    phrases = {each["key"]: each for each in found["keyphrases"]}
    assert [found["text"][a:b].lower() for a, b in phrases["tidal turbine"]["spans"]] == [
        "tidal turbines"
    ] * 2
    assert not {"secret gold", "island grid"} & set(phrases)
    assert found["provenance"]["method"] == "ranker"
    api().post("/extract", body, 401)


def test_a_collection_is_made_changed_and_deleted(api, viewer):
    caller = api(viewer)
    caller.post("/collections", {"name": " "}, 422)
    at = f"/collections/{caller.post('/collections', {'name': 'Reports'}, 201)['id']}"
    caller.send("patch", at, {"stop_phrases": ["case study"], "published": True})
    shown = caller.get(at)
    assert (shown["name"], shown["role"]) == ("Reports", "manager")
    assert (shown["stop_phrases"], shown["published"]) == (["case study"], True)
    caller.send("delete", at, status=204)
    assert not Collection.objects.filter(name="Reports").exists()


def test_deleting_human_work_says_how_much_and_asks_first(api, world, manager, at):
    message = api(manager).send("delete", at, None, 409)["message"]
    assert "11 judgements" in message and "1 profile correction" in message
    api(manager).send("delete", f"{at}?confirm=true", status=204)


def test_pages_lead_through_a_list(api, collection, viewer, at, django_assert_max_num_queries):
    titles = [make_document(collection, f"Paper {number}").title for number in range(5)]
    caller, seen, url = api(viewer), [], f"/api/v1{at}/documents?page_size=2"
    while url:
        with django_assert_max_num_queries(6):
            page = caller.client.get(url).json()
        seen, url = seen + [each["title"] for each in page["items"]], page["next"]
    assert (seen, page["count"]) == (titles, 5)
    assert caller.get(f"{at}/documents", page=9)["items"] == []


def test_an_edit_changes_only_what_is_sent_and_outlives_a_new_post(api, curator, at):
    caller = api(curator)
    body = {
        "id": "t1",
        "title": "Tides",
        "abstract": TEXT,
        "authors": ["Lee, Ann"],
        "tags": ["sea"],
    }
    url = f"/documents/{caller.post(f'{at}/documents', body, 201)['id']}"
    caller.send("patch", url, {"year": 2024, "tags": ["energy", "sea"]})
    caller.post(f"{at}/documents", body, 200)
    run_jobs()
    shown = caller.get(url)
    assert (shown["year"], shown["tags"], shown["authors"]) == (
        2024,
        ["energy", "sea"],
        ["Lee, Ann"],
    )
    assert "tidal turbine" in [each["key"] for each in shown["result"]["keyphrases"]]


def test_files_are_previewed_corrected_and_then_stored(api, curator, collection, at):
    caller = api(curator)
    file = SimpleUploadedFile("a.csv", f"id,title,blurb\n1,Tides,{TEXT}\n2,,\n".encode())
    url = f"/imports/{caller.upload(f'{at}/imports', 202, files=[file])['id']}"
    caller.post(f"{url}/confirm", status=400)
    run_jobs()
    assert caller.get(url)["preview"]["total"] == 1 and not collection.documents.exists()
    caller.post(f"{url}/columns", {"columns": {"blurb": "body"}}, 202)
    run_jobs()
    caller.post(f"{url}/confirm", status=202)
    run_jobs()
    assert caller.get(url)["counts"].items() >= {"new": 1, "refused": 1}.items()
    assert [note["line"] for note in caller.get(f"{url}/notes", outcome="refused")["items"]] == [3]
    assert collection.documents.get().body == TEXT


def test_a_run_is_cancelled_retried_read_and_used_on_a_new_text(api, courses, manager, at):
    caller = api(manager)
    run = caller.post(f"{at}/runs", {"method": "tfidf", "settings": {"top": 3}}, 202)
    job, url = f"/jobs/{run['job']['id']}", f"/runs/{run['id']}"
    assert caller.post(f"{job}/cancel")["state"] == "cancelled"
    assert caller.post(f"{job}/retry")["is_active"]
    run_jobs()
    assert [len(each["keyphrases"]) for each in caller.get(f"{url}/results")["items"]] == [3] * 8
    assert caller.post(f"{url}/extract", {"text": TEXT})["provenance"]["method"] == "tfidf"
    assert caller.post(f"{url}/default")["is_default"]
