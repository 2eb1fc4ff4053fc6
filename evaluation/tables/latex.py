"""A table for a paper, in the booktabs style."""

from collections.abc import Sequence

from evaluation.tables.table import Shown, Table

# More columns would run into an article's margin.
MOST_AT_FULL_SIZE = 7
# Under LaTeX's default font encoding, < > and | would print as other characters.
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "–": "--", "“": "``", "”": "''", "α": r"$\alpha$"}
    | {
        character: f"\\text{name}{{}}"
        for character, name in {
            "\\": "backslash",
            "~": "asciitilde",
            "^": "asciicircum",
            "<": "less",
            ">": "greater",
            "|": "bar",
        }.items()
    }
)


def escape(text: str) -> str:
    return " ".join(text.split()).translate(_ESCAPES)


def _line(cells: Sequence[Shown]) -> str:
    texts = (rf"\textbf{{{escape(c.text)}}}" if c.is_best else escape(c.text) for c in cells)
    return " & ".join(texts) + r" \\"


def as_latex(table: Table, protocol: str = "") -> str:
    header = table.shown_header()
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{escape(f'{table.title}. {table.note} {protocol}')}}}",
        *[r"\footnotesize\setlength{\tabcolsep}{3pt}"] * (len(header) > MOST_AT_FULL_SIZE),
        rf"\begin{{tabular}}{{{''.join('r' if cell.is_number else 'l' for cell in header)}}}",
        r"\toprule",
        _line(header),
        r"\midrule",
        *map(_line, table.shown_rows()),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
