import io
import json
import random
import tracemalloc
from dataclasses import replace

import bibtexparser
import pytest
from bibtexparser.middlewares import SeparateCoAuthors, SplitNameParts
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook
from python_calamine import CalamineWorkbook

from common import spreadsheets
from common.json_text import json_line
from common.zips import distinct_namer
from corpus.names import spelling_key
from corpus.readers.files import read_files
from corpus.readers.record import Author, Record
from corpus.readers.source import Source
from corpus.references import bibtex_entries, ris_entries
from kpsite.exports.gold import tagged_text

TEXTS = st.text(st.characters(codec="utf-8"), min_size=1)


def sheets_of(rows):
    book = CalamineWorkbook.from_filelike(io.BytesIO(b"".join(spreadsheets.workbook(rows))))
    return [
        book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    ]


@settings(max_examples=40)
@given(st.lists(TEXTS.filter(lambda text: max(text) < "\ufffe"), min_size=1, max_size=4))
@example(["=1+1", "007", " a\r\nb ", "_x0041_", "\x01", "</t></is><f>A1</f>", "🌊"])
@example(["<r><t>a</t></r>", "_x0041_x0042_", "_x0041\x01", " "])
def test_a_workbooks_text_stays_that_text(texts):
    assert sheets_of([["a"] * len(texts), texts]) == [[["a"] * len(texts), texts]]


def test_rows_past_a_sheets_limit_go_on_in_the_next(monkeypatch):
    monkeypatch.setattr(spreadsheets, "ROWS_A_SHEET", 3)
    assert sheets_of([["n", "m"], *([None, n] for n in range(4))]) == [
        [["n", "m"], ["", 0], ["", 1]],
        [["n", "m"], ["", 2], ["", 3]],
    ]
    assert sheets_of([["n"]]) == [[["n"]]]


def test_a_cell_past_excels_limit_says_that_it_was_cut():
    [[_, [cell]]] = sheets_of([["a"], ["x" + "🌊" * 20_000]])
    assert cell.endswith("🌊… [cut]") and len(cell.encode("utf-16-le")) <= 2 * 32_767


def test_a_workbook_has_no_formula_or_link_and_keeps_numbers():
    row = ["=1+1", "{=A1}", "https://example.org", "007", 7, 0.25, float("nan"), None, "end"]
    made = io.BytesIO(b"".join(spreadsheets.workbook([["a"] * len(row), row])))
    cells = load_workbook(made).active[2]
    assert [cell.value for cell in cells] == [*row[:6], "nan", None, "end"]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)


def test_memory_does_not_grow_with_a_workbook():
    def peak(count):
        rows = ([n, random.Random(n).randbytes(200).hex()] for n in range(count))
        tracemalloc.start()
        try:
            return sum(map(len, spreadsheets.workbook(rows))), tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    (_, small), (size, large) = peak(1_000), peak(6_000)
    assert large - small < size / 10


def test_a_workbook_leaves_no_file_behind_if_it_fails_or_is_abandoned(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(ZeroDivisionError):
        next(spreadsheets.workbook([1 / n] for n in (2, 1, 0)))
    pieces = spreadsheets.workbook([["a"]])
    assert next(pieces).startswith(b"PK") and list(tmp_path.iterdir())
    pieces.close()
    assert not list(tmp_path.iterdir())


@given(TEXTS)
@example("a\u2028b\x85")
def test_a_json_line_is_one_line_to_any_reader(text):
    [line] = json_line({"text": text}).splitlines()
    assert json.loads(line) == {"text": text}


@given(st.lists(TEXTS))
@example(["a", "A", "a-2", "a", "../..", "CON", "nul.txt", "é" * 300])
def test_file_names_are_safe_and_distinct(texts):
    names = list(map(distinct_namer(), texts))
    assert len({name.casefold() for name in names}) == len(texts)
    for name in names:
        assert not {"/", "\\"} & set(name) and name[0] != "." and len(name.encode()) < 250
        assert name.split(".")[0].lower() not in ("con", "nul")


def test_references_read_back_as_they_were():
    records = [
        Record(
            id="10.1000/a_b",
            title="50% of C# & C_2 {sets} cost $5 -- or ~3^2 \\ less } in Århus",
            abstract="First.\n@article{x,\nER  - \nSecond.",
            authors=[Author("Müller, Jörg"), Author("Food and Drug Administration")],
            year=2021,
            doi="10.1000/a_b",
            keyphrases=keyphrases,
        )
        for keyphrases in (["R&D", "tidal power"], ["1,2-diols"], ["Washington, DC", "C++"], [])
    ]
    for name, write in (("a.bib", bibtex_entries), ("a.ris", ris_entries)):
        read = list(read_files([Source(name, "".join(write(records)).encode())]))
        for before, after in zip(records, read, strict=True):
            assert after.abstract == " ".join(before.abstract.split())
            for field in ("title", "authors", "year", "doi", "keyphrases"):
                assert getattr(after, field) == getattr(before, field), name


SPELLINGS = [
    ("Doe A.B.", "Doe", "A. B.", ""),
    ("Doe AB", "Doe", "A. B.", ""),
    ("Doe, A.-B.", "Doe", "A.-B.", ""),
    ("A.B. Doe", "Doe", "A. B.", ""),
    ("Ann B. Doe", "Doe", "Ann B.", ""),
    ("Okoro S Jr", "Okoro", "S.", "Jr"),
    ("Sam Okoro III", "Okoro", "Sam", "III"),
    ("Okoro, Sam, Jr.", "Okoro", "Sam", "Jr."),
    ("de la Vega AB", "de la Vega", "A. B.", ""),
    ("Ana de la Vega", "de la Vega", "Ana", ""),
    ("Roberta Di Maggio", "Di Maggio", "Roberta", ""),
    ("García Márquez G", "García Márquez", "G.", ""),
    ("García Márquez, Gabriel José", "García Márquez", "Gabriel José", ""),
    ("Иванов И.И.", "Иванов", "И. И.", ""),
    ("Wei Chen 0001", "Chen", "Wei", "0001"),
    ("王小明", "王小明", "", ""),
    ("World Health Organization", "World Health Organization", "", ""),
    ("Ministry of Health, Labour and Welfare", "Ministry of Health, Labour and Welfare", "", ""),
]


@pytest.mark.parametrize(("name", "family", "first", "suffix"), SPELLINGS)
def test_every_spelling_of_a_name_keeps_its_surname(name, family, first, suffix):
    records = [Record(id="a", title="Tides", authors=[Author(name), Author("Lee, Kim")])]
    bibtex, ris = ("".join(write(records)) for write in (bibtex_entries, ris_entries))

    library = bibtexparser.parse_string(
        bibtex, append_middleware=[SeparateCoAuthors(), SplitNameParts()]
    )
    parts, _ = library.entries[0]["author"]
    assert " ".join(parts.von + parts.last).strip("{}") == family
    assert (" ".join(parts.first), " ".join(parts.jr)) == (first, suffix)
    assert f"AU  - {', '.join(filter(None, (family, first, suffix)))}" in ris

    for file, text in (("a.bib", bibtex), ("a.ris", ris)):
        (record,) = read_files([Source(file, text.encode())])
        assert [spelling_key(each.name) for each in record.authors] == [
            spelling_key(name),
            "kim lee",
        ]
        assert "".join(bibtex_entries([replace(record, id="a")])) == bibtex


def test_bio_tags_mark_every_occurrence_and_prefer_the_longer():
    text = "Tidal turbines\n\nTurbine blades wear. “A tidal-turbine (big) turns.”"
    sentences = "".join(tagged_text(text, ["turbine", "tidal turbine", "absent"], "en"))
    assert [each.replace("\t", "/").split() for each in sentences.strip().split("\n\n")] == [
        ["-DOCSTART-/O"],
        ["Tidal/B", "turbines/I"],
        ["Turbine/B", "blades/O", "wear/O", "./O"],
        ["“/O", "A/O", "tidal-turbine/B", "(/O", "big/O", ")/O", "turns/O", "./O", "”/O"],
    ]


@given(st.lists(st.sampled_from(["tidal", "Turbines", ".", "\n\n", "’s", "(", "\t", "🌊", " "])))
def test_bio_lines_have_two_columns_and_no_stray_inside_tag(pieces):
    before = "O"
    for line in "".join(tagged_text(" ".join(pieces), ["tidal turbine"], "en")).splitlines():
        token, tag = line.split("\t") if line else ("end", "O")
        assert token.split() == [token] and (before, tag) != ("O", "I")
        before = tag
