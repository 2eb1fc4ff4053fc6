import csv
import gzip
import io
import zipfile

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import InputError
from corpus.readers.authors import as_authors
from corpus.readers.survey import Survey
from corpus.readers.tables import read_columns
from corpus.readers.values import as_phrases, as_year
from corpus.readers.workbooks import format_number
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


def test_an_accent_far_down_a_large_file_decides_its_encoding():
    records, _ = read("a.csv", ("title\n" + "Plain\n" * 9000 + "Café au lait\n").encode("cp1252"))
    assert records[-1].title == "Café au lait"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("place", range(4))
def test_a_stray_byte_in_utf8_fails_its_own_row_and_garbles_no_other(encoding, place):
    titles = ["Café queues", "Plain", "Łukasz on β-decay", "Müller’s “rotor”"]
    saved = "\n".join(["title", *titles[:place], "Kim#s rotor", *titles[place:]]).encode(encoding)
    records, (refusal,) = read("a.csv", saved.replace(b"#", b"\x92"))
    assert [record.title for record in records] == titles
    assert refusal.line == place + 2 and "cannot be decoded at “Kim?s rotor”" in refusal.cause


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Łaska, Paweł", "cp1250"),
        ("Müller, Zoë", "mac-roman"),
        ("Иванов, Пётр", "cp1251"),
        ("山田太郎", "cp932"),
        ("山田太郎", "iso2022_jp"),
        ("Weiß“, é\xa0»", "cp1252"),
    ],
)
def test_a_chosen_encoding_holds_for_all_but_unicode(name, encoding):
    table = f"Title;Authors;Abstract\nPeat;{name};Déjà vu\n"
    for saved in (encoding, "utf-8", "utf-16"):
        record = read_one("a.csv", table.encode(saved, "replace"), encoding=encoding)
        assert names(record) == [" ".join(name.split())]


def test_only_an_assumed_encoding_is_announced():
    table = "Title;Authors\nPeat;Łaska, Paweł\n"
    for saved, chosen, told in (("cp1250", "", 1), ("cp1250", "cp1250", 0), ("utf-8", "", 0)):
        said = []
        read("a.csv", table.encode(saved), Survey(said.append), encoding=chosen)
        assert ["Windows-1252" in line and "--encoding" in line for line in said] == [True] * told


OWN = {"Paper name": "title"}


@pytest.mark.parametrize(
    ("table", "titles"),
    [
        ("No,Paper name,Area\n1,Ice,Physics\n2,Verbs,Language\n3,Tort,Law\n", "Ice Verbs Tort"),
        ("Paper name,Area\nVerbs,Language\nTort,Law\n", "Verbs Tort"),
        ("No,Paper name,Area\n1,Summary,Language\n2,Tort,Law\n", "Summary Tort"),
        ("Title,Kind,Area\nIce,Talk,Physics\n7,Summary,Language\n", "Ice 7"),
        ("Paper name\nIce\nSummary\nTort\n", "Ice Summary Tort"),
        (
            "Title,Our list\nDate,2020\n\nNo,Paper name,Area\n1,Ice,Physics\n2,Tort,Law\n",
            "Ice Tort",
        ),
        ("Exported by,Kim\nTitle,Abstract\nIce,Cold.\n", "Ice"),
        ("Basics,Basics,People\nTitle,Year,Authors\nIce,2020,Kim Lee\n", "Ice"),
        (",Title,Kind\n0,Ice,Talk\n1,Tort,Summary\n", "Ice Tort"),
        ("Our list\nTitle\nIce\n", "Ice"),
    ],
)
@pytest.mark.parametrize("spacing", ["\n", "\n\n"])
def test_a_cell_that_looks_like_a_heading_does_not_make_its_row_the_header(table, titles, spacing):
    records, refusals = read("a.csv", table.replace("\n", spacing), columns=OWN)
    assert ([record.title for record in records], refusals) == (titles.split(), [])


def test_unknown_headings_are_named_although_a_cell_below_is_a_known_one():
    assert "'Name of paper'" in refusal_of("a.csv", "Name of paper,Area\nIce,Law\nVerbs,Summary\n")


def test_rows_above_the_header_are_accounted_for_and_another_header_can_be_chosen():
    table = "Kelp,Green\nTitle,Summary\nIce,Cold\n"
    assert len(read("a.csv", table, survey := Survey())[0]) == 1
    assert survey.notices == [
        "a.csv: line 2 is read as the header, so 1 row above it is passed over"
    ]
    for line, column, titles in ((1, "Kelp", 2), (0, "Column 1", 3)):
        records, _ = read("a.csv", table, header_rows={"a.csv": line}, columns={column: "title"})
        assert [record.title for record in records] == ["Kelp", "Title", "Ice"][-titles:]
    assert "no row starts on line 9" in read("a.csv", table, header_rows={"": 9})[1][0].cause


def test_a_plain_pair_of_names_outranks_the_rest_of_its_column():
    records, _ = read("a.csv", 'title,author\nIce,"Ann Lee, Peter Roe"\nSea,"Voss, Ada; Wu, Bo"\n')
    assert names(records[0]) == ["Ann Lee", "Peter Roe"]


def test_a_repeated_heading_and_a_merged_cell_lose_nothing():
    with xlsxwriter.Workbook(file := io.BytesIO()) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["Department", "Description", "Description"])
        sheet.merge_range(1, 0, 2, 0, "Physics")
        sheet.write_row(1, 1, ["Light.", "Lenses."])
        sheet.write_row(2, 1, ["Sound."])
    read_back = [(record.tags, record.abstract) for record in read("a.xlsx", file.getvalue())[0]]
    assert read_back == [(["Physics"], "Light.\n\nLenses."), (["Physics"], "Sound.")]


def test_every_column_is_offered():
    header = ",".join(f"c{n}" for n in range(700))
    read("a.csv", f"title,{header}\nIce,{header}\n", survey := Survey())
    assert survey.left_out == header.split(",")


SHOWN = [
    (7, "0000", "0007"),
    (6.1, "0.000", "6.100"),
    (2.675, "0.00", "2.68"),
    (101, '"CS "000', "CS 101"),
    (12345, "00\\-000", "12-345"),
    (1234567, "#,##0", "1,234,567"),
    (0.25, "0%", "25%"),
    (6.5, "0.0#_);[Red](0.0#)", "6.5"),
    (0.1 + 0.2, "General", "0.3"),
    (43500, "yyyy-mm-dd", "2019-02-04"),
]


def test_a_workbooks_cells_are_read_as_shown():
    with xlsxwriter.Workbook(file := io.BytesIO()) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(1, 1, ["Course code", "Title"])
        for row, (number, pattern, _) in enumerate(SHOWN, 2):
            sheet.write(row, 1, number, workbook.add_format({"num_format": pattern}))
            sheet.write(row, 2, "Optics")
        workbook.add_worksheet("Old").hide()
    records, _ = read("a.xlsx", file.getvalue(), survey := Survey())
    assert [record.id for record in records] == [shown for *_, shown in SHOWN]
    assert survey.notices == ["a.xlsx, sheet Old: it is hidden, so it is passed over"]


def test_an_opendocument_sheet_is_read_as_shown():
    def row(*cells):
        return f"<table:table-row>{''.join(cells)}</table:table-row>"

    def cell(text, value='office:value-type="string"'):
        return f"<table:table-cell {value}><text:p>{text}</text:p></table:table-cell>"

    gap = '<table:table-cell table:number-columns-repeated="2"/>'
    rows = row(cell("Title"), gap, cell("Code"))
    rows += f'<table:table-row table:number-rows-repeated="3">{gap}</table:table-row>'
    rows += row(cell("Optics"), gap, cell("0007", 'office:value-type="float" office:value="7"'))
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest/>")
        package.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="A">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert read_one("a.ods", file.getvalue()).id == "0007"


@given(st.integers(0, 10**12), st.integers(1, 8), st.integers(0, 4))
def test_a_padded_number_agrees_with_pythons_formatting(number, width, places):
    pattern = "0" * width + ("." + "0" * places) * bool(places)
    assert format_number(number, pattern) == f"{number:0{len(pattern)}.{places}f}"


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
    assert (record.keyphrases, record.tags) == ([], ["LABS", "FUNDS"])


def test_unknown_columns_are_named_once_and_can_be_mapped():
    table = "Kurs,Inhalt\nOptik,Licht\nAkustik,Schall\n"
    assert "'Kurs', 'Inhalt'" in refusal_of("a.csv", table)
    records, _ = read("a.csv", table, columns={"kurs": "title", "Inhalt": "abstract"})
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
        ("García Hernández, María José", "García Hernández, María José"),
        ("da Silva Santos, Ana Paula", "da Silva Santos, Ana Paula"),
        ("Ann Lee, Bo Chen", "Ann Lee|Bo Chen"),
        ("King, M. L., Jr., Lee, K.", "King, M. L., Jr.|Lee, K."),
        ("Bureau, Marie-Christine", "Bureau, Marie-Christine"),
        ("Deokar, Amit, V", "Deokar, Amit, V"),
        ("Rodríguez R., Arturo", "Rodríguez R., Arturo"),
        ("Vargas Llosa, Jorge Mario", "Vargas Llosa, Jorge Mario"),
        ("Fisheries and Oceans Canada", "Fisheries and Oceans Canada"),
        ("Pfizer, Inc.", "Pfizer, Inc."),
        ("Smith, J. and colleagues", "Smith, J."),
        ("Ann Lee1,2*, Bo Wu3 and Cy Young (Corresponding author)", "Ann Lee|Bo Wu|Cy Young"),
        ("Lee, Ann (Tide University); Wei Chen 0001", "Lee, Ann|Wei Chen 0001"),
        ("Centers for Disease Control (CDC)", "Centers for Disease Control (CDC)"),
        ("Lee K. Electronic address: k@example.org.; Wu B", "Lee K.|Wu B"),
        ("John Roe, MD; García López, MD", "John Roe|García López, MD"),
        (
            "['Doe, A.; Roe, B.', 'Bin Mahmood, Ahmad Wafi']",
            "Doe, A.|Roe, B.|Bin Mahmood, Ahmad Wafi",
        ),
        ("['Doe, A., Roe, B.', 'Poe, C.']", "Doe, A.|Roe, B.|Poe, C."),
        ("Gómez R., Carlos A.; Lee, Kim", "Gómez R., Carlos A.|Lee, Kim"),
        ("Redman A., Wiek A.; Lee K.", "Redman A.|Wiek A.|Lee K."),
        ("Center, David", "Center, David"),
        ("Young, Jr., Cy", "Young, Jr., Cy"),
        ("Okoro S 3rd, Zhang XY", "Okoro S 3rd|Zhang XY"),
        ("Lee, MD, Wu, B", "Lee, MD|Wu, B"),
        ("Lee, K.; Wu, B.; et al.", "Lee, K.|Wu, B."),
        ("Ann Lee et al", "Ann Lee"),
        ("Ann Lee, Bo Wu, and others", "Ann Lee|Bo Wu"),
        ("Ann Lee <ann@example.org>, Bo Wu* (b.wu@example.org; bo@example.org)", "Ann Lee|Bo Wu"),
        ("Lee, Ann; Email: ann@example.org", "Lee, Ann"),
        ("Food and Drug Administration", "Food and Drug Administration"),
        ("U.S. Food and Drug Administration", "U.S. Food and Drug Administration"),
        ("Department of Health and Human Services", "Department of Health and Human Services"),
        ("National Heart, Lung, and Blood Institute", "National Heart, Lung, and Blood Institute"),
        ("Centre for Ecology and Climate Change", "Centre for Ecology and Climate Change"),
        (
            "Ministry of Housing, Towns and Local Government",
            "Ministry of Housing, Towns and Local Government",
        ),
        (
            "World Health Organization and Tide Study Group",
            "World Health Organization|Tide Study Group",
        ),
        ("Voss, Ada and World Health Organization", "Voss, Ada|World Health Organization"),
        ("Lee K, Wu B, for the Tide Study Group", "Lee K|Wu B|Tide Study Group"),
        ("Institute of Tides, Lee, K., Wu, B.", "Institute of Tides|Lee, K.|Wu, B."),
        ("World Health Organization,", "World Health Organization"),
    ],
)
def test_a_cell_of_names_is_split_into_people(cell, people):
    assert "|".join(author.name for author in as_authors(cell)) == people


@pytest.mark.parametrize(
    ("other", "people"),
    [
        ("Voss, Ada; Lee, Kim", 1),
        ("Voss, Ada", 1),
        ("Ada Voss, Kim Lee, Bo Wu", 2),
        ("Ada Voss", 2),
    ],
)
def test_the_rest_of_a_column_says_what_a_comma_means(other, people):
    records, _ = read("a.csv", f'title,author\nIce,"Bonham Carter, Ama Nkechi"\nSea,"{other}"\n')
    assert len(records[0].authors) == people


@pytest.mark.parametrize(
    ("cell", "phrases"),
    [
        ("Models, Molecular; C++", ["Models, Molecular", "C++"]),
        ("cyst (diagnosis, surgery), adult", ["cyst (diagnosis, surgery)", "adult"]),
        ("['Web API', \"Moore's law\"]", ["Web API", "Moore's law"]),
        (
            "2,3-butanediol, N,N-dimethylformamide,whey",
            ["2,3-butanediol", "N,N-dimethylformamide", "whey"],
        ),
        ("1,25(OH)2D, 47,XXY, 1,000 genomes", ["1,25(OH)2D", "47,XXY", "1,000 genomes"]),
        (
            "α,β-unsaturated ketone, 2',5'-oligoadenylate",
            ["α,β-unsaturated ketone", "2',5'-oligoadenylate"],
        ),
        ("IL-1,IL-6,COVID-19,5G", ["IL-1", "IL-6", "COVID-19", "5G"]),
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
