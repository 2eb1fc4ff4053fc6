import pytest
from django.urls import reverse

from annotation.campaigns import set_open
from annotation.judgements import record, review_of, sheet_of
from annotation.labels.sheet import SheetCommand
from annotation.models import Action, Judgement
from common.errors import InputError
from common.human_work import human_work_in
from corpus.documents import edit_document
from tests.annotation.helpers import annotation_of, campaign_of, judge, send
from tests.factories import make_document, run_jobs


@pytest.fixture
def review(document, annotator):
    return review_of(document, annotator)


def chosen(annotation):
    return [variants[0] for variants in sheet_of(annotation).keyphrases()]


def test_commands_that_arrive_twice_are_applied_once(review):
    commands = [SheetCommand("add", "salt"), SheetCommand("add", "divers"), SheetCommand("undo")]
    record(review, commands[:2])
    record(review, commands)
    record(review, commands + commands)
    assert chosen(review) == ["salt"]
    assert Action.objects.count() == 3


def test_undo_goes_back_step_by_step_across_requests(review):
    record(review, [SheetCommand("accept", "salt"), SheetCommand("reword", "salt", "Salts")])
    record(review, [SheetCommand("reword", "Salts", "salt water")])
    steps = []
    for _ in range(3):
        record(review, [SheetCommand("undo")])
        steps.append(chosen(review))
    assert steps == [["Salts"], ["salt"], []]
    assert record(review, [SheetCommand("undo")]) == ["There is nothing to undo."]


def test_a_refused_command_does_not_hold_up_the_rest(review):
    refusals = record(review, [SheetCommand("add", "?!"), SheetCommand("add", "salt")])
    assert refusals == ["A keyphrase needs at least one word."]
    assert chosen(review) == ["salt"]


def test_a_refusal_whose_answer_was_lost_is_told_again_and_stays_refused(review):
    commands = [SheetCommand("undo"), SheetCommand("add", "salt")]
    assert record(review, commands) == record(review, commands) == ["There is nothing to undo."]
    assert chosen(review) == ["salt"]


def test_a_tab_cannot_overwrite_what_it_has_not_shown(review):
    record(review, [SheetCommand("accept", "salt", tab="one")])
    stale = [
        SheetCommand("reject", "Salts", tab="two"),
        SheetCommand("accept", "divers", tab="two"),
    ]
    (refusal,) = record(review, stale)
    assert "another tab" in refusal
    assert chosen(review) == ["salt", "divers"]
    assert record(review, [SheetCommand("reject", "salt", tab="two", seen=review.version)]) == []
    assert chosen(review) == ["divers"]


def test_people_judge_one_document_independently(review, document, colleague):
    judge(review, ["salt"])
    assert chosen(judge(review_of(document, colleague), ["divers"], ["salt"])) == ["divers"]
    assert chosen(review) == ["salt"]


def test_judgements_outlive_edits_and_runs_and_deleting_counts_them(review, document):
    judge(review, ["salt water"], ["month"])
    edit_document(document.pk, {"abstract": "Wave farms need calm harbours."})
    run_jobs()
    assert chosen(review) == ["salt water"]
    assert "2 judgements" in human_work_in(document)


def test_a_break_does_not_count_as_time_spent(review):
    record(
        review,
        [
            SheetCommand("add", "a1", milliseconds=4000),
            SheetCommand("add", "b1", milliseconds=10**30),
        ],
    )
    assert review.seconds == 184


def test_a_closed_campaign_takes_no_more_work_but_confirms_what_it_has(
    collection, document, annotator
):
    campaign = campaign_of(collection, annotator)
    annotation, earlier = (
        annotation_of(campaign.items.get(), annotator),
        SheetCommand("add", "salt"),
    )
    record(annotation, [earlier])
    set_open(annotation.item.campaign, False)
    assert record(annotation, [earlier]) == []
    with pytest.raises(InputError, match="closed"):
        record(annotation, [SheetCommand("add", "divers")])


def test_unsent_work_is_not_credited_to_whoever_signs_in_next(
    document, annotator, colleague, client_of
):
    answer = send(
        client_of(colleague),
        annotator,
        "document_act",
        document.pk,
        {"kind": "add", "phrase": "salt"},
    )
    assert answer.status_code == 401
    assert not Judgement.objects.exists()


@pytest.mark.parametrize(
    "command",
    [[], {}, {"kind": "burn"}, {"kind": "add", "phrase": 3}, {"kind": "add", "id": "x" * 99}],
)
def test_a_malformed_command_gets_a_plain_refusal(document, annotator, client_of, command):
    assert (
        send(client_of(annotator), annotator, "document_act", document.pk, command).status_code
        == 400
    )


def test_odd_phrases_are_stored_and_shown_as_text(document, annotator, client_of):
    odd = {"kind": "add", "phrase": "<b>salt\0</b>\ud83c", "tab": "t", "seen": -(10**30)}
    answer = send(client_of(annotator), annotator, "document_act", document.pk, odd)
    assert Judgement.objects.get().phrase == "<b>salt</b>"
    assert "<b>" not in answer.text


def test_only_its_owner_can_open_or_change_an_annotation(
    collection, document, annotator, manager, client_of
):
    annotation = annotation_of(campaign_of(collection, annotator, manager).items.get(), annotator)
    client = client_of(manager)
    assert client.get(annotation.get_absolute_url()).status_code == 404
    assert (
        send(client, manager, "annotation_act", annotation.pk, {"kind": "finish"}).status_code
        == 404
    )
    assert client.get(reverse("annotation_look_up", args=[annotation.pk])).status_code == 404


def test_a_decision_neither_reads_nor_sends_the_text(
    collection, annotator, client_of, django_assert_max_num_queries
):
    document = make_document(collection, body="Barnacles grow on the blades.")
    run_jobs()
    annotation, client = (
        annotation_of(campaign_of(collection, annotator).items.get(), annotator),
        client_of(annotator),
    )
    for name, pk in (("document_act", document.pk), ("annotation_act", annotation.pk)):
        with django_assert_max_num_queries(45) as queries:
            answer = send(client, annotator, name, pk, {"kind": "accept", "phrase": "salt"})
        assert "grow on" not in answer.text
        assert not [query for query in queries if '"body"' in query["sql"]]
