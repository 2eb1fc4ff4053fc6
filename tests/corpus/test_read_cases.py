"""Small model-written files, each of a kind that once lost or garbled text."""

import json
from pathlib import Path

import pytest

from kpsite.cli import main

FOLDER = Path(__file__).parent / "cases"
CASES = [json.loads(line) for line in (FOLDER / "cases.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_the_file_is_read_whole(case, capsys):
    status = main(["convert", str(FOLDER / case["file"]), "--format=jsonl", *case.get("args", ())])
    out, err = capsys.readouterr()
    records = [json.loads(line) for line in out.splitlines()]
    if "refused" in case:
        assert (status, records, case["refused"] in err) == (1, [], True)
        return
    assert status == 0
    assert len(records) == case.get("records", len(records))
    for name in ("authors", "keyphrases"):
        found = [value.rstrip(".") for value in records[0][name]]
        assert found == case.get(name, found)
    parts = (
        part for r in records for part in (r["title"], r["abstract"], r["body"], *r["authors"])
    )
    text = " ".join(" | ".join(parts).split())
    assert [part for part in case.get("has", ()) if part not in text] == []
    assert [part for part in case.get("lacks", ()) if part in text] == []
