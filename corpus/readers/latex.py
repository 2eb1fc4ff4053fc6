"""LaTeX as the words that it prints. Only formulas and macros change: `%`, `&` and `$5` stay."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from corpus.readers.values import raised

GROUP = r"\{(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+\}"
DECLARATIONS = (
    "em it bf rm sc sf tt sl cal mit itshape bfseries scshape upshape normalfont ttfamily rmfamily "
    "sffamily boldmath tiny scriptsize footnotesize small normalsize large Large displaystyle "
    "textstyle scriptstyle left right big Big bigl bigr Bigl Bigr bigg Bigg limits nolimits relax "
    "protect noindent xspace allowbreak nobreak centering ! -"
)
"""Macros that print nothing."""
WORDLESS = re.compile(
    r"\\documentclass\b.{0,1000}?\\begin\{document\}"  # Springer puts a preamble in each formula.
    r"|(?:~| (?=\\cite))?\\(?:[Cc]ite[a-z]*|(?:eq|auto|c)?ref|label|[hv]space|color|begin|end)\*?"
    rf"(?:\[[^\[\]]*\]){{0,2}}{GROUP}|(?<=\\textcolor){GROUP}",
    re.DOTALL,
)
"""Macros whose argument is a key or a measure."""
VERBATIM = re.compile(r"\\verb([|!+])(.{1,200}?)\1")
SPELT_TWICE = re.compile(rf"\\texorpdfstring({GROUP}){GROUP}")
OPERATOR = re.compile(r"(?<=[^\W_])(?=\\(?:log|ln|exp|sin|cos|tan|max|min|mod)\b)")
POWER = re.compile(r"(?<=\d)\\textsuperscript\{([-−+]?\d+)\}")
SIGNS = {
    "textbraceleft": "{", "textbraceright": "}", "textasciicircum": "^", "textasciitilde": "~",
    "textless": "<", "textgreater": ">", "textbar": "|", "textunderscore": "_", "hyphen": "-",
    "slash": "/", "textquotesingle": "'", "textquotedbl": '"', "lt": "<", "gt": ">", "/": "",
    "eps": "ε", "over": "/", "%": "%",
    "\\": " ", "par": "\n\n", "item": "\n", "newline": "\n", "TeX": "TeX", "LaTeX": "LaTeX",
    "ell": "ℓ", "sim": "~", "SI": "", "dj": "đ", "DJ": "Đ", "th": "þ", "TH": "Þ", "dh": "ð",
}  # fmt: skip
ACCENTS = [*"'`\"^~=.cHkbdruv", "vec", "dot", "ddot", "hat", "check", "tilde", "bar", "not"]
STRUCTURES = {"frac": "{{", "sqrt": "[{", "footnote": "[{", "textcommabelow": "{"}

SPAN = re.compile(
    r"\\url\{(?P<url>[^{}]*)\}"
    rf"|\\href\{{(?P<link>[^{{}}]*)\}}(?P<label>{GROUP})"
    r"|\$\$(?P<shown>[^$]{1,1000})\$\$|\\\((?P<round>.{1,500}?)\\\)|\\\[(?P<square>.{1,500}?)\\\]"
    r"|(?<![\d\\])\$(?P<inline>[^$]{1,500})\$|(?<=\d)\$(?P<attached>[\\^_][^$]{0,500})\$"
    rf"|(?=\{{\\){GROUP}"
    rf"|\\(?:['`\"^~=.]|[ckbdruv] |H (?=[ouOU])|textcommabelow )(?:{GROUP}|\\[ijo]\b ?|[^\W\d_])"
    r"|\\(?:[Ll]eft|[Rr]ight|[Ll]eftright)arrow(?=[A-Z])"
    rf"|\\(?P<name>[A-Za-z]+)\*?(?:(?:\[[^\[\]]*\])?(?:{GROUP})++|(?P<gap> ?))|\\[%&$#_{{}},;! /-]",
    re.DOTALL,
)
FORMULAS = ("shown", "round", "square", "inline", "attached")
MATH_SIGNS = re.compile(r"[\\^_{]")
PROSE_WORD = re.compile(r"(?<=\s)[a-zà-ÿ]{2,}\b(?![^{}]*\}|[(_^])")
PLAIN_FORMULA = re.compile(r"[\w(\[|<>+-](?:(?!\b[a-zà-ÿ]{2,} | [a-zà-ÿ]{2}).)*(?<![\s/(,-])")
SCRIPT = re.compile(r"(?<![\\ ]) *([_^])\s*(?:\{([^{}]*)\}|(\\[A-Za-z]+|[^\s{}])|(?=\{))")
ESCAPED = re.compile(
    r"(?<!\w)\\(\"[^\"]{1,200})\\(\")(?![A-Za-z{])|(?<=[a-z])\\(?='(?:s|t|re|ll|ve)\b)|\\(?=/)"
)
"""Scripts escape quotes and slashes, which then look like macros."""
TYPOGRAPHY = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " ", "{": "", "}": "", "\\\\": " "}
TYPOGRAPHIC = re.compile(r"[{}]|---?|``|(?<=\S)''(?!\w)|(?<=[\w.])~|\\\\")


def decode(text: str, certain: bool = False) -> str:
    """`certain` says that all the text is LaTeX, so that its braces and dashes are markup too."""
    if "\\" not in text and "$" not in text:
        return _typeset(text) if certain else text
    if not certain:
        text = ESCAPED.sub(r"\1\2", text)
    text = OPERATOR.sub(
        " ", SPELT_TWICE.sub(lambda found: found[1][1:-1], VERBATIM.sub(r"\2", text))
    )
    text = POWER.sub(lambda power: raised(power[1]), WORDLESS.sub("", text))
    pieces, done, start = [], 0, 0
    while span := SPAN.search(text, start):
        if (printed := _printed(span, certain)) is None:
            start = span.start() + 1
            continue
        between = text[done : span.start()]
        pieces += [_typeset(between) if certain else between, printed]
        start = done = span.end()
        if span["attached"] and printed:  # 10$^3$
            pieces[-1] = _formula(f"0{span['attached']}")[1:]
    return "".join([*pieces, _typeset(text[done:]) if certain else text[done:]])


def _typeset(text: str) -> str:
    return TYPOGRAPHIC.sub(lambda sign: TYPOGRAPHY[sign[0]], text)


def _printed(span: re.Match[str], certain: bool) -> str | None:
    """None if it only looks like LaTeX, as two prices or a Windows path do."""
    if span["url"] is not None:
        return span["url"].replace("\\", "")
    if span["label"]:
        label, link = _converted(span["label"]), span["link"].replace("\\", "")
        return link if label in link else f"{label} ({link})"
    if formula := next(filter(None, map(span.group, FORMULAS)), ""):
        if not _is_formula(formula, span):
            return None
        printed = _formula(formula)  # IEEE follows a formula with its plain form: $k$k-means.
        return "" if span.string.startswith(printed, span.end()) else printed
    if span["gap"] is None:
        return _converted(span[0]) if certain or span[0] != "\\ " else None
    name, before = span["name"], span.string[span.start() - 1 : span.start()]
    in_path = before.strip() not in ("", "(", "[") or len(name) < 3
    if (
        not certain
        and in_path
        and (name not in _symbols() or (len(name) < 2 and not (name in "ol" and span["gap"])))
    ):
        return None
    if span.string.startswith("{", span.end()):  # Its brace never closes.
        return ""
    printed = _converted(f"\\{name}")
    return printed + span["gap"] * (not _swallows_space(name, printed, before))


def _is_formula(content: str, span: re.Match[str]) -> bool:
    # Between two prices there are words, and a space before the second.
    is_prose = len(PROSE_WORD.findall(content)) > (0 if content.endswith(" ") else 2)
    if MATH_SIGNS.search(content):
        return not is_prose
    if span["inline"]:
        before_a_price = span.string[span.end() : span.end() + 1].isdigit()
        return not before_a_price and bool(PLAIN_FORMULA.fullmatch(content))
    return not span["square"] and not is_prose


def _formula(content: str) -> str:
    def script(found: re.Match[str]) -> str:
        text, base = found[2] or found[3] or "", content[found.start() - 1 : found.start()]
        if text == r"\circ":
            return "°"
        if found[1] == "_" or not base.strip() or text.endswith(("+", "-")):  # CO2, m2 and Ca2+
            return f"{{{text}}}" if text else ""
        if base.isdigit() and (high := raised(text)) != f"^{text}":
            return high
        return f"^({text})" if re.search(r"\w[ ,*/+-]\w", text) else f"^{{{text}}}" if text else "^"

    content = content.strip()
    return " ".join(_converted(SCRIPT.sub(script, content)).split())


def _swallows_space(name: str, printed: str, before: str) -> bool:
    """TeX drops the space after any macro, but people who write "a \\leq b" mean it."""
    if len(printed) > 1 and printed.isascii():
        return False
    if before.isdigit() and not name.startswith("text"):  # A unit: 100\AA
        return False
    in_a_word = name.startswith("text") or (len(name) <= 2 and printed.isalpha())
    return not printed or in_a_word or bool(before.strip())


@lru_cache(maxsize=4096)
def _converted(latex: str) -> str:
    from pylatexenc.latexwalker import LatexWalkerError

    converter, parsing = _library()
    try:
        text = converter.latex_to_text(re.sub(r"(?<!\\)%", r"\\%", latex), latex_context=parsing)
    except (LatexWalkerError, LookupError, TypeError, AttributeError, RecursionError):
        text = re.sub(r"\\[A-Za-z]+(?=\{)|[\\{}]", "", latex)  # An argument is missing.
    return unicodedata.normalize("NFC", text.replace("ı\u0301", "í")).replace("\xa0", " ")


@cache
def _symbols() -> dict[str, str]:
    from pylatexenc.latex2text import get_default_latex_context_db

    known = {
        macro.macroname: macro.simplify_repl
        for macro in reversed(list(get_default_latex_context_db().iter_macro_specs()))
        if isinstance(macro.simplify_repl, str) and "%" not in macro.simplify_repl
    }
    return known | dict.fromkeys(DECLARATIONS.split(), "") | SIGNS


@cache
def _library() -> tuple[Any, Any]:
    """pylatexenc drops what a macro holds unless it knows the macro, so it is told of few."""
    from pylatexenc.latex2text import LatexNodes2Text
    from pylatexenc.macrospec import LatexContextDb, MacroSpec

    class Converter(LatexNodes2Text):
        def macro_node_to_text(self, node: Any) -> str:
            name, latex, end = node.macroname, node.parsing_state.s, node.pos + node.len
            if name in STRUCTURES:
                return _structure(name, [self.nodelist_to_text([a]) for a in node.nodeargs if a])
            if name in ACCENTS:
                return super().macro_node_to_text(node)
            wraps = latex.startswith("{", end) and not latex.startswith("{}", end)
            printed = _symbols().get(name, "" if wraps else name)
            tight = _swallows_space(name, printed, latex[node.pos - 1 : node.pos])
            after_sign = printed and not latex[end : end + 1].isalnum() and latex[end:] != "}"
            return printed + " " * (bool(node.macro_post_space) and (not tight or bool(after_sign)))

        def group_node_to_text(self, node: Any) -> str:
            unit = re.search(r"\\SI\{[^{}]*\}\Z", node.parsing_state.s[: node.pos][-40:])
            return " " * bool(unit) + super().group_node_to_text(node)

    parsing = LatexContextDb()
    arguments = dict.fromkeys(ACCENTS, "{") | STRUCTURES
    parsing.add_context_category("arguments", [MacroSpec(*each) for each in arguments.items()])
    return Converter(strict_latex_spaces=True), parsing


def _structure(name: str, arguments: list[str]) -> str:
    if name == "footnote":
        return f" ({arguments[-1]})"
    if name == "textcommabelow":
        return f"{arguments[0].strip()}\u0326"
    parts = [part if part.isalnum() else f"({part})" for part in map(str.strip, arguments)]
    return "/".join(parts) if name == "frac" else f"√{parts[-1]}"
