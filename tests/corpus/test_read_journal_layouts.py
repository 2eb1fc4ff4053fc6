"""One model-written paper, set in the manner of each of several publishers."""

import io
import random

import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph

from corpus.readers.formats.pdf import parse
from tests.corpus.reading import names, read_one

TITLE = "Salt water wears the bearings of tidal turbines faster in cold northern seas"
AUTHORS = ["Kim J. Lee", "Jürgen Müller", "Ana de la Vega", "Sam O’Neil-Okoro"]
KEYWORDS = ["Tidal power", "Bearing wear", "Salt water corrosion", "Ceramic coatings"]
SENTENCES = [
    "Bearings are the first part of a tidal turbine to fail, and little is known of the cause.",
    "We ran twelve rotors in salt water for three years, and weighed their bearings every month.",
    "Wear was twice as fast in cold seas as in warm ones, unless the steel had a ceramic coat.",
    "A coat that costs little can therefore double the time between two repairs at sea.",
]
ABSTRACT = " ".join(SENTENCES)
PARTS = dict(zip(("Background", "Methods", "Results", "Conclusions"), SENTENCES, strict=True))
PROSE = " ".join(
    f"It is the rotor number {n} that we have found worn by the sea." for n in range(7)
)
LATER = " ".join(f"The diver number {n} has said that it was a cold dive." for n in range(40))
ADDRESS = "Department of Marine Engineering, Island University, Tromsø, Norway"
LICENCE = (
    "© 2021 The Authors. This is an open access article under the terms of the Creative Commons "
    "Attribution License, which permits use, distribution and reproduction in any medium, "
    "provided that the original work is properly cited."
)
SANS, BOLD, ITALIC = "Helvetica", "Helvetica-Bold", "Times-Italic"


def byline(pattern="{}<super>1,2</super>", between=", ", last=" and ", authors=AUTHORS):
    *others, final = map(pattern.format, authors)
    return between.join(others) + last + final


class Sheet:
    """Each text goes under the one before, unless `y` says otherwise. Points count from the top."""

    def __init__(self, **metadata):
        self.file = io.BytesIO()
        self.canvas, self.y = Canvas(self.file), 40
        for key, value in metadata.items():
            getattr(self.canvas, f"set{key.title()}")(value)
        self.column(50, 495)

    def column(self, x, width, y=None):
        self.x, self.width, self.y = x, width, y or self.y
        return self

    def put(self, text, size=10, font="Times-Roman", y=None, gap=8, leading=1.2, centred=False):
        style = ParagraphStyle("", None, fontName=font, fontSize=size, leading=leading * size)
        style.alignment = int(centred)
        paragraph = Paragraph(
            text.replace("<super>", f'<super size="{0.65 * size}" rise="{0.35 * size}">'), style
        )
        self.y = (y or self.y) + paragraph.wrap(self.width, 800)[1]
        paragraph.drawOn(self.canvas, self.x, 842 - self.y)
        self.y += gap
        return self

    def turn(self):
        self.canvas.showPage()
        return self.column(50, 495, 90)

    def introduction(self, heading="1. Introduction"):
        return self.put(heading, 11, BOLD).put(PROSE)

    def read(self):
        self.turn().put(LATER).canvas.save()
        return read_one("paper.pdf", self.file.getvalue())


def elsevier():
    sheet = Sheet().put("Ocean Energy and Structures 12 (2021) 104", 7, centred=True)
    sheet.put("Contents lists available at ScienceDirect", 8, y=70, centred=True)
    sheet.put("Ocean Energy and Structures", 16, centred=True)
    sheet.put("journal homepage: www.example.org/locate/oes", 8, centred=True)
    sheet.put("Full length article", 10, y=150).put(f"{TITLE}<super>*</super>", 13.5)
    sheet.put(byline("{} <super>a,b,*</super>", last=", "), 11).put(
        f"<super>a</super> {ADDRESS}", 6.4, ITALIC
    )
    sheet.column(50, 120, 280).put("A R T I C L E&nbsp; I N F O", 7)
    sheet.column(200, 345, 280).put("A B S T R A C T", 7)
    sheet.column(50, 70, 300).put("<i>Article history:</i><br/>Received 2 May 2020", 6.4)
    sheet.put("<i>Keywords:</i><br/>" + "<br/>".join(KEYWORDS), 6.4)
    sheet.column(200, 345, 300).put(ABSTRACT, 7.2, gap=0, leading=1.33)
    sheet.column(400, 145).put("© 2021 Elsevier Ltd. All rights reserved.", 7.2)
    return sheet.column(50, 240, 420).introduction()


def springer():
    sheet = Sheet().put("Mar Energy (2021) 12:1–9", 8).put("ORIGINAL PAPER", 10, BOLD)
    sheet.put(TITLE, 16, BOLD, y=110).put(byline(between=" · ", last=" · "), 10, BOLD)
    sheet.put("Received: 2 May 2020 / Accepted: 9 June 2020<br/>© The Author(s) 2021", 8)
    sheet.column(50, 240, 560).put(f"<b>Abstract</b> {' '.join(SENTENCES[:2])} Wear was twice")
    sheet.put(f"K. J. Lee<br/>{ADDRESS}", 8, y=680)
    sheet.column(305, 240, 560).put(" ".join(SENTENCES[2:]).removeprefix("Wear was twice"))
    sheet.put(f"<b>Keywords</b> {' · '.join(KEYWORDS)}")
    return sheet.introduction("Introduction")


def wiley():
    sheet = Sheet().put("Received: 2 May 2020 | Accepted: 9 June 2020", 7)
    sheet.put("R E S E A R C H&nbsp; A R T I C L E", 11, BOLD).put(TITLE, 18, BOLD)
    wide = "&nbsp;" * 6
    sheet.put(byline("{} MD, PhD<super>1</super>", f"{wide}|{wide}", " |<br/>"), 12, BOLD)
    sheet.column(50, 140, 230).put(f"<super>1</super>{ADDRESS}", 7)
    sheet.put(f"<b>Correspondence</b><br/>Kim J. Lee, {ADDRESS}", 7)
    sheet.put(f"<b>Funding information</b><br/>{LATER[:320]}", 7)
    sheet.column(220, 325, 230).put("Abstract", 10, BOLD).put(ABSTRACT, 9, SANS, leading=1.6)
    sheet.put("K E Y W O R D S", 7, BOLD, gap=4).put(", ".join(KEYWORDS), 8, SANS)
    return sheet.column(50, 240, 520).introduction("1 | INTRODUCTION")


def mdpi():
    sheet = (
        Sheet()
        .put("energies", 22, ITALIC)
        .put("Article", 10, ITALIC, y=95, gap=2)
        .put(TITLE, 18, BOLD)
    )
    sheet.put(byline("{} <super>1,*</super>"), 10, BOLD)
    sheet.column(170, 375).put(f"<super>1</super> {ADDRESS}; kim@example.org", 8)
    sheet.put(f"<b>Abstract:</b> {ABSTRACT}", 9, leading=1.4)
    sheet.put(f"<b>Keywords:</b> {'; '.join(KEYWORDS)}", 9).introduction()
    sheet.column(40, 115, 330).put(f"<b>Citation:</b> Lee, K.J.; Müller, J. {TITLE}.", 7)
    return sheet.put("Academic Editor: Maria Rossi", 7).put(LICENCE, 7)


def plos():
    sheet = Sheet().column(200, 350).put("RESEARCH ARTICLE", 9, SANS, y=80).put(TITLE, 18)
    sheet.put(byline(last=", "), 9, BOLD).put(f"<b>1</b> {ADDRESS}", 8, SANS)
    sheet.put("Abstract", 14, y=560)
    for heading in ("Background", "Methods"):
        sheet.put(heading, 11, SANS, gap=3).put(PARTS[heading], 9, SANS, leading=1.4)
    sheet.column(40, 145, 330).put(f"<b>Citation:</b> Lee KJ (2021) {TITLE}.", 8, SANS)
    sheet.put("<b>Editor:</b> Maria Rossi, Lake University", 8, SANS).put(LICENCE, 8, SANS)
    sheet.turn().column(40, 145).put(f"<b>Funding:</b> {LATER[:320]}", 8, SANS).column(200, 350, 90)
    for heading in ("Results", "Conclusions"):
        sheet.put(heading, 11, SANS, gap=3).put(PARTS[heading], 9, SANS, leading=1.4)
    return sheet.put("Author summary", 14).put(PROSE, 9, SANS).introduction("Introduction")


def nature():
    sheet = Sheet().put("ARTICLE", 30, SANS).put("https://doi.org/10.1000/s41-021-1 OPEN", 8, SANS)
    sheet.put(TITLE, 22).put(byline(last=" &amp; "), 9, BOLD)
    sheet.put(
        ABSTRACT.replace("cause.", "cause<super>1–3</super>."), 10, "Times-Bold", y=220, gap=20
    )
    sheet.column(50, 240).put(f"<b>Fig. 1</b> {PROSE}").column(305, 240, 290).put(PROSE)
    return sheet.column(50, 495, 760).put(f"<super>1</super>{ADDRESS}", 7, SANS)


def nature_with_a_margin():
    sheet = Sheet().put("Article", 14, BOLD).put(TITLE, 24, "Times-Bold", gap=30)
    sheet.column(50, 150, 170).put("Received: 2 May 2020", 8, SANS).put(
        "Check for updates", 8, SANS
    )
    sheet.column(215, 200, 170).put(byline(last=" &amp; "), 9, BOLD, gap=20)
    sheet.column(215, 330).put(ABSTRACT, 10.7, gap=24)
    return sheet.column(50, 240).put(PROSE)


def bmj():
    sheet = Sheet().put("Open access", 10, BOLD).column(150, 395).put(TITLE, 20, BOLD, y=70)
    sheet.put(byline("{},<super>1</super>", " ", " "), 11, SANS, gap=20)
    sheet.column(40, 95, 190).put(f"<b>To cite:</b> Lee KJ, Müller J, et al. {TITLE}.", 7, SANS)
    sheet.column(150, 190, 190).put("ABSTRACT", 9, BOLD, gap=1)
    for heading, text in PARTS.items():
        sheet.put(f"<b>{heading}</b> {text}", 9, SANS, gap=1)
    sheet.put("INTRODUCTION", 9, BOLD, y=400).put(PROSE).column(355, 190, 190)
    return sheet.put("Strengths and limitations of this study", 9, BOLD).put(LATER[:320], 9, SANS)


def jama():
    sheet = Sheet().put("JAMA | Original Investigation", 10, BOLD).put(TITLE, 17, SANS, gap=2)
    sheet.put("A Cold Dive Trial", 15, SANS)
    sheet.put(byline("{}, MD, MPH", "; ", "; ") + "; for the TIDE Investigators", 8, SANS, gap=20)
    for heading, text in PARTS.items():
        sheet.column(50, 330).put(f"<b>{heading.upper()}</b> {text}", 9, SANS)
    sheet.column(410, 135, 400).put(f"<b>Author Affiliations:</b> {ADDRESS}", 7, SANS)
    return sheet.turn().put(PROSE)


def ieee():
    sheet = Sheet().put("IEEE TRANSACTIONS ON OCEAN ENERGY, VOL. 12, NO. 3", 7)
    sheet.put(TITLE, 24, centred=True).put(
        byline("{}, <i>Senior Member, IEEE</i>", last=", and "), 11, centred=True
    )
    sheet.column(50, 240, 190).put(f"<i>Abstract</i>—{ABSTRACT}", 9, "Times-Bold")
    sheet.put(f"<i>Index Terms</i>—{', '.join(KEYWORDS)}.", 9, "Times-Bold").introduction(
        "I. INTRODUCTION"
    )
    sheet.put(f"Manuscript received May 2, 2020. {LATER[:320]}", 8, y=680)
    return sheet.column(305, 240, 190).put(PROSE)


def acm():
    sheet = Sheet().put(TITLE, 17, BOLD, y=70, centred=True)
    for place, name in enumerate(AUTHORS):
        sheet.column(60 + 240 * (place % 2), 220, 130 + 65 * (place // 2))
        sheet.put(name, 12, gap=1, centred=True).put(
            "Acme Rotors<br/>Palo Alto<br/>a@example.org", centred=True
        )
    sheet.column(50, 240, 280).put("ABSTRACT", 11, "Times-Bold", gap=3).put(ABSTRACT, 9)
    sheet.put("CCS CONCEPTS", 11, "Times-Bold", gap=3).put("• Hardware, Energy generation.", 9)
    sheet.put("KEYWORDS", 11, "Times-Bold", gap=3).put(", ".join(KEYWORDS), 9)
    return sheet.column(305, 240, 280).introduction("1 INTRODUCTION")


def taylor_and_francis():
    sheet = Sheet().put("Northern Marine Studies", 16, BOLD, y=100).put(TITLE, 14, BOLD, y=220)
    sheet.put(byline("{}", last=" &amp; "), 11, BOLD).put(
        f"To cite this article: K. Lee (2021) {TITLE}"
    )
    sheet.put("To link to this article: https://doi.org/10.1000/nms.2021.1")
    sheet.put("Submit your article to this journal").put(
        "Full Terms &amp; Conditions of access and use"
    )
    sheet.turn().put(TITLE, 13, BOLD).put(byline("{}<super>a</super>"), 10, SANS)
    sheet.put(f"<super>a</super>{ADDRESS}", 8, SANS)
    sheet.column(60, 330, 190).put("ABSTRACT", 8, BOLD, gap=1).put(ABSTRACT, 8.5, SANS)
    sheet.column(410, 110, 190).put("ARTICLE HISTORY", 7, BOLD, gap=1).put(
        "Received 2 May 2020", 7, SANS
    )
    sheet.put("KEYWORDS", 7, BOLD, gap=1).put("; ".join(KEYWORDS), 7, SANS)
    return sheet.column(50, 495, 320).introduction("Introduction")


def cell_press():
    sheet = (
        Sheet().put("Article", 16, BOLD).put(TITLE, 20, BOLD).put("Graphical abstract", 12, BOLD)
    )
    sheet.put("In brief", 12, BOLD, y=400).put(LATER[:320], 10, SANS)
    sheet.turn().put("Article", 16, BOLD, gap=0).put(TITLE, 20, BOLD).put(
        byline("{},<super>1</super>", " ", " and "), 8.5, BOLD
    )
    sheet.put(f"<super>1</super>{ADDRESS}", 8, SANS).put("SUMMARY", 9, BOLD).put(ABSTRACT, 10, SANS)
    return sheet.column(50, 240).introduction("INTRODUCTION")


def pnas():
    sheet = Sheet().put(TITLE, 20, BOLD).put(byline("{}<super>a,1</super>", last=", and "), 9, BOLD)
    sheet.put(f"<super>a</super>{ADDRESS}", 7, SANS)
    sheet.put("Edited by Maria Rossi, Lake University, and approved June 9, 2020", 7, SANS)
    sheet.column(50, 240, 170).put(ABSTRACT, 8.5, BOLD).put(" | ".join(KEYWORDS).lower(), 7, SANS)
    sheet.put(PROSE).column(305, 240, 170).put(PROSE)
    return sheet.put("Significance", 9, BOLD, y=500).put(LATER[:320], 8.5, BOLD)


def labels_in_the_margin():
    sheet = Sheet().put(TITLE, 18, BOLD).put(byline(), 11).put(f"<super>1</super>{ADDRESS}", 8)
    for place, (label, text) in enumerate(
        {"Abstract": ABSTRACT, "Keywords": " • ".join(KEYWORDS)}.items()
    ):
        sheet.column(50, 70, 180 + 70 * place).put(label, 9, BOLD)
        sheet.column(130, 415, 180 + 70 * place).put(text, 9, SANS)
    return sheet.column(50, 240, 300).introduction()


def author_over_the_title():
    sheet = Sheet().put(byline("{}<super>*</super>"), 13, SANS, y=80).put(TITLE, 18, BOLD)
    sheet.put(f"<b>Abstract:</b> {ABSTRACT}", 9).put(f"<b>Keywords:</b> {' – '.join(KEYWORDS)}", 9)
    return sheet.introduction()


def manuscript():
    sheet = Sheet().column(72, 450, 70).put(TITLE, 12, "Times-Bold", leading=2, gap=24)
    sheet.put(byline(), 12, leading=2, gap=24).put(f"<super>1</super>{ADDRESS}", 12, leading=2)
    sheet.turn().column(72, 450, 70).put("Abstract", 12, "Times-Bold", leading=2, gap=0)
    sheet.put(ABSTRACT, 12, leading=2, gap=0).put(
        f"Key words: {', '.join(KEYWORDS)}", 12, leading=2, gap=0
    )
    sheet.put("Introduction", 12, "Times-Bold", leading=2, gap=0).put(PROSE, 12, leading=2)
    return sheet.column(48, 20, 70).put("<br/>".join(map(str, range(21, 40))), 12, leading=2)


WITH_KEYWORDS = [
    *(elsevier, springer, wiley, mdpi, ieee, acm, taylor_and_francis, pnas),
    *(labels_in_the_margin, author_over_the_title, manuscript),
]
STRUCTURED = [plos, bmj, jama]


@pytest.mark.parametrize(
    "layout", [*WITH_KEYWORDS, *STRUCTURED, nature, nature_with_a_margin, cell_press]
)
def test_a_publishers_layout_gives_title_authors_abstract_keywords_and_body(layout):
    record = layout().read()
    assert record.title == TITLE + (": A Cold Dive Trial" if layout is jama else "")
    assert names(record) == AUTHORS
    headed = " ".join(f"{heading} {text}" for heading, text in PARTS.items())
    abstract = headed if layout in STRUCTURED else ABSTRACT
    assert record.abstract.lower().split() == abstract.lower().split()
    keywords = KEYWORDS if layout in WITH_KEYWORDS else []
    assert [each.lower() for each in record.keyphrases] == [each.lower() for each in keywords]
    body = " ".join(record.body.split())
    assert PROSE in body
    assert LATER in body
    for aside in (AUTHORS[1], "Island University", "Creative Commons", KEYWORDS[1], SENTENCES[3]):
        assert aside not in body


def test_a_paper_in_two_languages_is_read_in_that_of_its_first_title():
    title = "El agua salada desgasta los cojinetes de las turbinas mareomotrices"
    abstract = (
        "Medimos el desgaste que el agua salada causa en los cojinetes de doce turbinas. " * 3
    )
    sheet = Sheet().put(title, 15, BOLD, gap=20).put(TITLE, 15, BOLD)
    sheet.put("María Ortega y Gasset<super>1</super> y João dos Santos<super>2</super>")
    sheet.put(f"ABSTRACT – ({TITLE}). {ABSTRACT}", gap=0).put(f"Keywords: {'. '.join(KEYWORDS)}.")
    sheet.put("Resumen", 12, BOLD).put(abstract).put(
        "Palabras clave: Agua salada. E. coli. Turbinas."
    )
    record = sheet.introduction("Introducción").read()
    assert (record.title, record.abstract) == (title, abstract.strip())
    assert names(record) == ["María Ortega y Gasset", "João dos Santos"]
    assert record.keyphrases == ["Agua salada", "E. coli", "Turbinas"]
    assert ABSTRACT in record.body
    assert KEYWORDS[1] not in record.body
    assert KEYWORDS[1] in record.keyword_line


def plain(authors=None, abstract=ABSTRACT, **metadata):
    sheet = Sheet(**metadata).put(TITLE, 16, BOLD).put(authors or byline(), 12)
    return sheet.put(ADDRESS, 9).put(abstract, 9).introduction().read()


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("Kim Lee, Ph.D., Sam Okoro, Jr., M.D., and Bo Wu, RN", "Kim Lee|Sam Okoro Jr.|Bo Wu"),
        ("Prof. Dr. Kim Lee and Dr Bo van der Dam", "Kim Lee|Bo van der Dam"),
        (
            "Kim Lee<super>1</super>, Ana Maria<br/>Vega Soto<super>2</super>",
            "Kim Lee|Ana Maria Vega Soto",
        ),
        (
            "Kim Lee, Bo Wu, Ana<br/>Vega, Sam Okoro-<br/>Smith",
            "Kim Lee|Bo Wu|Ana Vega|Sam Okoro-Smith",
        ),
        ("Kim Lee, Bo Wu<br/>Ana Vega, Sam Okoro", "Kim Lee|Bo Wu|Ana Vega|Sam Okoro"),
        ("Kim Lee, M.B., B.S., Bo Wu, MClinRes, and Ana Vega, M.A.", "Kim Lee|Bo Wu|Ana Vega"),
        ("Kim LeeID<super>1</super>, M.D. Okoro<super>2</super>", "Kim Lee|M.D. Okoro"),
        ("LEE, K.J.; VEGA, A.", "LEE, K.J.|VEGA, A."),
        ("I. Kim Lee", "I. Kim Lee"),
        ("KIM LEE AND BO WU", "KIM LEE|BO WU"),
        ("K.-J. Lee (Member, IEEE), Hassan al-Rashid", "K.-J. Lee|Hassan al-Rashid"),
        (
            "Kim Lee senior lecturer<super>1</super>, Bo Wu professor<super>2</super>",
            "Kim Lee|Bo Wu",
        ),
        ("Kim Lee1,2*, Bo Wu3†, on behalf of the Tide Study Group", "Kim Lee|Bo Wu"),
        ("By Kim Lee<br/>Acme Rotors Inc.<br/>Palo Alto", "Kim Lee"),
    ],
)
def test_a_byline_gives_just_the_names(printed, expected):
    assert names(plain(printed)) == expected.split("|")


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        (
            "Keywords:<br/>Senna Mill.<br/>Wear – cost<br/>Free will<br/>Tides",
            "Senna Mill|Wear – cost|Free will|Tides",
        ),
        (
            "Keywords: tides; 2,3-butanediol;<br/>salt water<br/>JEL: Q42",
            "tides|2,3-butanediol|salt water",
        ),
        (
            "Key words: tides — stars: rotation — wear, adhesive",
            "tides|stars: rotation|wear, adhesive",
        ),
        ("Keywords Tides . Salt<br/>water . Wear", "Tides|Salt water|Wear"),
        ("KEYWORDS tidal power&nbsp;&nbsp;&nbsp;&nbsp;&nbsp;salt water", "tidal power|salt water"),
        ("Keywords: Tides / Salt water / TCP/IP", "Tides|Salt water|TCP/IP"),
        ("Keywords are what we have chosen for each of the dives.", ""),
    ],
)
def test_keywords_are_parted_as_the_journal_parts_them(printed, expected):
    sheet = Sheet().put(TITLE, 16, BOLD).put(f"Abstract: {ABSTRACT}", 9).put(printed, 9)
    assert "|".join(sheet.introduction().read().keyphrases) == expected


def test_an_abstract_that_ends_without_a_full_stop_takes_nothing_from_the_next_column():
    abstract = f"{ABSTRACT} See https://example.org/tides"
    sheet = Sheet().put(TITLE, 16, BOLD).column(50, 240).put("Abstract", 12, BOLD).put(abstract)
    sheet.put("Related Work", 12, BOLD).put(PROSE).column(305, 240, 90).put(f"and {PROSE}")
    assert sheet.read().abstract == abstract


def test_an_abstract_goes_on_after_a_page_turn_and_stops_at_the_bodys_background():
    first, second, *rest = (f"<b>{heading}:</b> {text}" for heading, text in PARTS.items())
    sheet = Sheet().put(TITLE, 16, BOLD).put("Abstract", 10, BOLD).put(first).put(second)
    sheet.put("(Continued on next page)").turn().put("(Continued from previous page)")
    record = sheet.put(rest[0]).put(rest[1]).put(f"Background<br/>{PROSE}").read()
    assert record.abstract.split("\n\n") == [
        f"{heading}: {text}" for heading, text in PARTS.items()
    ]
    assert record.body.startswith(f"Background {PROSE}")


@pytest.mark.parametrize("opening", ["Citation analysis", "Published work", "Copyright law"])
def test_an_abstract_may_open_like_a_publishers_notice(opening):
    abstract = f"{opening} says little of rotors. {ABSTRACT}"
    assert plain(abstract=abstract).abstract == abstract


def test_exponents_and_isotopes_stay_and_footnote_marks_go():
    printed = "It lost 10<super>9</super> atoms of <super>13</super>C"
    printed += " per m<super>2</super> a day.<super>4</super>"
    record = plain(abstract=f"{printed} {ABSTRACT}")
    assert record.abstract == f"It lost 10⁹ atoms of ¹³C per m² a day. {ABSTRACT}"


def test_metadata_counts_only_where_the_page_bears_it_out():
    stale = plain(
        title="Microsoft Word - draft.doc", author="Pat Typist; Al Clerk", keywords="rotor, sea"
    )
    assert (stale.title, names(stale), stale.keyphrases) == (TITLE, AUTHORS, [])
    own = plain("KIM LEE, BO WU", title=TITLE, author="Kim Lee; Bo Wu", keywords="rotor, sea")
    assert (names(own), own.keyphrases) == (["Kim Lee", "Bo Wu"], ["rotor", "sea"])


def test_xmp_tells_a_title_in_plain_type_from_a_larger_heading():
    sheet = Sheet().put("Northern Marine Studies", 13, BOLD).put(TITLE, y=150).put(PROSE, y=300)
    sheet.canvas.save()
    xmp = f"<x:xmpmeta><dc:title><rdf:li xml:lang='en'>{TITLE}</rdf:li></dc:title></x:xmpmeta>"
    assert read_one("paper.pdf", sheet.file.getvalue() + xmp.encode()).title == TITLE


CITATIONS = [
    f"Lee, K., &amp; Wu, B. (199{n}). Rust at sea. Ocean Energy, 12, 1-9." for n in range(3)
]


@pytest.mark.parametrize("font", ["Times-Roman", BOLD])
def test_a_syllabus_keeps_its_first_page_and_the_weeks_after_its_references(font):
    sheet = Sheet().put("Island University, Spring Term").put("Marine Engineering 101", 16, BOLD)
    sheet.put("Office hours: Monday at noon").put(PROSE).put("References", 10, font)
    weeks = [
        "Week 5: Tides",
        "Read: Wu, B. (2001). Tides. Ocean Press.",
        "Final exam",
        "Bring a pen.",
    ]
    for text in (*CITATIONS, *weeks):
        sheet.put(text)
    record = sheet.read()
    assert (record.title, record.authors, record.abstract) == ("Marine Engineering 101", [], "")
    kept = ["Island University, Spring Term", "Office hours: Monday at noon", PROSE, *weeks, LATER]
    assert record.body.split() == " ".join(kept).split()


def test_a_section_called_references_that_cites_nothing_stays():
    record = Sheet().put(TITLE, 16, BOLD).put("References", 12, BOLD).put(PROSE).read()
    assert record.body.split() == f"References {PROSE} {LATER}".split()


def test_a_column_headed_reference_drops_nothing():
    sheet = Sheet().put(TITLE, 16, BOLD).put(PROSE)
    rows = [
        ("Rotor", "Wear", "Reference"),
        *(("Steel", f"{n} mm", f"Lee et al., 199{n}") for n in range(6)),
    ]
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            sheet.column(50 + 150 * across, 140, 250 + 14 * down).put(cell)
    cells = " ".join(cell for row in rows for cell in row)
    assert sheet.read().body.split() == f"{PROSE} {cells} {LATER}".split()


def test_a_table_in_the_midst_of_the_references_stays_and_they_go():
    sheet = Sheet().put(TITLE, 16, BOLD).put(PROSE).put("References", 12, BOLD)
    table = ["Table 1. Wear of rotors", *(f"Rotor {n} lost {n} mm." for n in range(8))]
    for text in (*CITATIONS, *table, *CITATIONS, *CITATIONS):
        sheet.put(text, 8)
    assert sheet.read().body.split() == " ".join([PROSE, *table, LATER]).split()


@pytest.mark.parametrize("seed", range(3))
def test_any_jumble_of_a_papers_parts_is_read_and_its_text_is_kept(seed):
    pieces = [TITLE, ABSTRACT, ADDRESS, LICENCE, byline(), *CITATIONS, *PARTS, ", ".join(KEYWORDS)]
    pieces += ["Abstract", "Keywords", "Keywords:", "References", "Summary", "1. Introduction"]
    pieces += ["*", "and", "1", "<super>1</super>", "Lee, K.", ",", "Kim Lee,", "-", "|", "By"]
    draw = random.Random(seed)
    for _ in range(60):
        sheet = Sheet(title=draw.choice(["", TITLE]), author=draw.choice(["", ",", AUTHORS[0]]))
        for _ in range(draw.randrange(12)):
            if draw.random() < 0.3:
                sheet.column(
                    draw.choice([50, 200, 305]), draw.choice([110, 240]), draw.randrange(40, 500)
                )
            sheet.put(draw.choice(pieces), draw.choice([7, 10, 10, 16]), draw.choice([SANS, BOLD]))
        sheet.turn().put(LATER).canvas.save()
        fields = next(parse(sheet.file.getvalue()))
        assert LATER in " ".join(f"{fields['abstract']} {fields['body']}".split())
