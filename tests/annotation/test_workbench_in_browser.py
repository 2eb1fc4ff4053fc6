import json
from urllib.parse import parse_qs

import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from annotation.campaigns import import_labels
from annotation.claims import next_annotation
from annotation.gold import gold_of
from annotation.judgements import review_of, sheet_of
from annotation.models import Action, Annotation, Judgement
from groups.changes import create_group
from tests.annotation.helpers import campaign_of, joined_item, make_courses
from tests.factories import PASSWORD, make_document, run_jobs


def saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")


def opened(page, url):
    page.goto(url)
    saved(page)
    return page


def phrases_on(page):
    return page.locator("#phrases .phrase").all_text_contents()


def press_and_go(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def annotate_everything(page, campaign, keys):
    """By keyboard alone. Returns each item's phrases in the order in which they were shown."""
    page.goto(campaign.get_absolute_url())
    expect(page.get_by_role("button", name="Next item")).to_be_focused()
    press_and_go(page, "Enter")
    shown = {}
    while "/annotations/" in page.url:
        saved(page)
        shown[page.locator("h1").text_content()] = phrases_on(page)
        page.keyboard.type(keys)
        press_and_go(page, "f")
    return shown


def start_campaign(page, collection, kind):
    page.goto(f"{reverse('campaign_new', args=[collection.pk])}?kind={kind}")
    page.get_by_label("Name", exact=True).fill(f"By {kind}")
    for box in ["anna", "ben"] + ["Computing"] * (kind == "member"):
        page.get_by_label(box, exact=True).check()
    page.get_by_text("other options").click()
    page.get_by_label("without suggestions").fill("0")
    press_and_go(page, "Enter")
    return collection.campaigns.get(kind=kind)


def rule_and_freeze(page, campaign):
    page.goto(reverse("disputes", args=[campaign.pk]))
    page.get_by_role("link", name="Databases").click()
    expect(page.locator("#disputes > li")).to_have_count(2)
    page.wait_for_load_state()
    disputed = page.locator("#disputes > li", has_text="chosen by anna; rejected by ben")
    disputed.get_by_role("button", name="Keep").press("Enter")
    expect(disputed).to_contain_text("Kept by a curator")
    expect(disputed.get_by_role("button", name="Keep")).to_be_focused()
    page.goto(reverse("campaign_gold", args=[campaign.pk]))
    page.get_by_role("button", name="Freeze").click()
    expect(page.locator("h1")).to_have_text(f"{campaign} v1")
    return gold_of(campaign.collection, f"version:{campaign.versions.get().pk}")


def test_two_annotators_and_a_curator_take_both_kinds_of_campaign_to_frozen_gold(
    browse, collection, manager, annotator, colleague, curator
):
    learning, databases, deep = make_courses(collection)
    deep.delete()
    run_jobs()
    create_group(collection, "Computing", "document", [learning.pk, databases.pk])
    maria, anna, ben, carlos = map(browse, (manager, annotator, colleague, curator))
    for kind in ("document", "member"):
        campaign = start_campaign(maria, collection, kind)
        shown = annotate_everything(anna, campaign, "aarnteaching\n")
        assert annotate_everything(ben, campaign, "araaunTeaching\n") == shown
        gold = rule_and_freeze(carlos, campaign)
        assert gold.kind == kind
        assert {item.label: set(item.phrases) for item in gold.items} == {
            "Databases": {*shown["Databases"][:2], "teaching"},
            "Machine learning": {shown["Machine learning"][0], "teaching"},
        }
    anna.get_by_role("link", name="Databases").click()
    expect(anna.locator(".brief")).to_contain_text("Machine learning")
    shared = anna.locator("#phrases li", has_text="Python programs").first
    expect(shared).to_contain_text("1 of 1 peers")


def test_flagging_skipping_and_going_back_by_keyboard(browse, collection, annotator):
    make_courses(collection)
    first = next_annotation(campaign_of(collection, annotator, unaided_percent=100), annotator)
    page = opened(browse(annotator), first.get_absolute_url())
    page.keyboard.type("fcToo short\n")
    expect(page.get_by_role("button", name="Flagged")).to_be_visible()
    press_and_go(page, "s")
    saved(page)
    press_and_go(page, "b")
    expect(page.locator(".heading")).to_contain_text("Skipped")
    first.refresh_from_db()
    assert (first.stage, first.comment) == ("skipped", "Too short")


def test_fifty_fast_keys_across_a_cut_connection_are_each_stored_once(
    browse, collection, annotator
):
    materials = ("copper", "steel", "glass", "rubber", "carbon", "nylon", "timber", "brass")
    parts = ("valves", "pumps", "cables", "filters", "sensors", "pipes", "brackets", "seals")
    make_document(
        collection, abstract=" ".join(f"We test the {a} {b}." for a in materials for b in parts)
    )
    run_jobs()
    annotation = next_annotation(campaign_of(collection, annotator), annotator)
    page = opened(browse(annotator), annotation.get_absolute_url())
    page.keyboard.press("m")
    page.wait_for_function("() => document.querySelectorAll('#phrases li').length >= 50")
    phrases, keys, unanswered = phrases_on(page)[:50], "aarar" * 10, []

    def lose_the_answer(route):
        route.fetch()
        unanswered.extend(json.loads(parse_qs(route.request.post_data)["commands"][0]))
        route.abort()

    page.keyboard.type(keys[:20])
    page.route("**/actions/", lose_the_answer)
    page.keyboard.type(keys[20:30])
    expect(page.locator("#saving")).to_have_text("Not saved")
    page.unroute_all(behavior="wait")
    page.context.set_offline(True)
    page.keyboard.type(keys[30:])
    expect(page.locator("#trouble")).to_contain_text("kept in this browser")
    page.context.set_offline(False)
    saved(page)

    assert unanswered
    expected = [(phrase, key == "a") for phrase, key in zip(phrases, keys, strict=True)]
    assert list(Judgement.objects.values_list("phrase", "accepted")) == expected
    assert (
        list(
            Action.objects.exclude(kind="more").order_by("number").values_list("phrase", flat=True)
        )
        == phrases
    )
    current = page.locator("#phrases [aria-current]")
    expect(current).to_be_focused()
    expect(current).to_be_in_viewport()


def test_work_outlives_an_expired_login_and_undo_a_reload(browse, extracted, annotator):
    page = opened(browse(annotator), extracted.get_absolute_url())
    first, second, *_ = phrases_on(page)
    Session.objects.all().delete()
    page.keyboard.type("aa")
    expect(page.locator("#trouble")).to_contain_text("no longer signed in")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    page.get_by_label("Username").fill(annotator.username)
    page.get_by_label("Password").fill(PASSWORD)
    press_and_go(page, "Enter")
    saved(page)
    review = review_of(extracted, annotator)
    assert sheet_of(review).keyphrases() == [[first], [second]]
    opened(page, page.url).keyboard.press("u")
    saved(page)
    assert sheet_of(review).keyphrases() == [[first]]


def test_a_second_tab_is_told_and_does_not_overwrite(browse, extracted, annotator):
    one = opened(browse(annotator), extracted.get_absolute_url())
    two = opened(one.context.new_page(), extracted.get_absolute_url())
    one.keyboard.press("a")
    saved(one)
    expect(two.locator("#saving")).to_have_text("Changed in another tab")
    expect(two.locator("#phrases li").first).to_have_attribute("data-verdict", "accepted")
    two.keyboard.press("r")
    expect(two.locator("#hint")).to_contain_text("that change stands")
    assert Judgement.objects.get().accepted
    two.keyboard.type("kr")
    saved(two)
    expect(one.locator("#phrases li").first).to_have_attribute("data-verdict", "rejected")
    assert not Judgement.objects.get().accepted


@pytest.mark.parametrize("comes_back", [False, True])
def test_a_stale_browser_is_told_before_it_finishes(browse, extracted, annotator, comes_back):
    annotation = next_annotation(campaign_of(extracted.collection, annotator), annotator)
    one, two = (opened(browse(annotator), annotation.get_absolute_url()) for _ in range(2))
    two.keyboard.press("a")
    saved(two)
    one.keyboard.type("ja")
    expect(one.locator("#hint")).to_contain_text("The list has those changes now")
    if comes_back:
        two.evaluate("dispatchEvent(new Event('focus'))")
        expect(two.locator("#saving")).to_have_text("Changed in another tab")
    two.keyboard.press("f")
    expect(two.locator("#hint")).to_contain_text("Not finished")
    expect(two.locator("#tally")).to_contain_text("2 accepted")
    assert not Annotation.objects.finished().exists()
    press_and_go(two, "f")
    assert Annotation.objects.finished().exists()


@pytest.mark.parametrize("are_stored", [False, True])
def test_decisions_after_a_reload_follow_those_that_could_not_be_saved(
    browse, extracted, annotator, are_stored
):
    def fail(route):
        if are_stored:
            route.fetch()
        route.abort()

    annotation = next_annotation(campaign_of(extracted.collection, annotator), annotator)
    page = opened(browse(annotator), annotation.get_absolute_url())
    first, _, third, *_ = phrases_on(page)
    page.on("dialog", lambda dialog: dialog.accept())
    page.route("**/actions/", fail)
    for keys in ("aa", "ukr", "ja"):
        expect(page.locator("#tally")).to_contain_text("left")
        if keys == "ja":
            page.locator("#phrases li").nth(1).locator(".phrase").click()
        page.keyboard.type(keys)
        expect(page.locator("#saving")).to_have_text("Not saved")
        page.reload()
    page.unroute_all(behavior="wait")
    saved(page)
    expect(page.locator("#hint")).to_be_hidden()
    assert not Action.objects.exclude(refusal="").exists()
    assert dict(Judgement.objects.values_list("phrase", "accepted")) == {first: False, third: True}
    press_and_go(page, "f")


def test_a_second_tab_saves_what_the_first_could_not(browse, extracted, annotator):
    one = opened(browse(annotator), extracted.get_absolute_url())
    two = opened(one.context.new_page(), extracted.get_absolute_url())
    two.evaluate("dispatchEvent(new Event('focus'))")
    one.context.route("**/actions/", lambda route: route.abort())
    one.keyboard.press("a")
    expect(two.locator("#saving")).to_have_text("Not saved")
    assert not Annotation.objects.exists()
    one.close()
    two.context.unroute_all(behavior="wait")
    expect(two.locator("#saving")).to_have_text("Changed in another tab")
    assert Judgement.objects.get().accepted


def test_selecting_completing_rewording_and_joining(browse, collection, annotator):
    body = (
        "🌊🌊 Gulls watch.\r\n"
        + "The tide turns.\n\n" * 80
        + "𝒙 Small boats wait quietly offshore."
    )
    document = make_document(collection, "🌊 Tidal turbines", body=body)
    run_jobs()
    page = opened(browse(annotator), document.get_absolute_url())
    last = page.locator("#text p").last
    last.evaluate("""p => {
        const node = [...p.childNodes].find(node => node.textContent.includes("quietly"));
        const at = node.textContent.indexOf("quietly");
        const text = node.firstChild ?? node;
        getSelection().setBaseAndExtent(text, at + 2, text, at + 4);
    }""")
    page.get_by_role("button", name="Add selection").click()
    expect(last.locator("mark.accepted")).to_have_text("quietly")

    page.keyboard.type("nrotor b")
    expect(page.get_by_role("option").first).to_have_text("rotor bearings")
    page.keyboard.press("ArrowDown")
    page.keyboard.type("\nnebb power\n")
    expect(page.locator("#phrases li", has_text="ebb power")).to_contain_text("not in the text")

    page.locator("#phrases li", has_text="quietly").click()
    expect(last).to_be_in_viewport()
    expect(page.locator("#sentences")).to_contain_text("wait quietly offshore")
    page.keyboard.type("vkv")
    page.locator("#phrases li", has_text="rotor bearings").click()
    page.keyboard.type("eshaft bearings\n?")
    expect(page.get_by_role("dialog")).to_contain_text("Undo")
    saved(page)
    assert sheet_of(review_of(document, annotator)).keyphrases() == [
        ["ebb power", "quietly"],
        ["shaft bearings"],
    ]


def test_a_curator_settles_disputes_by_keyboard(browse, collection, curator):
    make_document(collection, keyphrases_by={"a": ["ebb", "flood"], "b": ["neap"]})
    item = import_labels(collection, "Labels").items.get()
    page = browse(curator)
    page.goto(item.get_absolute_url())
    for key in "ajrf":
        page.keyboard.press(key)
    page.wait_for_url("**/disputes/")
    assert dict(item.rulings.values_list("phrase", "keep")) == {"ebb": True, "neap": False}


def test_a_ruling_on_a_join_updates_the_disputes_that_it_turns(browse, collection, curator):
    make_document(collection)
    item = joined_item(collection, "ebb=flood", "ebb -flood", "flood", "")
    page = browse(curator)
    page.goto(item.get_absolute_url())
    phrase, _, join = page.locator("#disputes > li").all()
    expect(join).to_contain_text("joined by p0; a form was rejected by p1")
    expect(phrase).to_contain_text("Dropped unless you keep it")
    join.get_by_role("button", name="Keep").click()
    expect(join).to_contain_text("Kept by a curator")
    expect(phrase).to_contain_text("Kept unless you drop it")
