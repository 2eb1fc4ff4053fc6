"""A table for a paper, in the booktabs style, that stays within an article's margins.

A wide table wraps its words, then takes smaller type, and at last goes on in further tables.
Widths are in ems, and err on the wide side of Computer Modern's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from evaluation.tables.latex_text import escape, printable
from evaluation.tables.table import Shown, Table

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
class Column:
    cells: Sequence[Shown]
    """The heading, and then the rows."""
    width: float

    @property
    def widest(self) -> float:
        return max(_width(cell.text) for cell in self.cells)

    def narrowed(self, width: float) -> "Column":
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


def _room(columns: Sequence[Column], size: Type) -> float:
    gaps = size.column_gap * (len(columns) - 1)
    return size.line_width - gaps - sum(column.width for column in columns)


def _widened(columns: Sequence[Column], size: Type) -> list[Column]:
    """What room there is goes to the columns that wrap, in proportion to what they lack."""
    lacking = sum(column.widest - column.width for column in columns)
    share = max(0, _room(columns, size)) / (lacking or 1)
    if share >= 1:
        return [replace(column, width=column.widest) for column in columns]
    return [replace(c, width=c.width + share * (c.widest - c.width)) for c in columns]


def _panels(columns: list[Column]) -> Iterator[tuple[list[Column], Type]]:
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


def _float(columns: Sequence[Column], size: Type, caption: str) -> list[str]:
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


def as_latex(table: Table, protocol: str = "") -> str:
    columns = [Column(c, 0) for c in zip(table.shown_header(), *table.shown_rows(), strict=True)]
    lines = [r"% Needs \usepackage{booktabs}"]
    for place, (panel, size) in enumerate(_panels(columns)):
        caption = (
            f"{table.title}, continued." if place else f"{table.title}. {table.note} {protocol}"
        )
        lines += _float(panel, size, caption)
    return "\n".join(lines) + "\n"
