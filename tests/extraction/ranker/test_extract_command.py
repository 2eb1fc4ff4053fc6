import json
import os
import subprocess
import sys

import pytest

from kpsite.cli import main

TEXTS = {
    "tins": "Tin roofs. Oak doors. Brass bells. Slate steps. Wool rugs. Clay pots.",
    "bees": "Bumble bees pollinate tomato plants. Growers buy bumble bees.",
    "none": "And so it was.",
}


@pytest.fixture
def documents(tmp_path):
    path = tmp_path / "documents.jsonl"
    rows = [{"id": f"{name}{n}", "body": text} for n in range(7) for name, text in TEXTS.items()]
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return str(path)


def in_a_process(*arguments, hash_seed):
    command = [sys.executable, "-X", "importtime", "-m", "kpsite", "extract", *arguments]
    environment = os.environ | {"PYTHONHASHSEED": hash_seed}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)


def test_it_prints_a_line_a_document_and_explains_empty_ones(documents, capsys):
    assert main(["extract", documents, "--format", "jsonl", "--top", "2"]) == 0
    out, err = capsys.readouterr()
    results = list(map(json.loads, out.splitlines()))
    assert [len(result["keyphrases"]) for result in results] == [2, 2, 0] * 7
    assert "bumble bees" in [keyphrase["phrase"] for keyphrase in results[1]["keyphrases"]]
    assert "none0: No phrases were found." in err


def test_processes_and_hash_seeds_change_nothing_and_no_heavy_library_loads(documents):
    alone = in_a_process(documents, "--format", "jsonl", hash_seed="1")
    shared = in_a_process(documents, "--format", "jsonl", "--jobs", "2", hash_seed="2")
    assert alone.stdout == shared.stdout
    loaded = {line.rpartition("|")[2].strip() for line in alone.stderr.splitlines()}
    assert "numpy" in loaded
    assert not {"django", "torch", "scipy", "numba", "py3langid"} & loaded


def test_stop_phrases_come_from_a_file(documents, tmp_path, capsys):
    stop = tmp_path / "stop.txt"
    stop.write_text("Bumble bee\r\ntin roofs\r\n", "utf-8-sig")
    main(["extract", documents, "--stop-phrases", str(stop), "--format", "csv"])
    out = capsys.readouterr().out.lower()
    assert "tomato plants" in out
    assert "bumble" not in out
    assert "roofs" not in out


def test_a_broken_line_fails_alone(tmp_path, capsys):
    path = tmp_path / "broken.jsonl"
    path.write_text(
        '{"id": "a", "body": "Oak doors."}\n{"id": \n{"id": "b", "body": "Tin roofs."}\n'
    )
    assert main(["extract", str(path)]) == 1
    out, err = capsys.readouterr()
    assert "Oak doors" in out
    assert "Tin roofs" in out
    assert "line 2" in err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--top", "many"], "or auto"),
        (["--jobs", "0"], "--jobs must be"),
        (["--variant", "F-F"], "does not take --variant"),
        (["--method", "kea"], "needs --train"),
        (["--stop-phrases", "absent.txt"], "absent.txt"),
    ],
)
def test_a_bad_option_gets_one_line(documents, capsys, options, message):
    assert main(["extract", documents, *options]) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
