"""Every release's archive must restore, whole, in every later version."""

from pathlib import Path
from zipfile import ZipFile

import pytest

from corpus.models import Collection
from evaluation.reports.reading import Reading
from kpsite.archive.reading import opened
from kpsite.archive.restoring import restore
from kpsite.archive.tables import TABLES


@pytest.mark.parametrize("release", ["0.1.0"])
def test_every_row_arrives_and_its_report_reads(db, release):
    path = Path(__file__).with_name("stored_archives") / f"{release}.kpsite"
    with opened(path) as archive:
        restore(archive, collection := Collection.objects.create(name="Copy"))
    with ZipFile(path) as file:
        names = [name for name in file.namelist() if name.endswith(".jsonl")]
        lines = {name: file.read(name).count(b"\n") for name in names}
    rows = {table.file_name: table.rows_in(collection).count() for table in TABLES}
    assert lines.items() <= (rows | {"collection.jsonl": 1}).items()
    assert {"leaderboard", "scores"} <= Reading(collection.reports.get()).tables().keys()
