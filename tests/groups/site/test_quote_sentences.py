from hypothesis import given
from hypothesis import strategies as st

from corpus.readers.record import join_text
from groups.evidence import Text

prose = st.text("ab .\n<é\U0001f600", max_size=60)


@given(prose, prose, prose)
def test_a_quote_is_a_piece_of_the_text_around_the_phrase(title, before, after):
    body = f"{before} Tidal\nturbines {after}"
    start = len(join_text(title, "", before)) + 1
    [quote] = Text(1, "", None, "en", title, "", body).quotes("tidal turbine", (start, start + 14))
    assert quote.match == "Tidal\nturbines"
    assert "".join(quote) in body


def test_a_place_noted_before_an_edit_is_not_trusted():
    text = Text(1, "", None, "en", "", "", "Divers work. They clean tidal turbines.")
    assert [q.sentence for q in text.quotes("tidal turbine", (4, 10))] == [
        "They clean tidal turbines."
    ]
