import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from corpus.imports import stages, uploads
from corpus.imports.intake import store_records
from corpus.jobs.control import cancel_job, retry_job
from corpus.models import StagedBatch, UploadPart
from corpus.readers.record import Record
from kpsite.cli import main
from tests.factories import make_document, run_jobs

TABLE = 'id,title,blurb\n1,<b>Tides</b>,Twice a day.\n2,"Open,Never closed.\n3,Soil,Wet.\n'
pytestmark = pytest.mark.usefixtures("without_keyphrases")


@pytest.fixture
def client(client_of, curator):
    return client_of(curator)


def files(**contents):
    named = (
        SimpleUploadedFile(name.replace("_", "."), text.encode()) for name, text in contents.items()
    )
    return {"uploads": list(named)}


@pytest.fixture
def upload(client, collection, monkeypatch):
    monkeypatch.setattr(uploads, "PART_BYTES", 16)
    client.post(reverse("import_new", args=[collection.pk]), files(a_csv=TABLE, empty_txt=""))
    run_jobs()
    return collection.imports.get()


def confirm(client, upload, **data):
    client.post(reverse("import_confirm", args=[upload.pk]), data)
    run_jobs()
    return client.get(upload.get_absolute_url()).text


def test_the_preview_shows_records_refusals_and_columns_before_anything_is_stored(client, upload):
    page = client.get(upload.get_absolute_url()).text
    for shown in ("2 records found", "&lt;b&gt;Tides", "a.csv, line 3", "empty.txt", "blurb"):
        assert shown in page
    assert not upload.collection.documents.exists()


def test_a_corrected_mapping_is_previewed_and_then_used(client, upload):
    assert "Nothing has been stored yet" in confirm(client, upload, column_2="abstract")
    assert "a quotation mark opens" in confirm(client, upload).lower()
    stored = upload.collection.documents.order_by("pk").values_list("abstract", flat=True)
    assert list(stored) == ["Twice a day.", "Wet."]
    assert not UploadPart.objects.exists()
    assert not StagedBatch.objects.exists()


def test_an_import_can_be_cancelled_and_retried_and_its_steps_run_twice(client, upload):
    stages.confirm_import(upload.pk, None)
    upload.refresh_from_db()
    cancel_job(upload.job_id)
    assert "Retry" in client.get(upload.get_absolute_url()).text
    staged = [upload.staged.get().pk]
    stages.store_staged(upload.job, staged)
    stages.store_staged(upload.job, staged)
    retry_job(upload.job_id)
    run_jobs()
    upload.refresh_from_db()
    assert (upload.stage, upload.tally["new"], upload.tally["unchanged"]) == ("done", 2, 0)


def test_a_discarded_upload_leaves_nothing(client, upload):
    client.post(reverse("import_discard", args=[upload.pk]))
    assert not UploadPart.objects.exists()
    assert not upload.collection.documents.exists()


def test_conflicts_are_shown_and_can_all_be_added(client, upload):
    make_document(upload.collection, "Stored paper", id="3")
    page = confirm(client, upload)
    assert "a document with the id 3 has another title" in page
    assert "Stored paper" in page
    client.post(reverse("import_add_conflicts", args=[upload.pk]))
    run_jobs()
    assert upload.collection.documents.count() == 3


def test_only_curators_import(client_of, upload, annotator, outsider):
    document = make_document(upload.collection, id="1")
    note = store_records(upload.collection, [Record(id="1", title="Other")]).notes.get()
    names = {
        upload.collection: ("import_new", "import_paste"),
        upload: ("import", "import_confirm", "import_discard", "import_add_conflicts"),
        note: ("import_settle",),
        document: ("document_attach",),
    }
    urls = [reverse(name, args=[target.pk]) for target in names for name in names[target]]
    for user, status in ((annotator, 403), (outsider, 404)):
        assert {client_of(user).post(url).status_code for url in urls} == {status}


def test_a_pasted_text_becomes_one_document_however_often_it_is_sent(client, collection):
    text = "Tidal turbines\r\n\r\nDivers inspect them.\r\nKeywords: tides, divers"
    for _ in range(2):
        response = client.post(reverse("import_paste", args=[collection.pk]), {"text": text})
    document = collection.documents.get()
    assert (document.title, document.body) == ("Tidal turbines", "Divers inspect them.")
    assert (document.keyphrases, response.url) == (["tides", "divers"], document.get_absolute_url())


def test_pasted_bibtex_goes_to_a_preview(client, collection):
    client.post(reverse("import_paste", args=[collection.pk]), {"text": "@misc{k, title={Tides}}"})
    run_jobs()
    assert collection.imports.get().preview["records"][0]["title"] == "Tides"


def test_further_files_join_the_text_once_and_outlive_a_reimport(client, collection):
    course = Record(id="1", title="Optics", body="Lenses.")
    store_records(collection, [course])
    url = reverse("document_attach", args=[collection.documents.get().pk])
    client.post(url, files(plan_txt="Week one: mirrors."))
    page = client.post(url, files(plan_txt="Week one: mirrors.", logo_png="x")).text
    store_records(collection, [course])
    assert collection.documents.get().body == "Lenses.\n\nWeek one: mirrors."
    assert ".png files cannot be read" in page


def test_the_command_imports_reports_and_holds_conflicts(collection, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("kpsite.commands.import_files.open_database", lambda: None)
    (first := tmp_path / "a.csv").write_text("id,title\n1,Tides\n")
    (second := tmp_path / "b.csv").write_text("id,title\n1,Soil\n")
    assert main(["import", "Papers", str(first), str(second)]) == 1
    out, err = capsys.readouterr()
    assert out == "Papers: 1 new, 0 changed, 0 unchanged, 1 in conflict, 0 refused\n"
    assert "b.csv, line 2: conflict" in err
    assert main(["import", "Papers", str(second), "--add-conflicts"]) == 0
    assert collection.documents.count() == 2


def test_a_mistyped_file_name_makes_no_collection(collection, capsys, monkeypatch):
    monkeypatch.setattr("kpsite.commands.import_files.open_database", lambda: None)
    assert main(["import", "New", "missing.csv"]) == 1
    assert capsys.readouterr().err == "kpsite: missing.csv: no such file or directory\n"
    assert type(collection).objects.count() == 1


def previewed(client, collection, content):
    file = SimpleUploadedFile("a.csv", content)
    client.post(reverse("import_new", args=[collection.pk]), {"uploads": [file]})
    run_jobs()
    upload = collection.imports.get()
    return upload, client.get(upload.get_absolute_url()).text


def test_the_preview_names_an_assumed_encoding_and_offers_others(client, collection):
    upload, page = previewed(client, collection, "Title;Authors\nPeat;Łaska, P.".encode("cp1250"))
    assert "was assumed" in page and "£aska, P." in page
    assert '<option value="cp1252" selected>' in page
    assert "Łaska, P." in confirm(client, upload, encoding="cp1250")
    confirm(client, upload, encoding="cp1250")
    assert collection.documents.get().author_names == ["Łaska, P."]


def test_an_upload_without_a_preview_says_which_encoding_it_assumed(client, collection):
    url = reverse("document_attach", args=[make_document(collection, "Optics").pk])
    file = SimpleUploadedFile("plan.txt", "Café lenses.".encode("cp1252"))
    page = client.post(url, {"uploads": [file]}, follow=True).text
    assert "Windows-1252" in page and "save it as UTF-8" in page


def test_the_preview_lets_the_header_row_be_chosen(client, collection):
    upload, page = previewed(client, collection, b"Kelp,Green\nTitle,Summary\nIce,Cold\n")
    assert "1 row above it is passed over" in page and "Line 1: Kelp | Green" in page
    assert "Column 1" in confirm(client, upload, table_0="0")
    assert "3 records found" in confirm(client, upload, column_0="title")


def test_a_column_far_to_the_right_can_be_mapped(client, collection):
    cells = ",".join(f"c{n}" for n in range(1, 451))
    upload, _ = previewed(client, collection, f"title,{cells}\nIce,{cells}".encode())
    assert 'name="column_450"' in client.get(upload.get_absolute_url(), {"page": 3}).text
    confirm(client, upload, column_450="abstract"), confirm(client, upload)
    assert collection.documents.get().abstract == "c450"


def test_a_cancelled_import_says_so(client, upload):
    stages.confirm_import(upload.pk, None)
    upload.refresh_from_db()
    cancel_job(upload.job_id)
    listed = client.get(reverse("import_new", args=[upload.collection_id])).text
    assert "Cancelled" in listed and "Storing" not in listed
    assert "Retry stores the rest" in client.get(upload.get_absolute_url()).text
