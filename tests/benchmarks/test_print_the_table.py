import sys
from importlib import import_module

import pytest

from benchmarks.__main__ import AREAS
from benchmarks.common import measure
from benchmarks.speed import calls
from benchmarks.speed.bench import Bench
from benchmarks.speed.case import NOTHING, Case
from benchmarks.speed.features.imports import time_convert
from benchmarks.speed.inputs import Input
from benchmarks.speed.measuring import Plan, uses_of
from benchmarks.speed.table import Table
from benchmarks.speed.timing import Timing, WrongAnswer, expect
from tests.shared_data import ROOT


def notes(size):
    return "".join(f'{{"id": "{n}", "title": "Tide {n}"}}\n' for n in range(size)).encode()


NOTES = Input("notes", 20, notes)


def quadratic(use):
    return Timing(use.size**2 / 100 + (2 if use.turn == 0 else 0), peak_mb=use.size)


def rows_of(*cases, **plan):
    table = Table(cases, Plan(**plan))
    lines = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.lines()]
    assert len({len(cells) for cells in lines}) == 1
    return lines[2:], table.failures


@pytest.fixture
def use():
    with Bench() as bench, uses_of(Case("", "command", NOTES, quadratic), bench) as use_of:
        yield use_of(2)


def test_a_row_keeps_first_use_apart_and_shows_growth():
    [row], failures = rows_of(Case("Sort", "Python", NOTES, quadratic))
    assert row == ["Sort", "Python", "2, 20 notes", "2.0 s", "40 ms", "4.0 s", "100.0", "20", ""]
    assert not failures


def test_the_size_can_be_chosen_unless_there_is_no_input():
    cases = Case("Sort", "API", NOTES, quadratic), Case("Help", "API", NOTHING, quadratic)
    rows, _ = rows_of(*cases, size=5000)
    assert [row[2] for row in rows] == ["500, 5,000 notes", ""]


def test_a_wrong_answer_gets_no_time_and_the_other_rows_go_on():
    wrong = Case("Wrong", "API", NOTES, lambda use: expect(False, "no phrases"))
    (failed, measured), failures = rows_of(wrong, Case("Sort", "API", NOTES, quadratic))
    assert failed[2] == "**failed**" and not any(failed[3:])
    assert measured[4] and failures == 1


def test_real_commands_and_calls_are_measured(use):
    for timing in (time_convert(use), use.time_call(calls.read, use.file, results=2)):
        assert timing.seconds > 0 and timing.peak_mb > 0


def test_a_command_that_fails_or_prints_too_little_is_not_timed(use):
    with pytest.raises(WrongAnswer, match="gone"):
        use.time_command("convert", use.folder / "gone.csv", prints="")
    with pytest.raises(WrongAnswer, match="0 of them filled"):
        use.time_lines("convert", use.file, lines=2, holding="abstract")


def test_a_commands_memory_is_its_own_and_not_the_benchmarks():
    ballast = b"x" * 100 * 2**20
    assert measure([sys.executable, "-c", "pass"]).peak_mb < len(ballast) / 2**20


def test_every_file_of_features_is_an_area_with_cases():
    files = (ROOT / "benchmarks/speed/features").glob("[a-z]*.py")
    assert {file.stem for file in files} == set(AREAS)
    assert all(import_module(f"benchmarks.speed.features.{area}").CASES for area in AREAS)
