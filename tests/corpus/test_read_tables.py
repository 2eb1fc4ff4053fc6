import csv
import gzip
import io

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.errors import InputError
from corpus.readers import limits
from corpus.readers.authors import as_authors
from corpus.readers.tables import read_columns
from corpus.readers.values import as_phrases, as_year
from tests.corpus.reading import names, read, read_one, refusal_of, source

CELLS = "7", "Café “queues”", '"Long, slow; cold."', '"Müller, J.; Lee, K."', "2019"
TABLE = f"Id,Title,Abstract,Authors,Year\n{','.join(CELLS)}\n"
SEMICOLONS = f"Id;Title;Abstract;Authors;Year\n{';'.join(CELLS)}\n"


@pytest.mark.parametrize(
    "saved",
    [
        TABLE.encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        TABLE.encode("cp1252"),
        TABLE.replace("\n", "\r").encode("mac-roman"),
        TABLE.replace("\n", "\r"),
        gzip.compress(TABLE.encode()),
        f"Our papers\nExported today,,\n\n{TABLE},,,,\n",
        TABLE.replace("7,", "7.0,").replace("2019", "03/04/2019"),
        SEMICOLONS,
        f"sep=;\n{SEMICOLONS}",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved):
    record = read_one("papers.csv", saved)
    assert (record.id, record.title, record.year) == ("7", "Café “queues”", 2019)
    assert (record.abstract, names(record)) == ("Long, slow; cold.", ["Müller, J.", "Lee, K."])


def test_an_accent_far_down_a_large_file_decides_its_encoding(monkeypatch):
    monkeypatch.setattr(limits, "MEGABYTE", 100)
    records, _ = read("a.csv", ("title\n" + "Plain\n" * 100 + "Café au lait\n").encode("cp1252"))
    assert records[-1].title == "Café au lait"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("place", range(4))
def test_a_stray_byte_in_utf8_garbles_no_other_character(encoding, place):
    titles = ["Café queues", "Plain", "Łukasz on β-decay", "Müller’s “rotor”"]
    titles[place] += " in Kim#s view"
    saved = "\n".join(["title", *titles]).encode(encoding).replace(b"#", b"\x92")
    assert [r.title for r in read("a.csv", saved)[0]] == [t.replace("#", "’") for t in titles]


def test_a_stray_byte_far_down_a_utf8_file_fails_its_own_row(monkeypatch):
    monkeypatch.setattr(limits, "MEGABYTE", 100)
    records, (refusal,) = read("a.csv", ("title\n" + "Café\n" * 50).encode() + b"Kim\x92s rotor")
    assert [record.title for record in records] == ["Café"] * 50
    assert refusal.line == 52 and "not UTF-8 at “Kim?s rotor”" in refusal.cause


def test_a_broken_row_is_refused_with_its_line_and_the_rest_go_on():
    table = 'title,abstract\nA,"two\nlines"\nB,"never closed\nC,"fine"\nD,one, too many\nE,last\n'
    records, refusals = read("a.csv", table)
    assert [(r.title, r.line) for r in records] == [("A", 2), ("C", 5), ("E", 7)]
    assert [refusal.line for refusal in refusals] == [4, 6]


def test_two_unclosed_quotes_do_not_close_each_other():
    records, refusals = read("a.csv", 'title,abstract\nA,"open\nB,"open\nC,fine\n')
    assert ([record.title for record in records], len(refusals)) == (["C"], 2)


def test_an_unquoted_tabbed_file_keeps_its_quotation_marks():
    record = read_one("wos.txt", 'PT\tTI\tID\tUT\nJ\t"Big" science\tLABS; FUNDS\tWOS:1\n')
    assert (record.id, record.title) == ("WOS:1", '"Big" science')
    assert record.keyphrases == ["LABS", "FUNDS"]


def test_unknown_columns_are_named_once_and_can_be_mapped():
    table = "Kurs,Inhalt\nOptik,Licht\nAkustik,Schall\n"
    assert "'Kurs', 'Inhalt'" in refusal_of("a.csv", table)
    records, _ = read("a.csv", table, choices={"kurs": "title", "Inhalt": "abstract"})
    assert [(r.title, r.abstract) for r in records] == [("Optik", "Licht"), ("Akustik", "Schall")]


def test_index_keywords_stand_in_only_where_the_authors_gave_none():
    records, _ = read("a.csv", "Title,Index Keywords,Author Keywords\nA,x;y,own\nB,x;y,\n")
    assert [record.keyphrases for record in records] == [["own"], ["x", "y"]]


def test_every_sheet_of_a_workbook_is_read_and_a_sheet_of_notes_is_no_failure():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as workbook:
        workbook.add_worksheet("Notes").write_column(0, 0, ["Exported on Monday", "By Kim"])
        for name, code in (("Autumn", 101), ("Spring", 102)):
            sheet = workbook.add_worksheet(name)
            sheet.write_row(2, 1, ["Course code", "Course title"])
            sheet.write_row(3, 1, [code, f"{name} optics"])
    records, (notes,) = read("a.xlsx", file.getvalue())
    assert [(record.id, record.line) for record in records] == [("101", 4), ("102", 4)]
    assert notes.aside


def test_other_tables_are_read_by_named_columns():
    columns = {"group": ["team"], "member": ["name"], "note": []}
    rows = read_columns(source("g.csv", "Teams\n\nName;TEAM\nLee, K.;Optics\n"), columns)
    assert list(rows) == [(4, {"group": "Optics", "member": "Lee, K.", "note": ""})]
    ((_, cells),) = read_columns(source("g.csv", "group,member\nE\u0301nergie,7.0\n"), columns)
    assert (cells["group"], cells["member"]) == ("Énergie", "7")
    with pytest.raises(InputError, match=r"g\.csv: no header row names the columns group"):
        list(read_columns(source("g.csv", "a,b\n"), columns, required=["group"]))


@pytest.mark.parametrize(
    ("cell", "people"),
    [
        ("Smith, J.; Lee, K.", "Smith, J.|Lee, K."),
        ("Smith, J., Lee, K.-H., de Vries, A. B.", "Smith, J.|Lee, K.-H.|de Vries, A. B."),
        ("Smith J., Lee K.", "Smith J.|Lee K."),
        ("Smith, John", "Smith, John"),
        ("García Márquez, Gabriel", "García Márquez, Gabriel"),
        ("Ann Lee, Bo Chen and Cy Young, Jr.", "Ann Lee|Bo Chen|Cy Young, Jr."),
        ("Smith, John and Lee, Kim", "Smith, John|Lee, Kim"),
        ("['Lee, Kim', 'Ann Wu']", "Lee, Kim|Ann Wu"),
        ("Prof. Dr. Jan SchröderIan McKay Wood", "Jan Schröder|Ian McKay Wood"),
        ("张伟, 李娜", "张伟|李娜"),
        ("[No author name available]", ""),
    ],
)
def test_a_cell_of_names_is_split_into_people(cell, people):
    assert "|".join(author.name for author in as_authors(cell)) == people


@pytest.mark.parametrize(
    ("cell", "phrases"),
    [
        ("Models, Molecular; C++", ["Models, Molecular", "C++"]),
        ("cyst (diagnosis, surgery), adult", ["cyst (diagnosis, surgery)", "adult"]),
        ("['Web API', \"Moore's law\"]", ["Web API", "Moore's law"]),
        ("one\ntwo", ["one", "two"]),
        ("[]", []),
    ],
)
def test_a_cell_of_phrases_is_split_at_its_strongest_separator(cell, phrases):
    assert as_phrases(cell) == phrases


@pytest.mark.parametrize("cell", ["2019", 2019.0, "2,019", "4 Feb 2019", "2019///", "20190204"])
def test_a_year_is_found_in_any_date(cell):
    assert as_year(cell) == 2019


@settings(max_examples=60)
@given(
    st.lists(st.text('ab,;"\t\n|é', min_size=1), min_size=1, max_size=4), st.sampled_from(",;\t")
)
def test_any_cell_that_csv_can_write_comes_back(cells, delimiter):
    texts = [f"x{cell}x" for cell in cells]
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    records, refusals = read("a.csv", file.getvalue())
    assert ([record.body for record in records], refusals) == (texts, [])
