import os
import shutil
import subprocess
import unicodedata

import pypdfium2 as pdfium
import pytest

from evaluation.tables.latex import as_latex, escape
from evaluation.tables.table import ResultTable

NAMES = [
    "hScore (α = −3, β ≤ 0.5, Δ → ∞)",
    '=50% <b>_& #1 {x} ~^\\ | "q" `t` --',
    "[first] *",
    "Müller, Dąbrowski, Đặng, Ștefan, Þór",
    "Иванов 王小明 محمد 🌊 χ² CO₂",
    "predictions_of_the_fine_tuned_model_with_a_very_long_file_name_2024.jsonl",
    "A method whose name is a sentence, and goes on for far longer than any column is wide",
]


def table(names, headings):
    rows = [[name, *(100 - 1.1 * row for _ in headings)] for row, name in enumerate(names)]
    return ResultTable(
        "t", f"Scores of {names[0]}", "In percent.", ["Method", *headings], rows, marks_best=True
    )


@pytest.fixture
def compiled(tmp_path):
    """The text of the PDF. A line that runs into the margin is a failure."""
    if not shutil.which("pdflatex"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("pdflatex is not installed")

    def run(*tables, options="", packages="booktabs"):
        body = r"\clearpage".join(map(as_latex, tables))
        preamble = rf"\documentclass[{options}]{{article}}\usepackage{{{packages}}}"
        (tmp_path / "t.tex").write_text(f"{preamble}\\begin{{document}}\n{body}\\end{{document}}")
        command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "t.tex"]
        status = subprocess.run(command, cwd=tmp_path, capture_output=True).returncode
        log = (tmp_path / "t.log").read_text("latin-1")
        assert status == 0, log[-1500:]
        assert "Overfull" not in log and "Missing character" not in log, log[-3000:]
        with pdfium.PdfDocument(tmp_path / "t.pdf") as document:
            return " ".join(page.get_textpage().get_text_range() for page in document)

    return run


@pytest.mark.parametrize("options", ["10pt", "12pt,a4paper"])
def test_wide_tables_with_any_names_stay_within_the_margin(compiled, options):
    measures = [f"{measure}@{k}" for k in (5, 10, 15) for measure in ("P", "R", "F1")]
    tables = table(NAMES, ["F1@10"]), table(NAMES, measures), table(["1", "6"], NAMES * 2)
    text = compiled(*tables, options=options)
    assert text.count("100.0") == 1 + len(measures) + 2 * len(NAMES)
    assert all(piece in text for piece in ("α", "≤", "Ivanov", "<b>", "continued"))


def test_a_table_shrinks_to_a_narrow_column_if_it_can(compiled):
    wide = table(NAMES, ["Precision", "Recall", "F1", "MAP", "nDCG"])
    assert "98.9" in compiled(wide, options="twocolumn", packages="booktabs,graphicx")


def test_every_kind_of_character_compiles(compiled):
    codes = [*range(0x500), *range(0x1E00, 0x2300), *range(0x500, 0x20000, 97)]
    text = "".join(c for c in map(chr, codes) if unicodedata.category(c) != "Cs")
    names = [text[start : start + 30] for start in range(0, len(text), 30)]
    tables = [table(names[start : start + 5], ["F1"]) for start in range(0, len(names), 5)]
    assert compiled(*tables).count("100.0") == len(tables)


def test_the_usual_nine_measures_fit_in_one_table():
    measures = [f"{measure}@{k}" for k in (5, 10, 15) for measure in ("P", "R", "F1")]
    scores = ResultTable(
        "t", "Scores", "", ["Method", *measures], [[n, *[33.3] * 9] for n in NAMES]
    )
    assert as_latex(scores).count(r"\begin{table}") == 1


def test_a_small_table_stays_plain():
    latex = as_latex(table(["Ranker", "TF-IDF"], ["F1@10"]))
    assert "Ranker & \\textbf{100.0} \\\\\nTF-IDF & 98.9 \\\\" in latex
    assert "footnotesize" not in latex and "parbox" not in latex


@pytest.mark.parametrize(
    ("text", "latex"),
    [("λ=0.5", r"$\lambda$=0.5"), ("Martín", r"Mart\'{\i}n"), ("R²", r"R\textsuperscript{2}")],
)
def test_letters_and_signs_are_printed_as_themselves(text, latex):
    assert escape(text) == latex
