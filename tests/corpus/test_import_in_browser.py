from django.urls import reverse
from playwright.sync_api import expect

from corpus.imports.intake import store_records
from corpus.readers.record import Record
from tests.factories import run_jobs

SHEET = (
    "Our courses\n\nCode;Name;What it teaches;Lecturer\n"
    "GEO1;Peatlands;How peat stores carbon, and how drainage releases it.;Łaska, Paweł\n"
    "GEO2;Rivers;Floods and their forecasting.;Dvořák, Jiří\n"
)


def test_a_sheet_is_corrected_in_the_preview(browse, collection, curator, tmp_path):
    store_records(collection, [Record(id="GEO1", title="Peatlands", abstract="How peat forms.")])
    (file := tmp_path / "courses.csv").write_bytes(SHEET.encode("cp1250"))
    page = browse(curator)

    def press(name):
        with page.expect_navigation():
            page.get_by_role("button", name=name).click()
        run_jobs()
        page.reload()

    page.goto(reverse("import_new", args=[collection.pk]))
    page.get_by_label("Files").set_input_files(file)
    press("Upload and preview")
    expect(page.get_by_role("region", name="accents")).to_contain_text("£aska, Pawe³")
    page.get_by_label("Encoding", exact=True).select_option("cp1250")
    page.get_by_label("What it teaches").select_option("abstract")
    press("Preview in this encoding")
    expect(page.get_by_role("region", name="accents")).to_contain_text("Dvořák, Jiří")
    expect(page.get_by_text("Now: How peat forms.")).to_be_visible()
    press("Import 2 records")
    assert collection.documents.get(external_id="GEO2").author_names == ["Dvořák, Jiří"]
