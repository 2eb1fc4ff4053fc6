"""LaTeX in BibTeX fields. Databases write bare `%`, `&` and `$` there, which must survive."""

import re

from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

FORMULA_OR_BARE = re.compile(r"(\\.|\$[^\s$](?:[^$]{0,200}[^\s$])?\$(?!\d))|[%&$#]|~(?=\d)")
MACROS = get_default_latex_context_db()
SIGNS = {"textbraceleft": "{", "textbraceright": "}", "textasciicircum": "^"}
MACROS.add_context_category("signs", [MacroTextSpec(*sign) for sign in SIGNS.items()], prepend=True)
CONVERTER = LatexNodes2Text(MACROS)


def decode(text: str) -> str:
    if not re.search(r"\\|\$|--|[^\W\d]~|\.~", text):
        return text.replace("{", "").replace("}", "")
    return CONVERTER.latex_to_text(FORMULA_OR_BARE.sub(_escape_bare, text)).replace("\xa0", " ")


def _escape_bare(match: re.Match[str]) -> str:
    if match[0] == "~":  # "Section~2" has a space; " ~2 kg" has a tilde.
        return "~" if match.string[match.start() - 1].strip() else r"\textasciitilde{}"
    return match[1] or f"\\{match[0]}"
