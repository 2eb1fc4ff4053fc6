"""The words of a document that are not about its subject: references, credits and legal notices."""

import re
from collections.abc import Iterable

import numpy as np

from extraction.text.languages import word_set
from extraction.text.tokens import Flags, Shape, Tokens, after, before
from extraction.text.words import Gap

_BACK_HEADINGS = word_set("""
    references bibliography acknowledgment acknowledgments acknowledgement acknowledgements
    références bibliographie remerciements literatur literaturverzeichnis danksagung referencias
    bibliografía agradecimientos referências bibliografia agradecimentos ringraziamenti
    referenties literatuur dankwoord
""")
_HEADING_END = re.compile(r"[.:]?[ \t]*(?:[\r\n]|\[1\]|1\.)|[.:] ")
_LABELS = word_set("""
    figure figures fig figs table tables section sections chapter theorem lemma corollary
    proposition definition example equation eq step case appendix page pages pp vol volume
    algorithm proof remark week module course part lesson unit
""")
_NOTICE_WORDS = word_set("""
    reserved copyright permission descriptors terms licensee doi isbn
""")
# Each is tried just around a notice word, and bars what it matches.
_NOTICE = re.compile(
    r"""(?i:all\s+rights\s+reserved) | Categories\s+and\s+Subject\s+Descriptors
    | General\s+Terms:?\s+(?:[A-Z]\w++[ ,.]*+){1,16}
    | (?i:copyright)\s+(?:\([cC]\)\s*)?\d{4}[^\n]{0,80}
    | Permission\s+to\s+(?:make|copy)\s[^©]{0,600}?\bfee\.| Licensee\s[^\n]{0,60} | \b(?:DOI|ISBN)\b
    """,
    re.VERBOSE,
)
_COPYRIGHT = re.compile(r"(?:©|\([cC]\)(?=\s*(?:19|20)\d\d))[^\n]{0,120}")
_YEAR = re.compile(r"(?:19|20)\d\d[a-d]?[);]")


def back_matter_start(tokens: Tokens, body_start: int) -> int:
    """The token at which the acknowledgements or references begin; past the end if none do."""
    starts_line = (tokens.gaps != Gap.SPACE) | (before(tokens.shapes) == Shape.NUMBER)
    headings = tokens.among(_BACK_HEADINGS) & starts_line & (tokens.shapes != Shape.LOWER)
    earliest = (body_start + len(tokens)) // 2
    for token in np.flatnonzero(headings[earliest:]) + earliest:
        if _HEADING_END.match(tokens.text, tokens.ends[token]):
            return int(token)
    return len(tokens)


def boilerplate(tokens: Tokens) -> Flags:
    """The tokens of notices, of cited authors' names, and of pointers such as "Figure 3"."""
    barred = _cited_names(tokens)
    numbered = (tokens.shapes == Shape.NUMBER) & (tokens.gaps < Gap.SENTENCE)
    pointers = tokens.among(_LABELS) & after(numbered)
    barred |= pointers | before(pointers)
    for match in _notices(tokens):
        first, stop = np.searchsorted(tokens.starts, match.span())
        barred[first:stop] = True
    return barred


def _notices(tokens: Tokens) -> Iterable[re.Match[str]]:
    text = tokens.text
    for start in tokens.starts[tokens.among(_NOTICE_WORDS)].tolist():
        match = _NOTICE.search(text, max(0, start - 30), start + 30)
        if match or text.startswith("Permission", start):
            yield from filter(None, [_NOTICE.match(text, match.start() if match else start)])
    if "©" in text or "(c) " in text or "(C) " in text:
        yield from _COPYRIGHT.finditer(text)


def _cited_names(tokens: Tokens) -> Flags:
    """Those in "Smith et al.", "Smith (1999)" and "(Smith and Jones, 1999)", for instance."""
    years = np.zeros(len(tokens), bool)
    dated = (tokens.ends - tokens.starts >= 4) & (tokens.shapes >= Shape.NUMBER)
    dated &= after(tokens.gaps, Gap.CLOSE) >= Gap.CLOSE
    for token in np.flatnonzero(dated).tolist():
        years[token] = bool(_YEAR.match(tokens.text, tokens.starts[token]))
    named = tokens.shapes == Shape.CAPITALISED
    et_al = tokens.among({"et"}) & after(tokens.among({"al"}))
    cited = named & after(years | et_al)
    return cited | named & (
        after(cited & (tokens.gaps < Gap.SENTENCE)) | after(tokens.among({"and"}) & after(cited))
    )
