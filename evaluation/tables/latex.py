"""A table for a paper, in the booktabs style, as ASCII that pdflatex prints.

It stays within an article's margins: a wide table wraps its words, then takes smaller type, and
at last goes on in further tables. Widths are in ems, and err on the wide side of Computer
Modern's.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from anyascii import anyascii

from evaluation.tables.table import ResultTable, Shown


def _commands(form: str, pairs: str) -> dict[str, str]:
    """`pairs` has each character directly before the name of its command."""
    return {pair[0]: form % pair[1:] for pair in pairs.split()}


# Under LaTeX's default font encoding, < > | and " would print as other characters.
_SPELT = (
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", '"': r'\texttt{"}', "`": r"\`{}"}
    | {"–": "--{}", "—": "---{}", "“": "``", "”": "''", "‘": "{`}", "’": "{'}"}
    | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
    | _commands(r"\text%s{}", r"\backslash ~asciitilde ^asciicircum <less >greater |bar")
    | _commands(r"\%s{}", "ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi …dots")
    | _commands(r"{\fontencoding{T1}\selectfont\%s}", "đdj ĐDJ ðdh ÐDH þth ÞTH ŋng ŊNG")
    | _commands(
        r"$\%s$",
        "αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa "
        "λlambda μmu νnu ξxi πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega "
        "ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega ∆Delta ℓell "
        "≤leq ≥geq ≠neq ≈approx ≡equiv ∼sim ∝propto ≪ll ≫gg ±pm ∓mp ×times ÷div ·cdot ⋅cdot ∘circ "
        "∞infty √surd ∑sum ∏prod ∫int ∂partial ∇nabla ∈in ∉notin ⊂subset ⊆subseteq ⊃supset ∪cup "
        "∩cap ∅emptyset ∀forall ∃exists ¬neg ∧wedge ∨vee ⊕oplus ⊗otimes ⊥perp •bullet ∗ast ★star "
        "†dagger ‡ddagger →rightarrow ←leftarrow ↔leftrightarrow ↑uparrow ↓downarrow ⇒Rightarrow",
    )
    | {"−": "$-$", "°": r"$^\circ$", "′": "$'$", "§": r"$\mathsection$", "£": r"$\mathsterling$"}
)
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0326\u0327\u0328",
        "`'^~=u.\"rHvdcck",
        strict=True,
    )
)
_ACCENTS_BELOW = "dck"
_RAISED_OR_LOWERED = {"<super>": "textsuperscript", "<sub>": "textsubscript"}
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')")


def printable(text: str) -> str:
    """The text with Latin letters for the scripts that pdflatex has no fonts for."""
    characters = unicodedata.normalize("NFC", " ".join(text.split()))
    spelt = "".join(c if _spelling(c) else anyascii(c) for c in characters)
    return " ".join(filter(str.isprintable, spelt.split()))


def escape(text: str) -> str:
    pieces = _LIGATURE.split(printable(text))
    return "{}".join("".join(_spelling(character) or "" for character in each) for each in pieces)


def _spelling(character: str) -> str | None:
    if character in _SPELT:
        return _SPELT[character]
    if character.isascii():
        return character if character.isprintable() else None
    base, *marks = list(unicodedata.normalize("NFKD", character))
    if marks and not all(map(unicodedata.combining, marks)):
        return None
    if base == character or not (spelling := _spelling(base)):
        return None
    if command := _RAISED_OR_LOWERED.get(unicodedata.decomposition(character).partition(" ")[0]):
        return f"\\{command}{{{spelling}}}"
    return _accented(base, marks) if base.isascii() and base.isalpha() else spelling


def _accented(letter: str, marks: list[str]) -> str:
    """TeX cannot put one accent on another, so a letter keeps one above and one below."""
    accents = [_ACCENTS[mark] for mark in marks if mark in _ACCENTS]
    above = [accent for accent in accents if accent not in _ACCENTS_BELOW][:1]
    below = [accent for accent in accents if accent in _ACCENTS_BELOW][:1]
    spelling = f"\\{letter}" if above and letter in "ij" else letter
    for accent in (*above, *below):
        spelling = f"\\{accent}{{{spelling}}}"
    return f"{{\\fontencoding{{T1}}\\selectfont{spelling}}}" if "k" in below else spelling


LETTER_WIDTHS = {
    letter: width
    for letters, width in {
        " fijlrstI.,:;!'()[]-": 0.4,
        "abcdeghknopquvxyz0123456789": 0.56,
        "mwMW%—…": 1.05,
    }.items()
    for letter in letters
}
OTHER_WIDTH = 0.8
LONGEST_WORD = 8.0
"""A longer one may break anywhere."""
USUAL_TEXT = 14.0
"""A column of names is made this narrow before the type is made smaller."""


@dataclass(frozen=True)
class Type:
    commands: tuple[str, ...]
    line_width: float
    column_gap: float


FULL_SIZE = Type((), 33, 1.2)
SMALL = Type((r"\footnotesize\setlength{\tabcolsep}{3pt}",), 39, 0.72)


@dataclass(frozen=True)
class LatexColumn:
    cells: Sequence[Shown]
    """The heading, and then the rows."""
    width: float

    @property
    def widest(self) -> float:
        return max(_width(cell.text) for cell in self.cells)

    def narrowed(self, width: float) -> "LatexColumn":
        """No narrower than its longest word."""
        words = [_width(word) for cell in self.cells for word in printable(cell.text).split()]
        least = min(LONGEST_WORD, max(words, default=0))
        return replace(self, width=max(least, min(width, self.widest)))

    def cell(self, row: int) -> str:
        cell = self.cells[row]
        wraps = _width(cell.text) > self.width
        text = _breakable(cell.text) if wraps else escape(cell.text)
        text = rf"\textbf{{{text}}}" if cell.is_best else text
        if not wraps:
            return text
        side = "left" if cell.is_number else "right"
        box = rf"\parbox[{'t' if row else 'b'}]{{{self.width:.2f}em}}"
        return rf"{box}{{\ragged{side}\strut {text}\strut}}"


def _width(text: str) -> float:
    return sum(LETTER_WIDTHS.get(letter, OTHER_WIDTH) for letter in printable(text))


def _breakable(text: str) -> str:
    return " ".join(
        r"\allowbreak{}".join(map(escape, word)) if _width(word) > LONGEST_WORD else escape(word)
        for word in printable(text).split()
    )


def _room(columns: Sequence[LatexColumn], size: Type) -> float:
    gaps = size.column_gap * (len(columns) - 1)
    return size.line_width - gaps - sum(column.width for column in columns)


def _widened(columns: Sequence[LatexColumn], size: Type) -> list[LatexColumn]:
    """What room there is goes to the columns that wrap, in proportion to what they lack."""
    lacking = sum(column.widest - column.width for column in columns)
    share = max(0, _room(columns, size)) / (lacking or 1)
    if share >= 1:
        return [replace(column, width=column.widest) for column in columns]
    return [replace(c, width=c.width + share * (c.widest - c.width)) for c in columns]


def _panels(columns: list[LatexColumn]) -> Iterator[tuple[list[LatexColumn], Type]]:
    """Each panel repeats the first column, which names the rows."""
    usual = [column.narrowed(0 if column.cells[0].is_number else USUAL_TEXT) for column in columns]
    if _room(usual, FULL_SIZE) >= 0:
        yield _widened(usual, FULL_SIZE), FULL_SIZE
        return
    names, *rest = [column.narrowed(0) for column in columns]
    panel = [names := names.narrowed(USUAL_TEXT / 2)]
    for column in rest:
        if panel[1:] and _room([*panel, column], SMALL) < 0:
            yield _widened(panel, SMALL), SMALL
            panel = [names]
        panel.append(column)
    yield _widened(panel, SMALL), SMALL


def _float(columns: Sequence[LatexColumn], size: Type, caption: str) -> list[str]:
    header, *rows = (
        " & ".join(column.cell(row) for column in columns) + r" \\"
        for row in range(len(columns[0].cells))
    )
    sides = "".join("r" if column.cells[0].is_number else "l" for column in columns)
    return [
        r"\begin{table}",
        r"\centering\sloppy",
        rf"\caption{{{_breakable(caption)}}}",
        *size.commands,
        r"\setbox0=\hbox{%",
        rf"\begin{{tabular}}{{@{{}}{sides}@{{}}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}}",
        r"% In a narrower column, \usepackage{graphicx} lets the table shrink to fit.",
        r"\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\box0}}\fi\fi",
        r"\leavevmode\box0",
        r"\end{table}",
    ]


def as_latex(table: ResultTable, protocol: str = "") -> str:
    columns = [
        LatexColumn(c, 0) for c in zip(table.shown_header(), *table.shown_rows(), strict=True)
    ]
    lines = [r"% Needs \usepackage{booktabs}"]
    for place, (panel, size) in enumerate(_panels(columns)):
        caption = (
            f"{table.title}, continued." if place else f"{table.title}. {table.note} {protocol}"
        )
        lines += _float(panel, size, caption)
    return "\n".join(lines) + "\n"
