"""Gold that earlier releases froze, without its texts. `tests.ops.store_site` tells its story."""

import pytest

from annotation.gold import frozen_records
from corpus.documents import edit_document
from corpus.models import Collection
from kpsite.archive.restore import restore
from kpsite.archive.zip_file import opened
from kpsite.backups import restore_backup
from kpsite.boot import catch_up
from tests.evaluation.helpers import finished_report
from tests.factories import run_jobs
from tests.ops.store_site import STORED_ARCHIVES, STORED_BACKUPS


@pytest.fixture(params=["0.1.0.zip", "0.2.0.zip", "0.2.0.kpsite"])
def collection(request, transactional_db):
    if request.param.endswith(".zip"):
        restore_backup(STORED_BACKUPS / request.param)
        catch_up()
    else:
        with opened(STORED_ARCHIVES / request.param) as archive:
            restore(archive, Collection.objects.create(name="Copy"))
    run_jobs()
    return Collection.objects.get()


def test_it_gets_back_the_texts_that_can_be_found_and_is_safe_from_then_on(collection):
    versions = {version.name: version for version in collection.gold_versions.all()}

    def items_of(name):
        report = finished_report(collection, f"version:{versions[name].pk}").report
        return {item.label: item for item in report.items.all()}

    papers = items_of("Papers gold")
    [(_, digest)] = papers["Rotor bearings"].papers
    assert frozen_records(collection, [digest])[digest].abstract.startswith("Ceramic rotor")
    assert [label for label, item in papers.items() if item.has_changed] == sorted(
        ["Sea walls", "Sand dunes"], key=list(papers).index
    )
    assert [label for label, item in papers.items() if item.status != "scored"] == ["Sand dunes"]
    for name, count in (("Shelf gold", 4), ("People gold", 3)):
        states = [(item.status, item.has_changed) for item in items_of(name).values()]
        assert states == [("scored", False)] * count

    def guesses():
        return [[item.guesses for item in items_of(name).values()] for name in versions]

    before = guesses()
    edit_document(collection.documents.get(external_id="p1").pk, {"abstract": "Rye bread."})
    collection.groups.all().delete()
    assert guesses() == before
