import gzip
import io
import os
import time
import zipfile

import psutil
import pytest

from common.errors import InputError
from corpus.readers import limits
from corpus.readers.files import read_files
from corpus.readers.isolation import in_one_process, isolated
from tests.corpus.reading import read, refusal_of, source, split


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_an_archive_gives_its_documents_and_says_what_it_passed_over():
    inner = zipped({"c.csv": "id,title\nc,Third\n"})
    files = {"a.txt": "First.", "logo.png": "", "more.zip": inner, "__MACOSX/._a.txt": "\0"}
    records, (logo,) = read("all.zip", zipped(files))
    assert [(r.id, r.file) for r in records] == [
        ("a", "all.zip/a.txt"),
        ("c", "all.zip/more.zip/c.csv"),
    ]
    assert (logo.file, logo.aside) == ("all.zip/logo.png", True)


def test_files_of_one_name_are_told_apart_by_their_folders():
    records, _ = read("a.zip", zipped({"optics/plan.txt": "Light.", "sound/plan.txt": "Waves."}))
    assert [record.id for record in records] == ["optics/plan.txt", "sound/plan.txt"]


def test_an_archives_paths_never_decide_where_anything_is_written(tmp_path, monkeypatch):
    (scratch := tmp_path / "a" / "b").mkdir(parents=True)
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    records, _ = read("a.zip", zipped({"../../up.txt": "Up.", f"{tmp_path}/root.txt": "Root."}))
    assert len(records) == 2
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize("limit", ["ARCHIVE_FILES", "UNPACKED_BYTES", "FILE_BYTES"])
def test_an_archive_past_a_limit_is_refused_whole(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 1)
    assert "limit" in refusal_of("a.zip", zipped({"a.txt": "First.", "b.txt": "Second."}))


def test_archives_nested_too_deeply_are_refused():
    content = zipped({"a.txt": "Deep."})
    for _ in range(limits.ARCHIVE_DEPTH):
        content = zipped({"inner.zip": content})
    assert "nested deeper" in refusal_of("a.zip", content)


def test_damaged_and_missing_files_fail_alone(tmp_path):
    cut = gzip.compress(b'{"title": "A"}\n' * 50)[:-12]
    files = [source("a.zip", "PK"), source("b.jsonl.gz", cut), tmp_path / "c.csv", tmp_path]
    records, refusals = split(read_files([*files, source("d.txt", "Fine.")]))
    assert records[-1].body == "Fine."
    causes = " ".join(refusal.cause for refusal in refusals)
    for cause in ("ZIP is damaged", "cut short, so", "no such file", "folder is empty"):
        assert cause in causes


def hang(content):
    yield time.sleep(60)


def crash(content):
    yield os._exit(11)


@pytest.mark.parametrize(("parse", "seconds", "cause"), [(hang, 0.2, "over"), (crash, 60, "stop")])
def test_a_parser_that_hangs_or_crashes_becomes_a_refusal(parse, seconds, cause, monkeypatch):
    monkeypatch.setattr(limits, "READER_SECONDS", seconds)
    with pytest.raises(InputError, match=cause):
        list(isolated(parse, b""))


def process_id(content):
    print("A library's chatter")
    yield os._exit(11) if content == b"crash" else os.getpid()


def test_files_share_a_process_until_one_ends_it_and_none_is_left_behind():
    with in_one_process():
        first, second = (next(isolated(process_id, b"")) for _ in range(2))
        with pytest.raises(InputError, match="stopped"):
            next(isolated(process_id, b"crash"))
        third = next(isolated(process_id, b""))
    assert first == second != third
    assert not psutil.pid_exists(third)


def test_inspec_texts_find_their_answers():
    files = {
        "7.abstr": "Tidal\n\tturbines\r\nSalt water wears\n\tbearings\r\n",
        "7.uncontr": "salt water; rotor\n\tbearings\r\n",
        "7.contr": "power, tidal; wear\r\n",
        "README.txt": "About these files.",
    }
    (record,), (readme,) = read("inspec.zip", zipped(files))
    assert (record.title, record.abstract) == ("Tidal turbines", "Salt water wears bearings")
    assert record.keyphrases == ["salt water", "rotor bearings"]
    assert record.keyphrases_by["controlled"] == ["power, tidal", "wear"]
    assert readme.aside


def test_a_krapivin_text_named_alone_finds_the_key_file_beside_it(tmp_path):
    (tmp_path / "9.txt").write_text("--T\nTides.\n--A\nShort.\n--B\nLong.\n--R\nLee\n--TR\nWu")
    (tmp_path / "9.abstr").write_text("--T\nTides.\n--A\nShort.")
    (tmp_path / "9.key").write_text("tidal power\nice\n")
    for files in ([tmp_path / "9.txt"], [tmp_path], sorted(tmp_path.iterdir())):
        (record,) = read_files(files)
        assert (record.id, record.text) == ("9", "Tides.\n\nShort.\n\nLong.")
        assert record.keyphrases == ["tidal power", "ice"]


def test_semeval_answers_keep_their_alternatives():
    files = {
        "test/C-1.txt.final": "Tides for\nIslands\nKim Lee\nABSTRACT\nShort.\n1. INTRODUCTION",
        "answers/test.combined.stem.final": "C-1 : power of tide+tide power,c++\nC-2 : other\n",
        "answers/test.author.stem.final": "C-1 : c++\n",
    }
    (record,), refusals = read("semeval.zip", zipped(files))
    assert (record.id, record.title, record.abstract) == ("C-1", "Tides for Islands", "Short.")
    assert record.gold_stems == [["power of tide", "tide power"], ["c++"]]
    assert (record.keyphrases_by, refusals) == ({"author": ["c++"]}, [])


def test_answers_without_their_text_are_not_dropped_silently():
    assert "no text of that name" in refusal_of("9.key", "ice")
