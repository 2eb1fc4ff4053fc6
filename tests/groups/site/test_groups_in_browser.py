import re

from django.urls import reverse
from playwright.sync_api import expect


def test_a_curator_picks_members_and_sees_what_unites_them(browse, catalogue, collection, curator):
    page = browse(curator)
    page.goto(reverse("groups", args=[collection.pk]))
    page.get_by_role("link", name="New group").click()
    page.get_by_role("link", name="Pick", exact=True).click()
    page.get_by_label("Name").fill("Selling")
    page.get_by_role("button", name="Go on to the members").click()
    page.get_by_role("button", name="Add Machine Learning: Clustering").click()
    expect(page.get_by_text("1 document")).to_be_visible()
    page.get_by_role("button", name="Remove Machine Learning: Clustering").click()
    expect(page.get_by_text("0 documents")).to_be_visible()
    page.get_by_role("searchbox").fill("marketing")
    page.get_by_role("button", name="Add all 6").click()
    expect(page.get_by_text("6 documents")).to_be_visible()
    page.get_by_role("link", name="Done").click()
    expect(page.locator(".chips.large")).to_contain_text("marketing 6 of 6", ignore_case=True)
    expect(page.get_by_role("region", name="Heat map").locator("tbody tr")).to_have_count(6)
    page.get_by_label("Search members").fill("pricing")
    expect(page.get_by_role("region", name="Heat map").locator("tbody tr")).to_have_count(1)


def test_a_reader_compares_a_course_across_groups(browse, catalogue, collection, published):
    page = browse()
    page.goto(reverse("compare", args=[collection.pk]))
    page.get_by_role("searchbox").fill("decision")
    expect(page.locator("#rows li")).to_have_count(1)
    page.get_by_role("link", name="Machine Learning: Decision Trees").click()
    page.get_by_label("Among", exact=True).select_option(label="Other fields")
    field = page.get_by_role("region", name="Other fields").locator("details", has_text="vanishes")
    expect(field.first).to_contain_text("0 of 12 here, 5 of 5 there")
    field.first.locator("summary").click()
    expect(field.first.locator("mark").first).to_have_text("machine learning")

    page.get_by_label("Why not this phrase?").fill("cholera")
    page.keyboard.press("Enter")
    expect(page.locator(".answers")).to_contain_text("The text does not use it")
    page.reload()
    expect(page.locator(".answers")).to_contain_text("The text does not use it")
    with page.expect_download() as chart:
        page.get_by_role("link", name="Chart as SVG").click()
    assert chart.value.suggested_filename == "machine-learning-decision-trees.svg"

    page.emulate_media(media="print")
    expect(page.get_by_label("Method")).to_be_hidden()
    expect(page.get_by_role("img", name=re.compile("Phrases of"))).to_be_visible()
    page.emulate_media(media="screen")

    page.get_by_role("link", name="Two groups").click()
    expect(page.get_by_role("region", name="Only in Other fields")).to_contain_text("6 of 12 cover")
    page.go_back()
    page.get_by_role("link", name="Within a group").click()
    expect(page.get_by_role("region", name="Covered only here")).to_contain_text("decision trees")
    page.get_by_label("Group", exact=True).select_option(label="Other fields")
    expect(page.get_by_text("Among 12 peers")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("Among 5 peers")).to_be_visible()
