import io
import json
import textwrap
import unicodedata
from difflib import SequenceMatcher

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from common.errors import InputError
from corpus.readers.formats.pdf import parse
from tests.corpus.reading import names, read_one, refusal_of
from tests.shared_data import DATA, needs_data

ABSTRACT = "We measure how fast salt water wears the bearings of tidal turbines. " * 4
PROSE = " ".join(f"Diver number {number} found the rotor worn." for number in range(90))


def paper(row_by_row=False, **options):
    """Two columns over three pages, under a journal's name that is larger than the title."""
    canvas = Canvas(file := io.BytesIO(), **options)

    def write(x, y, text, size=10, bold=False):
        canvas.setFont("Times-Bold" if bold else "Times-Roman", size)
        canvas.drawString(x, y, text)

    write(200, 770, "Ocean Energy", 18)
    write(60, 730, "Wear in the Bearings of", 16, bold=True)
    write(60, 710, "Tidal Turbines", 16, bold=True)
    write(60, 680, "Kim Lee, Jürgen Müller and Bo van Dam", 12)
    write(60, 665, "Island University, Tromsø", 9)
    for place, line in enumerate(textwrap.wrap(f"Abstract—{ABSTRACT}", 110)):
        write(60, 630 - 11 * place, line, 9)
    write(60, 585, "Index Terms—tidal power, bearings", 9)
    write(60, 560, "1 Introduction", 12, bold=True)
    lines = textwrap.wrap(PROSE, 48)
    for page in range(3):
        write(60, 810, f"Ocean Energy 12 (2020) {page + 41}", 8)
        write(300, 30, str(page + 41))
        cells = list(enumerate(lines[page * 30 :][:30]))
        for place, line in sorted(cells, key=lambda cell: cell[0] % 15) if row_by_row else cells:
            write(60 + 250 * (place // 15), 540 - 12 * (place % 15), line)
        if page == 2:
            write(310, 300, "References", 12, bold=True)
            write(310, 285, "[1] A. Wu. Rust. 1999.", 8)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


@pytest.mark.parametrize("row_by_row", [False, True])
def test_a_paper_comes_without_running_heads_page_numbers_or_references(row_by_row):
    record = read_one("paper.pdf", paper(row_by_row))
    assert record.title == "Wear in the Bearings of Tidal Turbines"
    assert names(record) == ["Kim Lee", "Jürgen Müller", "Bo van Dam"]
    assert (record.abstract, record.keyphrases) == (ABSTRACT.strip(), ["tidal power", "bearings"])
    assert record.body.split() == f"1 Introduction {PROSE}".split()


def one_column(*paragraphs):
    """Each paragraph is a text, or a text with its size and font."""
    canvas, y = Canvas(file := io.BytesIO()), 780
    for paragraph in (("Wear in Tidal Turbines", 16, "Times-Bold"), *paragraphs):
        text, size, font = (paragraph, 10, "Times-Roman") if type(paragraph) is str else paragraph
        canvas.setFont(font, size)
        for line in textwrap.wrap(text, 100):
            canvas.drawString(60, y := y - 1.2 * size, line)
        y -= size
    canvas.save()
    return " ".join(next(parse(file.getvalue()))["body"].split())


OPENING = "It is known that we have worn the rotor, as divers will see. " * 12
STYLES = [
    "[{n}] K. Lee and B. Wu, “Rust at sea,” Ocean Energy, vol. {n}, 199{n}.",
    "{n}. Lee KJ, Wu B: Rust at sea. Ocean Energy 199{n}, 12:1-9.",
    "Lee, K., & van Dam, B. (199{n}). Rust at sea. Ocean Energy, 12, 1-9.",
    "Kim Lee and Bo Wu. Rust at sea. In Proceedings of Tides, 199{n}.",
]


@pytest.mark.parametrize("style", STYLES)
def test_a_reference_list_without_a_heading_is_left_out_and_what_follows_stays(style):
    entries = [style.format(n=n) for n in range(1, 7)]
    body = one_column(OPENING, *entries, ("Appendix", 12, "Times-Bold"), "Rotors of 2019.")
    assert body == f"{OPENING}Appendix Rotors of 2019."


def test_a_reading_list_and_prose_about_authors_stay():
    reading = [STYLES[2].format(n=n) for n in range(1, 7)]
    prose = [f"Kim Lee and Bo Wu (199{n}) show that it is rust which we can see." for n in range(6)]
    body = one_column(OPENING, *prose, ("Week 1", 12, "Times-Bold"), *reading)
    assert body == OPENING + " ".join([*prose, "Week 1", *reading])


def test_a_long_reference_list_does_not_set_the_size_of_the_text():
    entries = [(STYLES[1].format(n=n % 10), 7, "Times-Roman") for n in range(1, 34)]
    assert one_column(OPENING, *entries) == OPENING.strip()


def test_a_locked_pdf_says_so():
    assert "locked with a password" in refusal_of("paper.pdf", paper(encrypt="secret"))


def test_a_scan_says_so_even_with_a_stamp_on_it():
    canvas = Canvas(file := io.BytesIO())
    canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 595, 842)
    canvas.drawString(60, 20, "Downloaded from the library")
    canvas.save()
    with pytest.raises(InputError, match="scanned"):
        next(parse(file.getvalue()))


def test_a_damaged_pdf_says_so():
    with pytest.raises(InputError, match="damaged"):
        next(parse(paper()[:300]))


def alike(found, truth):
    found, truth = (unicodedata.normalize("NFKC", text).lower().split() for text in (found, truth))
    return SequenceMatcher(None, found, truth, False).ratio()


def read_with_truth(folder):
    truths = [json.loads(line) for line in (folder / "truth.jsonl").read_text().splitlines()]
    return [(read_one("a.pdf", (folder / truth["file"]).read_bytes()), truth) for truth in truths]


@needs_data
def test_real_papers_give_their_titles_authors_and_abstracts():
    pairs = read_with_truth(DATA / "uploads" / "pdfs")
    assert all(alike(found.title, truth["title"]) > 0.8 for found, truth in pairs)
    assert all(len(found.authors) == len(truth["authors"]) for found, truth in pairs)
    # The two ReScience papers print a different abstract from the one in their catalogue entry.
    assert sum(alike(found.abstract, truth["abstract"]) > 0.9 for found, truth in pairs) >= 9


@needs_data
def test_real_journal_papers_give_what_their_publishers_list():
    for found, truth in read_with_truth(DATA / "publisher_pdfs"):
        assert (found.title, names(found)) == (truth["title"], truth["authors"])
        assert alike(found.abstract, truth["abstract"]) > 0.97
        # F1000Research prints no keywords, and has none in the file's metadata.
        assert found.keyphrases == ([] if "f1000" in truth["file"] else truth["keyphrases"])
