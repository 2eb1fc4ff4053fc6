from playwright.sync_api import expect

from annotation.campaigns import set_open
from annotation.gold import freeze
from extraction.methods import Settings
from extraction.models import Run
from extraction.runs import make_default, start_run
from tests.evaluation.helpers import add_analysed, annotate, campaign_of, invented_records
from tests.factories import run_jobs


def test_from_frozen_gold_to_leaderboard_to_adopted_model(collection, manager, browse, request):
    add_analysed(collection, invented_records(24))
    campaign = campaign_of(collection, [manager])
    annotate(campaign, manager, 24, lambda d: [*d.keyphrases, d.title])
    set_open(campaign, False)
    freeze(campaign, "Spring gold", manager)
    collection.lessons.all().delete()
    make_default(start_run(collection, "topicrank", Settings(top=1)))
    run_jobs()
    request.getfixturevalue("worker")

    page = browse(manager)
    page.goto(collection.get_absolute_url())
    page.get_by_role("navigation", name="Collection").get_by_text("Evaluate").click()
    page.get_by_label("RVA").uncheck()
    page.get_by_role("button", name="Score the methods").click()
    expect(page.get_by_role("heading", name="Leaderboard by F1@10")).to_be_visible()
    expect(page.get_by_label("Verdict")).to_contain_text("which is significant")
    with page.expect_download() as download:
        page.get_by_role("link", name="LaTeX of Precision, recall and F1").click()
    assert "\nRanker & " in download.value.path().read_text()
    page.get_by_role("button", name="Make Ranker the default").click()
    expect(page.get_by_text("Ranker is the default")).to_be_visible()
    shipped = Run.objects.default_of(collection)

    page.get_by_label("F1@10 on each document").get_by_role("link").first.click()
    expect(page.get_by_role("heading", name="Missed").first).to_be_visible()
    page.go_back()

    page.get_by_role("link", name="Learn a better method").click()
    page.get_by_role("button", name="Learn from this gold").click()
    expect(page.get_by_text("Adopted: the learned model is now the default")).to_be_visible()
    expect(page.get_by_role("img", name="Learning curve")).to_be_visible()
    assert Run.objects.default_of(collection).model
    page.get_by_role("button", name="Roll back").click()
    expect(page.get_by_text("no longer in use")).to_be_visible()
    assert Run.objects.default_of(collection) == shipped
