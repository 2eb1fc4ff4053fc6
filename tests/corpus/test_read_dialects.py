"""Exports of further databases and programs, in small model-written samples."""

import io
import json
import zipfile

import docx
import pytest
import xlsxwriter

from tests.corpus.reading import names, read, read_one, refusal_of

RIS = (
    "TY  - JOUR\nTI  - Tides\nAU  - Kim Lee\nAU  - Bo Wu\nAB  - Salt & wear.\nPY  - 2019\nER  - \n"
)
MEDLINE = "PMID- 1\nTI  - Tides\nFAU - Kim Lee\nFAU - Bo Wu\nAB  - Salt & wear.\nDP  - 2019\n"
WORK = {
    "type": "journal-article",
    "title": ["Tides"],
    "abstract": "<jats:p>Salt &amp; wear.</jats:p>",
    "author": [{"name": "Kim Lee"}, {"name": "Bo Wu"}],
    "issued": {"date-parts": [[2019, 1]]},
}
SAME_PAPER = {
    "endnote.txt": "%0 Book\n%A Kim Lee\n%A Bo Wu\n%T Tides\n%D 2019\n%X Salt &\nwear.\n",
    "tags.ris": RIS.replace("Tides", "<i>Tides</i>").replace("&", "&amp;"),
    "dashes.ris": RIS.replace("-", "–"),
    "copied.txt": MEDLINE.replace(" ", "\xa0"),
    "crossref.json": json.dumps({"status": "ok", "message": {"items": [WORK]}}),
    "refworks.txt": "RT Book\nA1 Kim Lee\nA1 Bo Wu\nT1 Tides\nYR 2019\nAB Salt &\nwear.\n",
    "eric.nbib": MEDLINE.replace("PMID- 1", "OWN - ERIC"),
    "untyped.ris": RIS.replace("TY  - JOUR\n", ""),
    "endnote.xml": "<xml><records><record><contributors><authors><author>Kim Lee</author><author>"
    "Bo Wu</author></authors></contributors><titles><title><style>Tides</style></title></titles>"
    "<dates><year>2019</year></dates>"
    "<abstract>Salt &amp; wear.</abstract></record></records></xml>",
    "openalex.csv": "display_name,publication_year,authorships.author.display_name,abstract\n"
    "Tides,2019,Kim Lee|Bo Wu,Salt & wear.\n",
    "courses.csv": "```csv\ntitle,year,teachers,description\n"
    "Tides,2019,Kim Lee;Bo Wu,<p><b>Salt</b>&nbsp;&amp; wear.</p>\n```\n",
}


@pytest.mark.parametrize("name", SAME_PAPER)
def test_every_dialect_gives_the_same_paper(name):
    record = read_one(name, SAME_PAPER[name])
    assert (record.title, record.abstract, record.year) == ("Tides", "Salt & wear.", 2019)
    assert names(record) == ["Kim Lee", "Bo Wu"]


def test_a_cell_that_mentions_tags_keeps_them():
    assert read_one("a.csv", "title\nThe <p> and </p> tags\n").title == "The <p> and </p> tags"


def test_a_pandas_table_gives_a_document_a_row():
    records, _ = read("a.json", '{"id": {"0": "a", "1": "b"}, "title": {"0": "Sea", "1": "Soil"}}')
    assert [(record.id, record.title) for record in records] == [("a", "Sea"), ("b", "Soil")]


def test_a_tokenised_text_is_one_paragraph():
    text = "Salt water wears the bearings of tidal turbines in winter ."
    assert read_one("a.jsonl", json.dumps({"document": text.split()})).body == text


@pytest.mark.parametrize(
    ("cell", "people"),
    [
        ("Lee, K., Wu, B., et al.", ["Lee, K.", "Wu, B."]),
        ("K Lee, BJ Wu…", ["K Lee", "BJ Wu"]),
        ("Lee K, van Dam BJ; Tide Study Group", ["Lee K", "van Dam BJ", "Tide Study Group"]),
    ],
)
def test_a_shortened_or_mixed_author_list_gives_its_people(cell, people):
    assert names(read_one("a.csv", f'title,authors\nTides,"{cell}"\n')) == people


def test_a_zip_from_macos_keeps_the_accents_in_its_names():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("Caf##s.txt", "Queues form.")
    assert read_one("a.zip", file.getvalue().replace(b"Caf##", "Café".encode())).id == "Cafés"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scopus.txt", "Scopus\nEXPORT DATE: 2 May 2024\n\nLee K.\nTides\n", "CSV or RIS"),
        ("a.txt", "Database: Medline\n\n<1>\nUI  - 1\nTI  - Tides\n", "Ovid's text export"),
        ("a.txt", "1. J Tides. 2019 Jun;3:1-9.\n\nTides.\n\nPMID: 31\n", "called PubMed"),
        ("a.txt", "Database: PsycInfo\n\n1.\nTitle\n  Kelp.\n", "Ovid's text export"),
        ("a.txt", "1. Kelp.\nDoe A\n[Journal Article]\nUI: 123\n", "Ovid's text export"),
        ("a.txt", "{\\rtf1 Tides}", "save it as DOCX"),
        ("a.xml", "<catalog><book>Tides</book></catalog>", "not PubMed's"),
        ("a.xls", "<html><table><tr><td>Title", "web page"),
    ],
)
def test_an_export_that_cannot_be_read_says_what_to_bring_instead(name, content, cause):
    assert cause in refusal_of(name, content)


PUBMED = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>31</PMID><Article>
<Journal><JournalIssue><PubDate><MedlineDate>2019 Jun-Jul</MedlineDate></PubDate></JournalIssue>
</Journal><ArticleTitle>Tides and CO<sub>2</sub></ArticleTitle>
<Abstract><AbstractText>Salt &amp; wear (p &lt; 0.05).</AbstractText></Abstract>
<AuthorList><Author><LastName>Müller</LastName><ForeName>Kim</ForeName>
<Identifier Source="ORCID">0000-0002-1825-0097</Identifier></Author>
<Author><CollectiveName>Sea and Tide Group</CollectiveName></Author></AuthorList></Article>
<KeywordList><Keyword><i>Ulva</i></Keyword></KeywordList></MedlineCitation>
<PubmedData><ArticleIdList><ArticleId IdType="doi">10.1234/abc</ArticleId></ArticleIdList>
<ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.1234/cited</ArticleId>
</ArticleIdList></Reference></ReferenceList></PubmedData></PubmedArticle></PubmedArticleSet>"""
JATS = """<!DOCTYPE article PUBLIC "-//NLM//DTD JATS//EN" "jats.dtd">
<article><front><article-meta><article-id pub-id-type="doi">10.1234/abc</article-id>
<title-group><article-title>Tides and CO<sub>2</sub></article-title></title-group>
<contrib-group><contrib contrib-type="author">
<contrib-id contrib-id-type="orcid">https://orcid.org/0000-0002-1825-0097</contrib-id>
<name><surname>M&uuml;ller</surname><given-names>Kim</given-names></name>
<email>kim@example.org</email></contrib><contrib contrib-type="author"><collab>Sea and Tide Group
<contrib-group><contrib><name><surname>Wu</surname></name></contrib></contrib-group></collab>
</contrib><contrib contrib-type="editor"><name><surname>Roe</surname></name></contrib>
</contrib-group><pub-date><year>2019</year></pub-date>
<abstract abstract-type="teaser"><p>Short.</p></abstract>
<abstract><title>Abstract</title><p>Salt &amp; wear
(p &lt; 0.05).</p></abstract><kwd-group><kwd><italic>Ulva</italic></kwd></kwd-group>
</article-meta></front><body><sec><title>Methods</title><p>We dived<xref>1</xref>.</p></sec></body>
<back><ref-list><ref>Lee 2018</ref></ref-list></back>
<sub-article><body><p>A review.</p></body></sub-article></article>"""


@pytest.mark.parametrize("name", ["a.xml", "a.txt", "a.ris"])
@pytest.mark.parametrize("export", [PUBMED.encode("latin-1"), JATS.encode()])
def test_pubmed_and_jats_xml_give_every_field(name, export):
    record = read_one(name, export)
    assert (record.title, record.abstract) == ("Tides and CO2", "Salt & wear (p < 0.05).")
    assert names(record) == ["Müller, Kim", "Sea and Tide Group"]
    assert record.authors[0].orcid == "0000-0002-1825-0097"
    assert (record.year, record.doi, record.keyphrases) == (2019, "10.1234/abc", ["Ulva"])
    assert record.body == ("Methods\n\nWe dived 1." if b"<body>" in export else "")


def test_xml_that_is_cut_short_gives_the_records_before_the_cut():
    records, (refusal,) = read("a.xml", PUBMED.replace("</PubmedArticleSet>", "<PubmedArticle><M"))
    assert (len(records), "cannot be read past line" in refusal.cause) == (1, True)


def test_xml_never_reads_another_file(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden")
    title = "<title-group><article-title>Tides &s;</article-title></title-group>"
    article = f"<article><front><article-meta>{title}</article-meta></front></article>"
    declared = f'<!DOCTYPE article [<!ENTITY s SYSTEM "{secret.as_uri()}">]>{article}'
    assert read_one("a.xml", declared).title == "Tides &s;"


def word_file():
    document = docx.Document()
    document.add_heading("Tides", 0)
    document.save(file := io.BytesIO())
    return file.getvalue()


def workbook():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        book.add_worksheet().write_column(0, 0, ["Title", "Tides"])
    return file.getvalue()


@pytest.mark.parametrize(
    "suffix", ["txt", "ris", "bib", "csv", "json", "pdf", "xls", "docx", "zip"]
)
def test_content_outranks_a_wrong_suffix(suffix):
    texts = [RIS, MEDLINE, json.dumps(WORK), "@misc{k, title={Tides}}", "title,year\nTides,2019"]
    for content in [word_file(), workbook(), *texts * (suffix != "zip")]:
        assert read_one(f"a.{suffix}", content).title == "Tides"


def test_a_text_that_quotes_a_record_is_still_a_text():
    assert read_one("a.md", f"# Exports\n\n```\n{RIS}```").title == "Exports"
    assert read_one("a.csv", f'title,text\nExports,"See\n{RIS}"').title == "Exports"


@pytest.mark.parametrize(
    "export",
    [
        "@book{k, title={Shifting Ground}, subtitle={Salt Marshes}}",
        '{"DOI": "10.1234/a", "title": ["Shifting Ground"], "subtitle": ["Salt Marshes"]}',
        "Title,Subtitle\nShifting Ground: Salt Marshes,Salt marshes\n",
    ],
)
def test_a_subtitle_joins_the_title(export):
    assert read_one("a.txt", export).title == "Shifting Ground: Salt Marshes"


def test_an_orcid_finds_the_one_name_that_it_fits():
    authors = "Doe, AB\n   Wang, Y\n   Wang, Y\n   Roe, Bo\n   Muller, J"
    owners = ["Doe, Ann B.", "Wang, Yi", "Roe, Ben", "Müller,\n   Jan"]
    ids = "; ".join(f"{name}/0000-0000-0000-000{n}" for n, name in enumerate(owners, 1))
    record = read_one("a.txt", f"PT J\nAU {authors}\nCA Tide Group\nTI Tides\nOI {ids}\nER\n")
    assert [author.orcid[-1:] for author in record.authors] == ["1", "", "", "", "4", ""]
    assert names(record)[-1] == "Tide Group"


@pytest.mark.parametrize(
    ("written", "people"),
    [
        ("Food and Drug Administration", ["Food and Drug Administration"]),
        ("Gabriel {García Márquez}", ["García Márquez, Gabriel"]),
        ("Ann Doe, Peter Roe, and Cy Poe", ["Ann Doe", "Peter Roe", "Cy Poe"]),
    ],
)
def test_bibtex_authors_as_people_type_them(written, people):
    assert names(read_one("a.bib", f"@misc{{k, title={{Ice}}, author={{{written}}}}}")) == people


def test_openalexs_keywords_are_tags_in_any_layout():
    record = read_one("a.csv", "id,title,keywords\nhttps://openalex.org/W1,Kelp,Biology|Sea\n")
    assert (record.keyphrases, record.tags) == ([], ["Biology", "Sea"])


def test_bibtex_names_and_cross_references_are_resolved():
    authors = "{Barnes and Noble} and family=Doe, given=Jan, prefix=van der and Lee, Jr., K. et al."
    child = f"@inbook{{c, title={{Ice}}, author={{{authors}}}, crossref={{P}}}}"
    records, _ = read("a.bib", f"{child}\n@comment{{ open\n@book{{p, title={{Sea}}, year=2018}}")
    assert [(record.title, record.year) for record in records] == [("Sea", 2018), ("Ice", 2018)]
    assert names(records[1]) == ["Barnes and Noble", "van der Doe, Jan", "Lee, Jr., K."]
