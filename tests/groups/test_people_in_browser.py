from playwright.sync_api import expect

from corpus.documents import add_records
from tests.factories import run_jobs
from tests.people import record, titles_by_person


def test_a_manager_merges_undoes_splits_and_uploads_a_staff_table(browse, collection, manager):
    papers = [("Nets", "Yann LeCun"), ("Pruning", "Yann LeCun"), ("Digits", "Yann Le Cun")]
    add_records(collection, [record(*paper) for paper in papers])
    run_jobs()
    page = browse(manager)
    page.goto(f"/collections/{collection.pk}/authors/")
    page.get_by_role("button", name="Merge into Yann LeCun").click()
    expect(page.get_by_role("status")).to_have_text("Merged Yann Le Cun into Yann LeCun.")
    assert titles_by_person(collection) == [("Yann LeCun", ["Digits", "Nets", "Pruning"])]
    page.get_by_role("button", name="Undo").click()

    page.get_by_role("link", name="Yann LeCun", exact=True).click()
    page.get_by_role("checkbox", name="Pruning").check()
    page.get_by_role("button", name="Split the ticked papers off").click()
    expect(page.get_by_role("status")).to_have_text("Split 1 paper off from Yann LeCun.")
    page.get_by_role("searchbox").fill("le cun")
    expect(page.locator("#rows")).to_contain_text("Digits")

    page.get_by_role("link", name="Who is who").click()
    page.get_by_role("link", name="Staff table").click()
    table = {
        "name": "staff.csv",
        "mimeType": "text/csv",
        "buffer": b"name,dept\nYann Le Cun,Vision",
    }
    page.get_by_label("Table", exact=True).set_input_files(table)
    page.get_by_role("button", name="Use this table").click()
    expect(page.locator("#rows")).to_contain_text("Vision")
    assert titles_by_person(collection) == [("Yann Le Cun", ["Digits"])]


def test_a_reader_pastes_a_call_leaves_out_coauthors_and_goes_back(browse, collection):
    collection.published = True
    collection.save()
    abstract = "Salt water wears the rotor bearings of tidal turbines."
    tides = record("Wear at sea", "Ann Lee", "Bo Ray", abstract=abstract)
    add_records(collection, [tides, record("Steam turbines", "Cy Orr"), record("Bees", "Di Fox")])
    run_jobs()
    page = browse()
    page.goto(f"/collections/{collection.pk}/experts/")
    expect(page.get_by_text("Search runs on phrases only")).to_be_visible()
    box = page.get_by_label("A phrase, an abstract or a funding call")
    box.fill("Proposals are due in May.\n" * 150 + "We fund research on tidal turbines.")
    box.press("Enter")
    names = page.locator(".experts h2")
    expect(names).to_have_count(3)
    expect(page.locator("mark").first).to_have_text("tidal turbines")
    page.get_by_label("Leave out").fill("Bo Ray")
    page.get_by_role("button", name="Search").click()
    expect(names).to_have_text(["Cy Orr"])
    page.go_back()
    expect(names).to_have_count(3)
