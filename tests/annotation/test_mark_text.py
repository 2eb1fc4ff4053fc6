from hypothesis import given
from hypothesis import strategies as st

from annotation.labels.item_text import ItemText
from corpus.readers.record import Record

WRAPPED = """1. INTRODUCTION
Tidal turbines stand on the sea bed, where the current is strong and
steady. They feed the island grid through one cable, which the town of
Kirkwall owns and keeps in repair. Storms have cut that cable twice in
ten years.
Divers inspect the turbines every month, unless the weather is too bad
for boats.
- rotor bearings"""


def units(text, start, end):
    return text.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le")


def paragraphs_of(reading):
    return [p for part in reading.sections() for p in (*part.title, *part.abstract, *part.body)]


def test_wrapped_lines_are_run_together_and_headings_kept_apart():
    paragraphs = paragraphs_of(ItemText([Record(body=WRAPPED)], "en"))
    assert [(p.text.split()[0], p.is_heading) for p in paragraphs] == [
        ("1.", True),
        ("Tidal", False),
        ("Divers", False),
        ("-", False),
    ]


def test_a_list_of_short_lines_stays_a_list():
    reading = ItemText([Record(body="Sorting\nHash tables\nGraphs\nDynamic programming")], "en")
    assert len(paragraphs_of(reading)) == 4


filler = st.text(alphabet="ab .\n\r\t\0🌊𝒙é", max_size=30)


@given(filler, filler, filler)
def test_offsets_count_as_a_browser_does(title, before, after):
    records = [Record(title=title), Record(body=f"{before} tidal turbines {after}")]
    reading = ItemText(records, "en")
    ((start, end),) = reading.evidence("Tidal turbine")["spans"]
    paragraph = [p for p in paragraphs_of(reading) if p.start <= start][-1]
    assert units(paragraph.text, start - paragraph.start, end - paragraph.start) == "tidal turbines"
    assert not {"\r", "\0"} & set(paragraph.text)


def test_a_phrase_comes_with_its_sentences_and_its_count():
    evidence = ItemText([Record(body=WRAPPED)], "en").evidence("cables")
    assert evidence["count"] == 2
    assert evidence["sentences"][1] == ("Storms have cut that ", "cable", " twice in\nten years.")


def test_a_keyword_line_is_not_shown():
    record = Record(abstract="Turbines turn.\nKeywords: ebb power, flood power")
    assert "ebb power" not in ItemText([record], "en").text
