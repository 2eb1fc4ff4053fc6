import io
import json
import random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from common.errors import InputError
from corpus.models import Collection
from groups.models import Hierarchy
from kpsite.archive import zip_file
from kpsite.archive.restore import check_empty, restore
from kpsite.archive.zip_file import archive_of
from tests.exports.archives import changed, members_of, packed, restored
from tests.factories import make_document


def test_a_row_that_does_not_fit_is_named_and_nothing_is_kept(world):
    members, target = members_of(world.collection), Collection.objects.create(name="Target")
    for table, values, cause in [
        ("documents", {"collection": 2}, "line 1: collection refers to something that is not"),
        ("documents", {"year": 10**30}, "line 1: year"),
        ("documents", {"title": None}, "line 1: title is empty"),
        ("documents", {"title": "a\0"}, "NUL"),
        ("documents", {"authors": ["Ann"]}, "line 1"),
        ("documents", {"edited": {"collection_id": 1}}, "line 1"),
        ("documents", {"id": 2}, "line 2: its id"),
        ("documents", {"pk": 1}, "pk is missing or unknown"),
        ("people", {"merged_into": 99}, "merged_into refers"),
        ("runs", {"method": "os.system"}, "no method"),
        ("runs", {"model": ""}, "lacks blobs/runs/1/model"),
        ("groups", {"kind": "user"}, "line 1: kind"),
        ("groups", {"created_at": "2024-01-01T00:00"}, "time zone"),
        ("corrections", {"hidden": True}, "does not fit the rest"),
        ("gold_entries", {"document": None, "person": 1}, "mixes up"),
        ("frozen_texts", {"data": {"title": "Tides"}}, "frozen_texts.jsonl, line 1"),
        ("report_items", {"papers": None}, "papers is empty"),
    ]:
        with pytest.raises(InputError, match=cause):
            restored(changed(members, table, **values), collection=target)
        check_empty(target)
    with pytest.raises(InputError, match="not empty"):
        restored(members, collection=world.collection)
    assert world.collection.documents.count() == 8


def test_an_archive_decides_no_path_and_reaches_no_other_row(world):
    Hierarchy.objects.create(collection=world.collection)
    foreign = make_document(Collection.objects.create(name="Other"))
    members = changed(members_of(world.collection), "hierarchy", vectors_file="/../../x.txt")
    members["blobs/hierarchy/1/vectors_file"] = members["../../y.txt"] = b"tide 1 2\n"
    members = changed(
        members, "runs", settings={"vectors_file": "v.txt"}, learned_from=[foreign.pk]
    )
    copy = restored(changed(members, "documents", digest=foreign.digest))
    folder, name = copy.hierarchy.vectors_file.name.split("/")
    assert folder == "vectors" and name.isalnum()
    assert (copy.runs.get().settings, copy.runs.get().learned_from) == ({}, [-1])
    assert not copy.documents.filter(digest=foreign.digest).exists()


def test_a_wrong_file_is_refused_before_a_collection_is_made(
    collection, curator, client_of, monkeypatch
):
    members, browser = members_of(collection), client_of(curator)
    newer = json.dumps({"format": "kpsite archive", "version": 2})

    def answer(content):
        upload = {"archive": SimpleUploadedFile("a.kpsite", content)}
        return browser.post(reverse("archive_restore"), upload).text

    assert "not a kpsite archive" in answer(packed({"a.txt": "text"}))
    assert "cut short" in answer(packed(members)[:-40])
    assert "Upgrade" in answer(packed(members | {"manifest.json": newer}))
    monkeypatch.setattr(zip_file, "UNPACKED_BYTES", 10)
    assert "larger than the limit" in answer(packed(members))
    assert Collection.objects.count() == 1
    upload = {"uploads": SimpleUploadedFile("a.kpsite", packed(members))}
    page = browser.post(reverse("import_new", args=[collection.pk]), upload)
    assert "Restore an archive" in page.text
    assert browser.get(reverse("export_archive", args=[collection.pk])).status_code == 403


def test_a_damaged_byte_is_refused_or_harmless(collection):
    make_document(collection)
    whole, dice = b"".join(archive_of(collection)), random.Random(0)
    for place in [*dice.sample(range(len(whole)), 12), len(whole) - 4]:
        damaged = bytearray(whole)
        damaged[place] ^= 0x7F
        target = Collection.objects.create(name="Target")
        try:
            with zip_file.opened(io.BytesIO(damaged)) as archive:
                restore(archive, target)
        except InputError:
            assert not target.documents.exists()
        else:
            assert target.documents.get().text == collection.documents.get().text


def test_work_done_during_a_download_never_breaks_the_archive(world):
    members = {}
    for name, pieces in zip_file._files(world.collection):
        members[name] = b"".join(p.encode() if isinstance(p, str) else p for p in pieces)
        if name == "documents.jsonl":
            world.groups[0].members.create(document=make_document(world.collection, tags=["new"]))
            world.documents[0].delete()
    assert restored(members).documents.count() == 8
