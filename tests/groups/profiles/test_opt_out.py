"""An opt-out is a promise of privacy, for every record that may be that person."""

import re
from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from corpus.accounts import issue_token
from corpus.documents import add_records, delete_document
from corpus.identity.staff_table import StaffRow
from corpus.models import Collection, Person, Role
from corpus.people.decisions import merge, opt_out, set_staff, split, tell_apart, undo
from corpus.people.refresh import refresh_people
from corpus.readers.record import Author
from groups.changes import create_group
from groups.origins import group_from_nearest
from kpsite.archive.restore import restore
from kpsite.archive.zip_file import archive_of, opened
from kpsite.backups import restore_backup, save_backup
from tests.access.calls import api_calls, page_calls
from tests.access.routes import API, PAGES, by_route
from tests.factories import run_jobs, start_as_upgraded
from tests.people import add_paper, record

ONE, TWO = "0000-0002-1825-0097", "0000-0001-5109-3700"
ABSTRACT = "Tidal turbines feed the island grid, and salt water wears their rotor bearings."


@pytest.fixture
def katy(collection):
    add_paper(collection, "Maps", Author("Katy Börner", ONE), "Ann Lee")
    add_paper(collection, "Atlas", "Borner, K", "Bo Ray")
    opt_out(person := collection.people.get(orcid=ONE))
    return person


def public(collection):
    return sorted(collection.people.public().values_list("name", flat=True))


def test_it_covers_likely_spellings_at_once_and_ends_with_them(collection, katy):
    assert public(collection) == ["Ann Lee", "Bo Ray"]
    opt_out(katy, False)
    assert public(collection) == ["Ann Lee", "Bo Ray", "K. Borner", "Katy Börner"]


def test_it_covers_later_imports_even_once_her_papers_are_gone(collection, katy):
    for document in collection.documents.all():
        delete_document(document)
    refresh_people(collection)
    for name in ("Boerner K", "Katy M. Borner", "BORNER, KM", "Börner Katy", "Borner"):
        add_paper(collection, name, name)
    add_paper(collection, "Married", Author("Katy Smith", ONE))
    assert public(collection) == []


def test_those_who_are_surely_someone_else_stay_public(collection, katy):
    add_paper(collection, "Bees", Author("Katy Börner", TWO), "Karl Börner")
    add_paper(collection, "Kin", Author("Katy Börner", ONE), "Kat Börner")
    assert public(collection) == ["Ann Lee", "Bo Ray", "Karl Börner", "Kat Börner", "Katy Börner"]
    assert not collection.people.public().filter(orcid=ONE)


def test_one_who_is_not_on_the_staff_is_withheld_as_a_coauthor(collection, katy, client):
    Collection.objects.update(published=True)
    set_staff(collection, [StaffRow("Bo Ray", "", "")])
    page = client.get(collection.people.get(name="Bo Ray").get_absolute_url()).text
    assert "Atlas" in page and "Borner" not in page


def test_a_manager_says_that_a_record_is_someone_else(collection, katy, manager, client_of):
    client, other = client_of(manager), collection.people.get(name="K. Borner")
    tab = reverse("people_withheld", args=[collection.pk])
    assert tab in client.get(other.get_absolute_url()).text
    assert "K. Borner" in client.get(tab, {"q": "Katy Börner"}).text
    client.post(reverse("person_merge", args=[katy.pk]), {"other": other.pk, "dismiss": ""})
    assert "K. Borner" in public(collection) and "K. Borner" not in client.get(tab).text

    # The manager spoke of one record. A new paper under those initials may be hers again.
    add_paper(collection, "Graphs", "Borner, K")
    add_paper(collection, "Globes", "Borner, K", "Bo Ray")
    shown = collection.people.public().get(name="K. Borner")
    titles = shown.authorships.values_list("document__title", flat=True)
    assert (shown, sorted(titles)) == (other, ["Atlas", "Globes"])
    undo(collection.person_changes.get())
    assert "K. Borner" not in public(collection)


def test_the_api_lists_withheld_records_and_tells_them_apart(collection, katy, manager, client):
    options = {"headers": {"Authorization": f"Bearer {issue_token(manager, 'test')}"}}
    [pair] = client.get(f"/api/v1/collections/{collection.pk}/withheld-authors", **options).json()[
        "items"
    ]
    url, body = f"/api/v1/people/{pair['person']['id']}/apart", {"others": [pair["other"]["id"]]}
    assert client.post(url, body, "application/json", **options).json()["kind"] == "apart"
    assert "K. Borner" in public(collection)


def test_it_outlives_merges_splits_and_their_undoing(collection, katy):
    add_paper(collection, "Ships", "Kay Sand")
    add_paper(collection, "Sails", "Sand, K.")
    add_paper(collection, "Globes", "Katy Börner")
    everyone_else = ["Ann Lee", "Bo Ray"]
    merged = merge(sand := collection.people.get(name="Kay Sand"), [katy])
    assert public(collection) == everyone_else
    sand.refresh_from_db()
    parted = split(sand, [collection.documents.get(title="Globes").pk])
    assert public(collection) == everyone_else
    refresh_people(collection)
    assert public(collection) == everyone_else
    undo(parted)
    undo(merged)
    refresh_people(collection)
    assert public(collection) == [*everyone_else, "K. Sand", "Kay Sand"]


def test_undoing_a_wrong_merge_frees_the_other_name(collection, katy):
    add_paper(collection, "Sails", "Sand, K.")
    add_paper(collection, "Ships", "Kay Sand")
    undo(merge(katy, [collection.people.get(name="Kay Sand")]))
    assert public(collection) == ["Ann Lee", "Bo Ray", "K. Sand", "Kay Sand"]


def test_someone_else_stays_so_when_she_is_merged(collection, katy):
    add_paper(collection, "Ships", "Katherine Börner")
    tell_apart(katy, [collection.people.get(name="K. Borner")])
    merge(collection.people.get(name="Katherine Börner"), [katy])
    assert public(collection) == ["Ann Lee", "Bo Ray", "K. Borner"]


@pytest.fixture
def cleared(collection, katy):
    add_paper(collection, "Bees", "Boerner, KM")
    tell_apart(katy, [collection.people.get(name="K. M. Boerner")])
    run_jobs()
    return ["Ann Lee", "Bo Ray", "K. M. Boerner"]


def test_an_archive_keeps_it_and_shows_nobody_before_it_is_looked_into(
    collection, cleared, tmp_path
):
    (path := tmp_path / "papers.kpsite").write_bytes(b"".join(archive_of(collection)))
    with opened(path) as archive:
        restore(archive, copy := Collection.objects.create(name="Copy"))
    assert public(copy) == []
    run_jobs()
    assert public(copy) == cleared
    undo(copy.person_changes.get())
    assert public(copy) == cleared[:2]


@pytest.mark.django_db(transaction=True)
def test_a_backup_keeps_it(collection, cleared, tmp_path):
    save_backup(path := tmp_path / "backup.zip")
    Collection.objects.all().delete()
    restore_backup(path)
    assert public(Collection.objects.get()) == cleared


def test_an_upgrade_shows_nobody_in_doubt_until_its_job_has_run(collection, katy):
    add_paper(other := Collection.objects.create(name="Other"), "Bees", "Cy Orr", "Di Fox")
    run_jobs()
    Person.objects.filter(name="Di Fox").update(name="Di (di@example.org) Fox")
    Person.objects.update(name_keys="", withheld=True, withheld_names="")
    import_module("corpus.migrations.0005_withheld_people").show_those_in_no_doubt(apps, None)
    assert (public(collection), public(other)) == ([], ["Cy Orr"])
    start_as_upgraded()
    run_jobs()
    assert (public(collection), public(other)) == (["Ann Lee", "Bo Ray"], ["Cy Orr", "Di Fox"])


def test_an_upgrade_takes_addresses_out_of_stored_names(collection):
    add_paper(collection, "Tides", "Doe, Ann (ann@example.org)", "bo@example.org")
    run_jobs()
    stored = {"name": "Ann (ann@example.org) Doe", "search_words": " ann ann@example doe org"}
    Person.objects.update(**stored, name_keys="", withheld=True)
    start_as_upgraded()
    run_jobs()
    assert public(collection) == ["Ann Doe"]
    assert "example" not in str(Person.objects.values().get())


def test_no_published_page_download_or_api_call_names_her(collection, client):
    spellings = ["Katy Börner", "Boerner, K", "Borner KM"]
    others = ["Ann Lee", "Bo Ray", "Doe, Cy (cy@example.org)"]
    written = [*zip(spellings, others, strict=True), ["Ann Lee", "Di Fox"], ["Bo Ray"]]
    add_records(
        collection, [record(f"Tides {n}", *w, abstract=ABSTRACT) for n, w in enumerate(written)]
    )
    run_jobs()
    people = list(collection.people.order_by("pk"))
    hers = [person for person in people if "rner" in person.name]
    ids = [person.pk for person in people]
    groups = [create_group(collection, n, "person", ids[s:]) for n, s in (("All", 0), ("Most", 1))]
    groups.append(group_from_nearest(collection, "", "person", hers[1].pk))
    run_jobs()
    Collection.objects.update(published=True)
    opt_out(hers[0])

    least = by_route(PAGES) | by_route(API)
    calls = [c for c in (*page_calls(), *api_calls()) if least.get(c.route) == Role.PUBLIC]
    extras = [{}, {"download": "csv"}, {"download": "phrases"}, {"download": "heat"}]
    extras += [{"q": "tidal turbines"}, {"q": "tidal", "format": "csv"}, {"q": "k"}]
    extras += [{"peers": "nearest", "picked": ",".join(map(str, ids))}]
    seen = ""
    for call in (c for c in calls if c.method == "GET" or c.body):
        call.body = call.body and {"text": "tidal turbines", "without": "Di Fox"}
        for person, group in ((people[1], groups[0]), (hers[1], groups[2])):
            objects = {"collections": collection, "people": person, "groups": group}
            chosen = [[group.pk], [group.pk, groups[1].pk]]["between" in call.pattern]
            asked = {"kind": "person", "member": person.pk, "group": chosen, "method": "contrast"}
            for extra in extras[: 1 if "/api/" in call.pattern else None]:
                seen += call.send(client, None, objects, asked | extra).getvalue().decode()
    assert all(name in seen for name in ("Ann Lee", "Cy Doe", "Similar researchers", "Bo Ray,"))
    assert not re.findall(r"(?i).{0,40}(?:b[oöe]+rner|example\.org)", seen)
    size = client.get(reverse("groups", args=[collection.pk])).context["page"][0].size
    assert size == len(people) - len(hers)
