import json

import numpy as np
import pytest

from annotation.claims import next_annotation
from common.errors import InputError
from evaluation.learning import adopt, is_in_use, is_outdated, roll_back, start_lesson
from extraction import recipes
from extraction.arrays import pack, unpack
from extraction.models import Run
from extraction.runs import AUTOMATIC
from groups.learning import active_tuning
from groups.methods.contrast_model import ContrastModel
from groups.models import Tuning
from kpsite.boot import catch_up
from tests.evaluation.helpers import add_analysed, annotate, campaign_of, invented_records
from tests.evaluation.test_groups import group_of
from tests.exports.archives import members_of, restored
from tests.factories import run_jobs


def outdate(run):
    """As if it had been learned under an earlier release."""
    model = pack(**unpack(bytes(run.model)) | {"version": np.array("older")})
    Run.objects.filter(pk=run.pk).update(model=model)
    recipes._extractor.cache_clear()


@pytest.fixture(autouse=True)
def only_the_default_run(monkeypatch):
    monkeypatch.delitem(AUTOMATIC, "rva")


@pytest.fixture
def old(collection):
    add_analysed(collection, invented_records(25))
    start_lesson(collection)
    run_jobs()
    lesson = collection.lessons.get()
    Run.objects.filter(pk=lesson.run_id).update(settings={"top": 7})
    outdate(lesson.run)
    return lesson


def test_a_learned_default_is_learned_again_once(collection, old):
    catch_up()
    run_jobs()
    catch_up()
    new = old.repetitions.get()
    assert Run.objects.default_of(collection) == new.run != old.run
    assert (new.run.settings, new.run.results.count()) == ({"top": 7}, 25)
    assert new.previous_run.is_automatic
    assert not collection.jobs.active()
    with pytest.raises(InputError, match="upgrade"):
        adopt(old)


def test_an_older_archives_learned_default_is_learned_again(collection, old):
    members = members_of(collection)
    row = json.loads(members["lessons.jsonl"])
    del row["repeats"]
    copy = restored(members | {"lessons.jsonl": json.dumps(row)})
    run_jobs()
    assert Run.objects.default_of(copy) == copy.lessons.exclude(repeats=None).get().run


def test_without_its_gold_the_shipped_ranker_takes_over(collection, old):
    collection.documents.update(keyphrases=[])
    catch_up()
    run_jobs()
    assert Run.objects.default_of(collection).is_automatic
    assert collection.lessons.count() == 1


def test_a_campaign_goes_on_and_its_suggestions_are_learned_again(collection, annotator):
    add_analysed(collection, invented_records(27))
    campaign = campaign_of(collection, [annotator])
    annotate(campaign, annotator, 25)
    run_jobs()
    outdate(campaign.lessons.get().run)
    catch_up()
    campaign.refresh_from_db()
    assert next_annotation(campaign, annotator)
    run_jobs()
    new = collection.lessons.first()
    assert new.repeats and is_in_use(new)
    roll_back(new)
    assert Run.objects.default_of(collection).is_automatic


def test_a_tuned_contrast_is_learned_again_on_the_new_model(collection, monkeypatch):
    monkeypatch.setattr("groups.hierarchies.FEWEST_DOCUMENTS", 100)
    group_of(collection, 50, lambda record: record.keyphrases)
    start_lesson(collection, "groups:document")
    run_jobs()
    catch_up()
    model = ContrastModel.from_bytes(active_tuning(collection).model)
    older = ContrastModel(model.features, model.forest._replace(leaves=model.forest.leaves / 2))
    Tuning.objects.update(model=older.to_bytes(), model_version=older.version)
    assert is_outdated(collection.lessons.get())
    catch_up()
    run_jobs()
    assert is_in_use(collection.lessons.get(repeats__isnull=False))
    assert active_tuning(collection).model_version == model.version
