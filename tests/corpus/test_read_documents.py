import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from corpus.readers import limits
from corpus.readers.keywords import move_keyword_line
from corpus.readers.record import Record
from tests.corpus.reading import names, read_one, refusal_of, source

TEXT = """Tidal turbines

Abstract
Salt water wears bearings.

Keywords: tidal power, bearings

1 Introduction

Divers inspect them.
"""
MARKDOWN = """# Tidal *turbines*
## Abstract
Salt water wears [bearings](https://example.org).

**Keywords:** tidal power, bearings
## 1 Introduction
Divers inspect them.
## References
Lee, K. (2019).
"""
HTML = """<!doctype html><title>Site</title><nav>Home</nav><script>track()</script>
<h1>Tidal turbines</h1><h2>Abstract</h2><p>Salt <b>water</b>
wears bearings.</p><p>Keywords: tidal power, bearings<h2>1 Introduction</h2>
Divers inspect them.<h2>References</h2><ol><li>Lee K. Tides. 2019.</ol><footer>Cookies</footer>"""

LEVELS = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
ALIASES = f"---\na0: &a0 {'x' * 1000}\n{LEVELS}---\nText"


def word_file():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Draft"
    document.add_heading("Tidal turbines", 0)
    document.add_heading("Abstract")
    document.add_paragraph("Salt water wears bearings.")
    document.add_paragraph("Keywords: tidal power, bearings")
    document.add_heading("1 Introduction")
    document.add_table(1, 1).cell(0, 0).text = "Divers inspect them."
    document.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("name", ["tides.txt", "tides.md", "tides.html", "tides.docx"])
def test_a_paper_reads_the_same_in_every_format(name):
    written = {"tides.txt": TEXT, "tides.md": MARKDOWN, "tides.html": HTML}
    record = read_one(name, written.get(name) or word_file())
    assert (record.id, record.title) == ("tides", "Tidal turbines")
    assert record.abstract == "Salt water wears bearings."
    assert record.body == "1 Introduction\n\nDivers inspect them."
    assert record.keyphrases == ["tidal power", "bearings"]


def test_front_matter_and_citation_tags_fill_the_fields():
    markdown = "---\ntitle: Tides\nauthor: [Kim Lee, Bo Wu]\ndate: 2019-06-01\n---\n# Week 1\nIce."
    tags = [("title", "Tides"), ("author", "Kim Lee"), ("author", "Bo Wu"), ("date", "2019/06")]
    html = "".join(f'<meta name="citation_{name}" content="{value}">' for name, value in tags)
    for record in read_one("a.md", markdown), read_one("a.html", f"{html}<h1>Week 1</h1>Ice."):
        assert (record.title, names(record), record.year) == ("Tides", ["Kim Lee", "Bo Wu"], 2019)
        assert record.body == "Week 1\n\nIce."


@pytest.mark.parametrize(
    "text", ["One line only", "The sea was\ncalm all day.", "It rained. Then Ann\nLeft the town."]
)
def test_prose_is_not_taken_for_a_title(text):
    record = read_one("a.txt", text)
    assert (record.title, record.body) == ("", text)


@given(st.text(st.characters(categories=["L", "P", "S"]), min_size=1))
def test_utf8_is_never_taken_for_another_encoding(text):
    assert source("a.txt", text).text() == text


def test_a_deeply_nested_markdown_list_keeps_its_innermost_item():
    outline = "".join(f"{'  ' * level}- Topic {level}\n" for level in range(15))
    assert read_one("a.md", f"# Tides\n\n{outline}").body.endswith("Topic 14")


def test_a_long_document_is_kept_whole_and_one_past_the_limit_is_refused():
    assert len(read_one("a.txt", "word " * 400_000).body) == 1_999_999
    assert "limit of 5,000,000" in refusal_of("a.txt", "x" * (limits.DOCUMENT_CHARACTERS + 1))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", " \n", "no title, abstract or text"),
        ("a.txt", bytes(100), "not text"),
        ("a.txt", "Приливные турбины".encode("cp1251"), "save it as UTF-8"),
        pytest.param("a.html", "Tides" + "<div>" * 9000 + "Lost", "depth", id="deep html"),
        pytest.param("a.md", "Tides\n\n" + ">" * 200 + " Lost", "too deeply", id="deep markdown"),
        pytest.param("a.md", ALIASES, "front matter has over", id="aliases"),
        ("a.png", b"\x89PNG", ".png files cannot be read"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "locked"),
    ],
)
def test_what_is_no_document_is_refused_with_the_cause(name, content, cause):
    assert cause in refusal_of(name, content)


@pytest.mark.parametrize(
    "line",
    [
        "\nKeywords: tidal power, rotor bearings, ice\n",
        " Index Terms—tidal power, rotor bearings, ice. ",
        "\nKey words. tidal power; rotor\nbearings; ice.\n",
        "\nKEYWORDS\ntidal power, rotor bear-\nings,\nice\n",
        "\nKeywords tidal power · rotor bearings · ice\n",
        "\n\nKeywords:\ntidal power\nrotor bearings\nice\n\n",
        "\nMots-clés : tidal power, rotor bearings, ice\n",
        "\nAdditional Key Words and Phrases: tidal power, rotor bearings, ice\n",
    ],
)
def test_the_keyword_line_leaves_the_text_and_becomes_the_keyphrases(line):
    record = Record(body=f"We study tides.{line}Divers, who are brave, inspect them daily.")
    move_keyword_line(record)
    assert record.body == "We study tides.\n\nDivers, who are brave, inspect them daily."
    assert record.keyphrases == ["tidal power", "rotor bearings", "ice"]
    assert record.keyword_line == line.strip()


def test_supplied_keyphrases_outrank_the_keyword_line():
    record = Record(abstract="Tides. Keywords: ice, salt", keyphrases=["given"])
    move_keyword_line(record)
    assert (record.abstract, record.keyphrases) == ("Tides.", ["given"])


@pytest.mark.parametrize(
    "prose",
    [
        "Keyword search in databases is slow, costly, and hard.",
        "Keywords are chosen by authors, editors, and readers.",
        "Keyphrases, short and plain, describe a text.",
        "We searched for these\nkeywords: ice, salt, tides.",
        "Keywords: these are the words that we asked people to type.",
        "Keywords Extraction From Short Texts\nWe study tweets.",
        "Keyword-based search, ranking, and retrieval.",
        "Systems that index\nKeywords in Speech, Music and Noise",
    ],
)
def test_prose_about_keywords_stays(prose):
    record = Record(body=prose)
    move_keyword_line(record)
    assert (record.body, record.keyphrases) == (prose, [])


@given(st.lists(st.sampled_from(["Keywords", ":", ".", ",", "\n", " ", "ice", "Salt", "is", "-"])))
def test_moving_the_keyword_line_loses_no_character(pieces):
    record = Record(body="".join(pieces))
    move_keyword_line(record)
    kept = "".join((record.body + record.keyword_line).split())
    assert sorted(kept) == sorted("".join("".join(pieces).split()))


CITATIONS = [
    "Lee, K., & Wu, B. (2019). Why tides are late. Journal of Tides, 3(2), 1–9.",
    "1. Lee KJ, Wu B, et al. Tides. J Tides. 2019;3:1-9.",
    "[2] K. Lee and B. Wu, “Tides,” in Proc. Sea, 2019, pp. 1–9.",
    "Lee, Kim. The Sea. Ocean Press, 2019.",
    "World Health Organization. Safe water. Geneva: WHO; 2019.",
    "Tide Office (n.d.). Tables. Retrieved from https://example.org/tables",
    "https://doi.org/10.1234/abc",
]
TEACHING = [
    "Week 2",
    "Kelp Forests, Sea Otters and Urchins",
    "Late work loses 10% a day, per Senate Policy 4.2 (2019).",
    "Read Brady (2016) before week 2.",
    "Schedule\n\nKyoto Protocol, 1997",
    "Outcomes\n\nApply Smith, J. (1999) model of leaching.",
    "The exam is on 12 May 2026.",
    "Explain Cation Exchange.",
    "As Lee et al. (2019) say, it is late, and we will see that this is so.",
]


@pytest.mark.parametrize("label", ["## References", "**References**", "Bibliography:"])
@pytest.mark.parametrize("after", TEACHING)
def test_only_citations_are_left_out(label, after):
    blocks = ["# Seas", "Reefs.", label, *CITATIONS[:3], "Books", *CITATIONS[3:], after, "Pools."]
    assert read_one("a.md", "\n\n".join(blocks)).body == f"Reefs.\n\nBooks\n\n{after}\n\nPools."


def test_a_weeks_reading_is_part_of_the_course():
    text = f"# Seas\n\n## References\n\n{CITATIONS[0]}\n\n## Week 2\n\n{CITATIONS[3]}"
    assert read_one("a.md", text).body == f"Week 2\n\n{CITATIONS[3]}"


def test_a_word_file_gives_its_subtitle_text_boxes_and_equations():
    document = docx.Document()
    document.add_heading("Tides", 0)
    document.add_paragraph("A first course", "Subtitle")
    paragraph = document.add_paragraph("Some 10")
    paragraph.add_run("3").font.superscript = True
    box = "<w:txbxContent><w:p><w:r><w:t>In a box.</w:t></w:r></w:p></w:txbxContent>"
    spaces = f'{nsdecls("w", "m")} xmlns:mc="urn:compatibility"'
    for xml in (
        f'<w:r {spaces}><w:sym w:font="Symbol" w:char="F06D"/></w:r>',
        f"<m:oMath {spaces}><m:r><m:t>π</m:t></m:r></m:oMath>",
        f"<w:r {spaces}><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r>",
    ):
        paragraph._p.append(parse_xml(xml))
    document.save(file := io.BytesIO())
    assert read_one("a.docx", file.getvalue()).text.split("\n\n") == [
        *("Tides: A first course", "", "Some 10³μπ", "In a box.")
    ]


def test_a_web_page_says_its_own_encoding():
    page = '<meta charset="windows-1250"><h1>Łódź</h1>Peat.'
    assert read_one("a.html", page.encode("cp1250")).title == "Łódź"
