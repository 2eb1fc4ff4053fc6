import json
import subprocess
import sys

import pytest

from kpsite.cli import main
from tests.groups.catalogue import COURSES, FIELDS

WRITERS = ("Ada Lindqvist", "Bo Okafor", "Chen Wei")
MARKETING = "group,member\n" + "".join(f"Sales,{topics[0]}\n" for topics in FIELDS["marketing"])


@pytest.fixture
def arguments(tmp_path):
    documents = [
        {
            "id": each.id,
            "title": each.title,
            "abstract": each.abstract,
            "authors": [WRITERS[number // 6]],
        }
        for number, each in enumerate(COURSES)
    ]
    (tmp_path / "courses.jsonl").write_text("\n".join(map(json.dumps, documents)))

    def build(table, *options):
        (tmp_path / "groups.csv").write_text(table)
        return [
            "contrast",
            str(tmp_path / "courses.jsonl"),
            "--groups",
            str(tmp_path / "groups.csv"),
            *options,
        ]

    return build


@pytest.fixture
def contrast(arguments, capsys):
    def run(table, *options):
        status = main(arguments(table, "--format=jsonl", *options))
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return run


def test_each_member_of_each_group_gets_a_line(contrast):
    status, results, err = contrast(MARKETING + "Mixed,pricing\nMixed,nutrition\n", "--top=3")
    assert (status, err, len(results)) == (0, "", 8)
    found = {
        r["group"]: [k["phrase"] for k in r["keyphrases"]]
        for r in results
        if r["member"] == "pricing"
    }
    assert set(found["Sales"]) == {"pricing", "discounts", "price elasticity"}
    assert "marketing" in found["Mixed"]


def test_authors_are_found_however_the_table_writes_them(contrast):
    table = "Group;Member\r\nLab;LINDQVIST, Ada\r\nLab;Bo Okafor\r\nLab;Okafor, Bo\r\n"
    _, results, _ = contrast(table, "--by=author")
    assert {r["member"]: r["keyphrases"][0]["phrase"] for r in results} == {
        "LINDQVIST, Ada": "machine learning",
        "Bo Okafor": "marketing",
    }


def test_hscore_learns_from_a_table_of_contents(contrast, tmp_path):
    lines = [f"{a}\n  {b}\n  {c}\n" for courses in FIELDS.values() for a, b, c in courses]
    (path := tmp_path / "contents.txt").write_text("".join(lines))
    status, results, err = contrast(
        MARKETING, "--method=hscore", "--alpha=-2", f"--hierarchy={path}"
    )
    assert (status, len(results)) == (0, 6)
    assert results[0]["provenance"]["settings"]["alpha"] == -2
    assert "72 pairs" in err


@pytest.mark.parametrize(
    ("table", "printed", "message"),
    [
        ("group,member\nSolo,pricing\n", 0, "“Solo” needs at least two members"),
        (MARKETING + "Solo,pricing\n", 6, "“Solo” needs at least two members"),
        (MARKETING + "Sales,prizing\n", 6, "unknown member “prizing” (line 8)"),
        ("group,member\nLab,Ada Lindqvist\nLab,Bo Okafor\n", 0, "add --by author"),
        ("group,member\nSales,\n", 0, "line 2 names no member"),
        ("group,member\n", 0, "no rows"),
        ("a,b\nc,d\n", 0, "group, member"),
    ],
)
def test_a_fault_in_the_table_gets_one_line_and_the_rest_goes_on(contrast, table, printed, message):
    status, results, err = contrast(table)
    assert (status, len(results), err.count("\n")) == (1, printed, 1)
    assert message in err


def test_an_id_that_two_documents_have_is_reported(contrast, tmp_path):
    path = tmp_path / "courses.jsonl"
    twin = json.dumps({"id": "pricing", "title": "Medieval poetry", "authors": WRITERS[:1]})
    path.write_text("\n".join([path.read_text(), path.read_text(), twin]))
    status, results, err = contrast(MARKETING)
    assert (status, results[1]["keyphrases"][0]["phrase"]) == (1, "pricing")
    assert err == "kpsite: several documents have the id “pricing” (line 3); the first is used\n"


def test_a_hierarchy_with_a_cycle_is_refused(contrast, tmp_path):
    (path := tmp_path / "loop.tsv").write_text("egg\then\nhen\tegg\n")
    status, results, err = contrast(MARKETING, "--method=hscore", f"--hierarchy={path}")
    assert (status, results) == (1, [])
    assert "cycle: hen > egg > hen" in err


def test_the_default_loads_no_heavy_library(arguments):
    heavy = {"django", "torch", "gensim", "lightgbm", "sklearn", "rdflib"}
    script = (
        f"import sys, kpsite.cli; kpsite.cli.main(sys.argv[1:]); print({heavy} & set(sys.modules))"
    )
    lines = subprocess.check_output(
        [sys.executable, "-c", script, *arguments(MARKETING)], text=True
    ).splitlines()
    assert lines[0].split() == [
        "group",
        "member",
        "rank",
        "phrase",
        "score",
        "peers_using",
        "peers",
    ]
    assert lines[-1] == "set()"
