"""Every release's archive must restore, whole, in every later version."""

from zipfile import ZipFile

import pytest

from corpus.models import Collection
from evaluation.reports.results import ReportResults
from kpsite.archive.restore import restore
from kpsite.archive.tables import TABLES
from kpsite.archive.zip_file import opened
from tests.ops.store_site import STORED_ARCHIVES


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_every_row_arrives_and_its_reports_read(db, release):
    path = STORED_ARCHIVES / f"{release}.kpsite"
    with opened(path) as archive:
        restore(archive, collection := Collection.objects.create(name="Copy"))
    with ZipFile(path) as file:
        names = [name for name in file.namelist() if name.endswith(".jsonl")]
        lines = {name: file.read(name).count(b"\n") for name in names}
    rows = {table.file_name: table.rows_in(collection).count() for table in TABLES}
    assert lines.items() <= (rows | {"collection.jsonl": 1}).items()
    assert lines["reports.jsonl"]
    for report in collection.reports.all():
        assert {"leaderboard", "scores"} <= ReportResults(report).tables().keys()
