import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.readers.columns import FIELDS
from corpus.readers.files import read_files
from corpus.readers.record import Author
from tests.corpus.reading import names, read, read_one, split
from tests.shared_data import DATA, needs_data

RIS = """TY  - JOUR
TI  - Tidal turbines
  in winter
AU  - Müller, J.
AU  - Lee, K.
PY  - 2019///
KW  - tidal power
ice
DO  - https://doi.org/10.1234/ABC
ER  -
"""
MEDLINE = """PMID- 31
DP  - 2019 Jun
TI  - Tidal turbines
      in winter
LID - e77 [pii]
LID - 10.1234/abc [doi]
FAU - Müller, J.
AU  - Müller J
FAU - Lee, K.
MH  - *tidal power/economics
MH  - ice
"""
WEB_OF_SCIENCE = """FN Clarivate
VR 1.0
PT J
AU Müller, J.
   Lee, K.
TI Tidal turbines
   in winter
DE tidal
   power; ice
PY 2019
DI 10.1234/abc
ER

EF
"""
BIBTEX = r"""@string{season = "winter"}
@article{m19,
  author = {M{\"u}ller, J. and Lee, K. and others},
  title = "{T}idal turbines in " # season,
  year = 2019, keywords = {tidal power, ice}, doi = {10.1234/abc}
}
"""
CSL = [
    {
        "type": "article-journal",
        "title": "Tidal turbines in <i>winter</i>",
        "author": [{"family": "Müller", "given": "J."}, {"family": "Lee", "given": "K."}],
        "issued": {"date-parts": [[2019, 6]]},
        "keyword": "tidal power, ice",
        "DOI": "10.1234/abc",
    }
]


@pytest.mark.parametrize(
    "export", [RIS, MEDLINE, WEB_OF_SCIENCE, BIBTEX, json.dumps(CSL, indent=1)]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_export_is_known_by_its_content(export, encoding):
    record = read_one("saved.txt", export.replace("\n", "\r\n").encode(encoding))
    assert (record.title, record.year) == ("Tidal turbines in winter", 2019)
    assert names(record) == ["Müller, J.", "Lee, K."]
    assert (record.keyphrases, record.doi) == (["tidal power", "ice"], "10.1234/abc")


def test_bibtex_keeps_the_signs_that_databases_leave_unescaped():
    abstract = r"Up 5% for R&D at $3 and $4 in Krak\'{o}w, by ~2 and $\alpha$ \& more"
    record = read_one("a.bib", f"@misc{{k, abstract = {{{abstract}}}}}")
    assert record.abstract == "Up 5% for R&D at $3 and $4 in Kraków, by ~2 and α & more"


def test_a_broken_bibtex_entry_fails_alone_and_a_repeated_key_loses_nothing():
    entries = "@misc{k, title={One}}\n@misc{x, title={Open,\n@misc{k, title={Two}}\n"
    records, (refusal,) = read("a.bib", entries)
    assert ([record.title for record in records], refusal.line) == (["One", "Two"], 2)


@pytest.mark.parametrize("indent", [None, 2])
def test_a_page_of_openalex_works_gets_its_abstracts_back(indent):
    author = {
        "id": "https://openalex.org/A5",
        "display_name": "Kim Lee",
        "orcid": "https://orcid.org/0000-0002-1825-0097",
    }
    work = {
        "id": "https://openalex.org/W1",
        "doi": "https://doi.org/10.1234/abc",
        "title": None,
        "display_name": "Tides",
        "publication_year": 2019,
        "abstract_inverted_index": {"tide": [1, 4], "One": [0], "after": [2], "another": [3]},
        "authorships": [{"author": author}],
        "keywords": [{"id": "k", "display_name": "Tidal power", "score": 0.5}],
    }
    record = read_one("w.json", json.dumps({"meta": {}, "results": [work]}, indent=indent))
    assert (record.id, record.title, record.year) == ("W1", "Tides", 2019)
    assert record.abstract == "One tide after another tide"
    assert (record.keyphrases, record.tags) == ([], ["Tidal power"])
    assert record.authors == [Author("Kim Lee", "0000-0002-1825-0097", "openalex:A5")]


def test_a_broken_json_line_is_refused_with_its_number_and_the_rest_go_on():
    lines = ['{"title": "cut', '{"id": 0, "title": "A"}', "", "[1]", '{"id": "e"}', '{"body": "B"}']
    records, refusals = read("a.jsonl", "\n".join([*lines, '{"title": "\\ud800"}']))
    assert [record.line for record in records] == [2, 6]
    assert records[0].id == "0"
    assert [refusal.line for refusal in refusals] == [1, 4, 5, 7]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=5,
)
FIELD = st.sampled_from([*FIELDS, "authorships", "abstract_inverted_index"])


@settings(max_examples=80)
@given(st.dictionaries(FIELD, JSON, max_size=4))
def test_no_json_record_stops_the_one_after_it(fields):
    records, refusals = read("a.jsonl", f'{json.dumps(fields)}\n{{"title": "Next"}}')
    assert (records[-1].title, len(records) + len(refusals)) == ("Next", 2)


@needs_data
def test_real_exports_give_every_record():
    folder = DATA / "uploads" / "exports"
    for name, count in json.loads((folder / "counts.json").read_text()).items():
        records, refusals = split(read_files([folder / name]))
        assert len(records) == count, name
        assert all(record.title for record in records)
        assert all(refusal.aside for refusal in refusals)
        assert sum(bool(record.authors) for record in records) > 0.8 * count
        assert any(record.abstract for record in records) or name == "springer.csv"


@needs_data
def test_the_real_catalogue_needs_no_mapping():
    records, refusals = split(read_files([DATA / "uploads" / "courses"]))
    assert (len(records), refusals) == (1000, [])
    assert records[1].abstract.startswith("Develop the proficiency")
    assert records[1].keyphrases[:2] == ["Web API", "Web Development"]


@pytest.mark.parametrize("gap", [", % checked by Kim\n", "\n", ",\n  "])
def test_a_remark_or_a_missing_comma_costs_no_bibtex_field(gap):
    record = read_one("a.bib", f"@misc{{k,\ntitle = {{Tides}}{gap}abstract = {{They turn.}}\n}}")
    assert (record.title, record.abstract) == ("Tides", "They turn.")
