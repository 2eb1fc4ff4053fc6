import json
import subprocess
import sys

import pytest

from corpus.readers.files import read_files
from extraction import extract
from kpsite.cli import main
from tests.shared_data import DATA, needs_data

GOLD = [
    {
        "id": "a",
        "title": "Tidal turbines",
        "keyphrases": ["tidal turbine", "grid"],
        "split": "test",
    },
    {"id": "b", "title": "Sea walls", "keyphrases": ["sea wall"], "split": "train"},
]


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.fixture
def evaluate(tmp_path, capsys):
    def run(predictions, *options, gold=GOLD, name="mine.jsonl", encoding="utf-8"):
        (tmp_path / "gold.jsonl").write_text(lines(gold))
        (tmp_path / name).write_text(predictions, encoding)
        files = [str(tmp_path / "gold.jsonl"), str(tmp_path / name)]
        status = main(["evaluate", *files, "--format", "jsonl", *options])
        out, err = capsys.readouterr()
        return status, out and json.loads(out), err

    return run


ONE = lines([{"id": "a", "keyphrases": [{"phrase": "ferry"}, {"phrase": "Tidal turbines"}]}])


def test_it_prints_fractions_under_the_files_name(evaluate):
    status, result, _ = evaluate(ONE, "--split", "test")
    assert (status, result["method"], result["documents"]) == (0, "mine", 1)
    assert (result["f1@5"], result["word_f1"]) == pytest.approx((2 / 7, 2 / 3), abs=1e-6)


def test_a_missing_prediction_scores_zero_and_is_named(evaluate):
    _, result, said = evaluate(ONE)
    assert result["f1@5"] == pytest.approx(1 / 7, abs=1e-6)
    assert "lacks 1 of 2 documents, scored 0: b" in said


def test_the_gold_needs_no_text(evaluate):
    status, result, _ = evaluate(ONE, gold=[{"id": "a", "keyphrases": ["ferry"]}])
    assert (status, result["r@5"]) == (0, 1)


def test_present_gold_only(evaluate):
    assert evaluate(ONE, "--split", "test", "--present")[1]["r@all"] == 1


@pytest.mark.parametrize(
    ("name", "encoding", "content"),
    [
        ("p.csv", "utf-8-sig", "id,rank,phrase\r\na,2,tidal turbine\r\na,1,ferry\r\n"),
        ("p.csv", "utf-16", 'ID;Keywords\na;"ferry; tidal turbine"\n'),
        ("p.json", "utf-16", '[{"id": "a", "keywords": [["ferry", 1], ["tidal turbine", 0]]}]'),
        ("p.txt", "utf-8", '{"id": "a", "keyphrases": ["ferry", "tidal turbine"]}'),
    ],
)
def test_other_tools_files_give_the_same_ranking(evaluate, name, encoding, content):
    assert evaluate(content, "--split", "test", name=name, encoding=encoding)[1]["map"] == 1 / 4


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (ONE + "{broken\n", [], "line 2: not valid JSON"),
        (ONE + ONE, [], "a is listed twice"),
        ('{"id": "z", "keyphrases": []}', [], "none of the gold's ids"),
        ('{"id": "a"}', [], 'no "keyphrases" list'),
        ("id,score\na,1\n", [], "no column named phrase"),
        ("", [], "mine.jsonl"),
        (ONE, ["--split", "dev"], "Its splits: test, train"),
    ],
)
def test_bad_input_gets_one_line(evaluate, content, options, message):
    status, result, said = evaluate(content, *options)
    assert (status, result, said.count("\n")) == (1, "", 1)
    assert message in said


def test_without_gold_there_is_nothing_to_evaluate_and_no_zero(evaluate):
    status, result, said = evaluate(ONE, gold=[{"id": "a", "title": "Fog signals"}])
    assert (status, result) == (1, "")
    assert "nothing to evaluate" in said


def test_it_starts_without_django_or_scipy():
    code = "import sys, kpsite.commands.evaluate; print({'django', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@needs_data
def test_it_agrees_with_the_independent_scorer(tmp_path, capsys):
    corpus, file = DATA / "keyphrases" / "inspec.jsonl.gz", tmp_path / "ranker.jsonl"
    records = [record for record in read_files([corpus]) if record.split == "dev"]
    file.write_text(lines(extract(record).to_dict() for record in records[:200]))
    main(["evaluate", str(corpus), str(file), "--split", "dev", "--format", "jsonl"])
    ours = json.loads(capsys.readouterr().out)
    for mode, scale in (("exact", 100), ("words", 1)):
        command = [
            sys.executable,
            DATA.parent / "tools/score.py",
            mode,
            corpus,
            file,
            "--split",
            "dev",
        ]
        for name, value in json.loads(subprocess.check_output(command)).items():
            assert ours[name] == pytest.approx(value / scale, abs=0.0006)
