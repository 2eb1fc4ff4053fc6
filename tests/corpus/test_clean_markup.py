import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.readers.rows import plain
from tests.corpus.reading import names, read_one

TEX = r"\documentclass[12pt]{minimal} \usepackage{amsmath} \begin{document}$$\beta$$\end{document}"


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("CO<inf>2</inf> and <ITALIC>Ulva</ITALIC> (p &lt; 0.05)", "CO2 and Ulva (p < 0.05)"),
        ("&lt;i&gt;Ulva&lt;/i&gt; &amp;amp; R&amp;D; &#946; &agr;", "Ulva & R&D; β α"),
        ("10<sup>3</sup> and 10<jats:sup>-5</jats:sup> m<sup>2</sup>", "10³ and 10⁻⁵ m2"),
        ("<sec><title>Aims</title><p>One.</p></sec><p>Two.", "Aims\n\nOne.\n\nTwo."),
        ("<style>p {color: red}</style><!-- note --><ul><li>a<li>b</ul>", "a\n\nb"),
        ("Growth of <i>Spartina", "Growth of Spartina"),
        ('<a href="https://example.org?a=1" target=_blank>Code</a>', "Code"),
        ("<m:math><m:mfrac> <m:mn>1</m:mn> <m:mn>2</m:mn></m:mfrac></m:math> cup", "1/2 cup"),
        ("<math><mi>α</mi><annotation encoding='tex'>\\alpha</annotation></math>", "α"),
        (f"<jats:tex-math><![CDATA[{TEX}]]></jats:tex-math> cells", "β cells"),
        (r"<tex-math>\gamma</tex-math>-rays", "γ-rays"),
        (r"Schr\"odinger, Erd\H{o}s, Garc\'{\i}a, Bj\o rn", "Schrödinger, Erdős, García, Bjørn"),
        (r"$O(n^2 \log n)$, $\frac{1}{2}$, $a \leq b$", "O(n^2 log n), 1/2, a ≤ b"),
        (r"$k$-means at 5$^\circ$C, 10$^{-3}$ $\mu$m, Ca$^{2+}$", "k-means at 5°C, 10⁻³ μm, Ca2+"),
        (
            r"\ours{TideNet} and \TideNet{} {\em beat} it~\cite{a,b}.",
            "TideNet and TideNet beat it.",
        ),
        (r"\textcolor{red}{Hot} \href{https://a.org}{code}, 5\%", "Hot code (https://a.org), 5%"),
        (r"\textbf{never closed", "{never closed"),
        (r"publish\/subscribe, En\rightarrowDe", "publish/subscribe, En→De"),
        (r"$k$k-means, $10 ^ {19}$, 100\AA to", "k-means, 10¹⁹, 100Å to"),
        ("<![CDATA[Kelp]]>", "Kelp"),
        ("<msqrt><mi>s</mi></msqrt> at <mfenced><mi>a</mi><mi>b</mi></mfenced>", "√s at (a, b)"),
        (r"\texorpdfstring{$\alpha$}{alpha} $n\log n$ \verb|grep|", "α n log n grep"),
        (r"Moore\'s \"big\" law", 'Moore\'s "big" law'),
    ],
)
def test_markup_becomes_its_words(marked, text):
    assert plain(marked) == text


@pytest.mark.parametrize(
    "text",
    [
        "p < 0.05 and age > 65, or p<0.05 and n>3",
        "if a<b and c>d, or x<i and j>0",
        "A List<String>, <script>alert(1)</script> and <name of input>",
        "Use a <div> element, the <br> tag, or <b> and </b>.",
        "R&D; AT&T; &notanentity; Q&A",
        "From $890,000 to $2.5 million, or $5-$10",
        "5918$/patient (4985 à 7095$), 0,20$, 1$ ou 5$",
        "MJ/$ and kg CO2-e/$, US$5 and the $ budget",
        r"C:\Users\kim and\or L1\L2",
        "50% of {a, b} -- or ~3_000 #1",
    ],
)
def test_text_that_only_looks_like_markup_stays(text):
    assert plain(text) == text


def test_every_field_is_cleaned_before_it_is_split():
    cells = {
        "title": "<i>Ulva</i>",
        "abstract": "<jats:title>Abstract</jats:title><jats:p>It grows.</jats:p>",
        "body": "<p>Week&nbsp;1</p>",
        "authors": "M&uuml;ller, J.; Garc\\'ia, A.",
        "keywords": "R&amp;D; CO<sub>2</sub>",
        "tags": ["Arts &amp; Crafts"],
    }
    record = read_one("a.jsonl", json.dumps(cells))
    assert record.text == "Ulva\n\nIt grows.\n\nWeek 1"
    assert names(record) == ["Müller, J.", "García, A."]
    assert (record.keyphrases, record.tags) == (["R&D", "CO2"], ["Arts & Crafts"])


def test_a_page_that_teaches_tags_keeps_its_examples():
    assert read_one("a.md", "# Web\n\nWrite `<b>bold</b>`.").body == "Write <b>bold</b>."


SIGNS = ["<", ">", "</", "<i>", "</i>", "<p>", "&", ";", "$", "$$", "\\", "{", "}", "^", "_", "%"]
MACROS = ["\\emph", "\\unknown", "\\frac", "\\sqrt", "\\href", "\\footnote", "\\texttt", "\\url"]


@given(st.lists(st.sampled_from([*SIGNS, *MACROS, " kelp ", "{kelp}", " 5 "]), max_size=14))
def test_no_word_is_lost_however_broken_the_markup(pieces):
    text = "".join(pieces)
    # A link whose label repeats its address is given once.
    assert plain(text).count("kelp") >= text.count("kelp") - text.count("\\href")
