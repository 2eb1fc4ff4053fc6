"""From a new site to an evaluation, in a browser, with a real worker."""

from playwright.sync_api import expect

from corpus.team import first_account_path
from tests.factories import PASSWORD
from tests.shared_data import ROOT


def test_upload_extract_correct_and_evaluate(worker, browse, tmp_path):
    papers = (ROOT / "kpsite" / "demo" / "papers.jsonl").read_text().splitlines()[:3]
    upload = tmp_path / "papers.jsonl"
    upload.write_text("\n".join([papers[0], '{"title": "Broken', *papers[1:]]))

    page = browse()
    page.goto(first_account_path())
    page.get_by_label("Username").fill("lena")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.get_by_role("link", name="New collection").click()
    page.get_by_label("Name").fill("Floods")
    page.get_by_role("button", name="Create collection").click()

    page.get_by_label("Files").set_input_files(upload)
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_text("line 2").first).to_be_visible()
    page.get_by_role("button", name="Import 3 records").click()
    page.get_by_role("link", name="See the documents").click()
    expect(page.get_by_role("link", name="flood forecasting", exact=True).first).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0)

    page.get_by_role("link", name="Forecasting river floods").click()
    expect(page.locator("#saving")).to_have_text("Saved")
    page.keyboard.type("aar")
    page.get_by_label("Add a phrase").fill("hydrology")
    page.keyboard.press("Enter")
    expect(page.get_by_text("3 accepted · 1 rejected")).to_be_visible()
    page.get_by_role("button", name="Finish").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Uncertainty estimates")

    page.get_by_role("link", name="Evaluate", exact=True).click()
    page.get_by_label("Gold", exact=True).select_option("reviewed")
    page.get_by_role("button", name="Score the methods").click()
    # Two of the ranker's first five were accepted, and there are three gold phrases.
    scores = page.get_by_role("row").filter(has_text="Ranker").filter(has_text="66.7")
    expect(scores.first).to_contain_text("50.0")
