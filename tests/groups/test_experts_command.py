import json
import subprocess
import sys

import pytest

from kpsite.cli import main
from tests.people import write_tiny_encoder

PAPERS = [
    {"id": "a", "title": "Tidal turbines", "authors": ["Ann Lee", "Bo Ray"]},
    {"id": "b", "title": "Siting tidal turbines", "authors": ["Ann Lee"]},
    {"id": "c", "title": "Steam turbines", "authors": ["C. Orr"]},
    {"id": "d", "title": "Retreat of glaciers", "authors": ["C. Orr"]},
    {"id": "e", "title": "Wild bees", "authors": ["Lee, Ann"]},
]


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return str(path)


@pytest.fixture
def papers(tmp_path):
    return write(tmp_path / "papers.jsonl", PAPERS)


def run(capsys, *arguments):
    status = main(["experts", *arguments, "--format", "jsonl"])
    out, err = capsys.readouterr()
    return status, [json.loads(line) for line in out.splitlines()], err


def members(result):
    return [expert["member"] for expert in result["experts"]]


def test_a_query_ranks_authors_and_says_that_it_used_phrases_only(papers, capsys):
    status, (result,), err = run(capsys, papers, "--query", "tidal turbine", "--top", "2")
    assert (status, members(result)) == (0, ["Ann Lee", "Bo Ray"])
    assert result["experts"][1]["papers"] == [
        {"id": "a", "title": "Tidal turbines", "phrases": ["tidal turbine"]}
    ]
    assert "phrases only" in err


def test_top_0_lists_every_author_once_for_each_query(papers, tmp_path, capsys):
    queries = write(
        tmp_path / "q.jsonl", [{"id": "q1", "title": "Ice"}, {"id": "q2", "title": "Windmills"}]
    )
    encoder = write_tiny_encoder(tmp_path / "encoder")
    _, results, _ = run(capsys, papers, "--queries", queries, "--top", "0", "--encoder", encoder)
    assert [(r["id"], members(r)[0], len(members(r))) for r in results] == [
        ("q1", "C. Orr", 3),
        ("q2", "Ann Lee", 3),
    ]


def test_coauthors_can_be_left_out(papers, capsys):
    _, (result,), _ = run(capsys, papers, "--query", "turbines", "--without", "Ray, Bo")
    assert members(result) == ["C. Orr"]


def test_an_unknown_name_is_said_and_the_search_goes_on(papers, capsys):
    arguments = "--query", "turbines", "--without", "Jo Doe", "--without", "B. Ray"
    status, (result,), err = run(capsys, papers, *arguments)
    assert (status, members(result), result["unknown"]) == (0, ["C. Orr"], ["Jo Doe"])
    assert "no author is called “Jo Doe”" in err


def test_namesakes_are_told_apart_by_their_orcid(tmp_path, capsys):
    orcids = ["0000-0001-5109-3700", "0000-0002-1825-0097"]
    records = [
        {"title": f"Bees {o}", "authors": [{"name": "Wei Chen", "orcid": o}]} for o in orcids
    ]
    _, (result,), _ = run(capsys, write(tmp_path / "p.jsonl", records), "--query", "bees")
    assert sorted(members(result)) == [f"Wei Chen ({orcid})" for orcid in orcids]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--query", " ?! "], "no word"),
        (["--query", "bees", "--top", "-1"], "--top"),
        (["--query", "bees", "--encoder", "."], "needs a readable config.json"),
    ],
)
def test_bad_input_gets_one_clear_line(papers, capsys, arguments, cause):
    status, results, err = run(capsys, papers, *arguments)
    assert (status, results) == (1, [])
    assert cause in err.splitlines()[-1]


def test_it_loads_neither_django_nor_torch(papers, tmp_path):
    script = "import sys; from kpsite.cli import main; main(sys.argv[1:]); "
    script += "print({'django', 'torch'} & set(sys.modules))"
    arguments = [
        "experts",
        papers,
        "--query",
        "ice",
        "--encoder",
        write_tiny_encoder(tmp_path / "e"),
    ]
    out = subprocess.check_output([sys.executable, "-c", script, *arguments], text=True)
    assert "C. Orr" in out
    assert out.endswith("set()\n")
