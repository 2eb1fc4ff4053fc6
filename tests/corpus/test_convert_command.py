import json

import pytest

from kpsite.cli import main

RECORD = {"id": "7", "title": "=Tides", "authors": ["Lee, K."], "keyphrases": ["Power, tidal"]}


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "a.jsonl").write_text(json.dumps(RECORD))
    return path


def convert(capsys, *arguments):
    status = main(["convert", *map(str, arguments)])
    return status, *capsys.readouterr()


def test_json_lines_have_every_documented_field(file, capsys):
    empty = {"abstract": "", "body": "", "year": None, "tags": [], "doi": ""}
    status, out, err = convert(capsys, file, "--format", "jsonl")
    assert (status, json.loads(out), err) == (0, RECORD | empty, "")


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_what_it_prints_reads_back_the_same(file, capsys, form):
    copy = file.with_name(f"copy.{form}")
    copy.write_text(convert(capsys, file, "--format", form)[1])
    assert convert(capsys, copy, "--format", "jsonl") == convert(capsys, file, "--format", "jsonl")


def test_a_bad_line_gets_one_line_and_a_failing_status_and_the_rest_is_printed(file, capsys):
    file.write_text(f"oops\n{file.read_text()}")
    status, out, err = convert(capsys, file)
    assert (status, "Tides" in out, err.count("\n")) == (1, True, 1)
    assert "a.jsonl, line 1: not valid JSON" in err


def test_columns_that_are_left_out_are_named_and_can_be_mapped(tmp_path, capsys):
    (table := tmp_path / "a.csv").write_text("title,blurb\nTides,Twice a day\n")
    assert "blurb" in convert(capsys, table)[2]
    _, out, err = convert(capsys, table, "--column", "blurb=abstract", "--format", "jsonl")
    assert (json.loads(out)["abstract"], err) == ("Twice a day", "")
