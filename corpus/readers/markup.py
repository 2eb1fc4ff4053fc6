"""The HTML, JATS and MathML that publishers and course systems leave in their exports.

Only tags of known names are markup, so "p < 0.05", "x<y and z>1" and "List<String>" stay.
"""

import html
import re
from html.entities import html5

from corpus.readers.values import raised, storable

INLINE = (
    "a abbr b big bold cite code del em emphasis font i inf ins it ital italic mark monospace "
    "overline ovl roman s sc scp small smallcaps smcap span strike strong sub subscript sup "
    "superscript super tt u underline uri email xref ext-link named-content styled-content "
    "sans-serif inline-formula inline-graphic alternatives formula tex tex-math inlineequation "
    "equationsource math semantics annotation mrow mi mn mo ms mtext mspace mstyle msub msup "
    "msubsup mfrac msqrt mover munder munderover mfenced mmultiscripts mprescripts"
)
BLOCK = (
    "p br div ul ol li dl dt dd h1 h2 h3 h4 h5 h6 hr blockquote pre section center table thead "
    "tbody tr td th caption html body head abstract abstracttext abstractsection heading para "
    "simplepara simple-para sec title section-title label list list-item def-list def-item term "
    "def disp-quote disp-formula boxed-text fig table-wrap break"
)
BLOCKS, KNOWN = frozenset(BLOCK.split()), frozenset(f"{INLINE} {BLOCK}".split())
SCHEMES = frozenset(
    ["jats", "mml", "m", "ce", "sb", "xhtml", "o", "st1", *map("ns{}".format, range(9))]
)
"""Any tag in one of these name spaces is markup."""
VALUE = r"""(?:''[^<>]*?''|"[^"<>]*"|'[^'<>]*'|[^\s"'<>]++)"""
TAG = re.compile(
    r"<(?P<closes>/?)(?:(?P<scheme>[A-Za-z]\w*+):)?(?P<name>[A-Za-z][\w-]*+)"
    rf"(?P<attributes>(?>\s++[\w:.-]++\s*+=\s*+{VALUE})*+)\s*+/?>"
)
ASIDE = re.compile(
    r"<!--(?:(?!<!--).)*?-->|<\?(?:xml|Pub)\b[^<>]*>|<style\b[^<>]*>[^<]*</style>"
    r"|<((?:\w+:)?annotation)\b[^<>]*>[^<]*</\1>",
    re.DOTALL,
)
TEX = r"<(?P<{0}>(?:\w+:)?tex-math)\b[^<>]*>(?:(?!</?(?P={0})).)*+</(?P={0})>"
SECOND_FORM = re.compile(
    rf"{TEX.format('a')}(?=\s*<(?:\w+:)?math\b)|(?<=math>)\s*{TEX.format('b')}", re.DOTALL
)
"""A formula may come twice, in TeX and in MathML."""
BARE_TEX = re.compile(r"(<(?:\w+:)?tex(?:-math)?\b[^<>]*>)\s*([^$<\s][^$<]*)(?=</)")
TOKEN = r"<(?:\w+:)?m[nio]\b[^<>]*>([^<]*)</(?:\w+:)?m[nio]>"
ROW = rf"(?:{TOKEN}|<(?:\w+:)?mrow>((?:<(?:\w+:)?m[nio]\b[^<>]*>[^<]*</[\w:]+>)+)</(?:\w+:)?mrow>)"
TWO_STOREYS = re.compile(rf"<(?:\w+:)?(msup|mfrac)\b[^<>]*>{ROW}{ROW}")
FENCED = re.compile(rf"<(?:\w+:)?mfenced>((?:{TOKEN})+)</[\w:]+>")
MATH_GAP = re.compile(
    r"(</?(?:\w+:)?m(?:[ino]|row|su\w+|frac|fenced|sqrt|text|style)\b[^<>]*>)\s+(?=<)"
)
POWER = re.compile(r"(?<=\d)<(?:\w+:)?sup(?:er|erscript)?>([-−–+]?\d+)(?=</)", re.IGNORECASE)
MENTION_BEFORE = re.compile(r"(?:[^\W\d_],? |>,? |[(\"“'`])\Z")
MENTION_AFTER = re.compile(r" [a-zà-ÿ]|[,.;:)\"”'`-]|\Z")
PAIR_MENTIONED = re.compile(r"\s?(?:,|and|or|/|…|\.\.\.)\s?</")
ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,31});")
GREEK_NAMES = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh".split()  # noqa: SIM905
ENTITIES = (
    {f"{name}gr;": chr(ord("α") + place) for place, name in enumerate(GREEK_NAMES)}
    | {
        f"{name.upper()}gr;": chr(ord("α") + place).upper()
        for place, name in enumerate(GREEK_NAMES)
    }
    | html5
    | {"nbsp;": " "}
)
"""HTML's, and the older Greek ones of ISO 8879."""
BREAK = "\x1e"


def without_markup(text: str) -> str:
    """Entities go first, since exports often escape their tags, or escape twice."""
    if "&" in text:
        text = ENTITY.sub(_character, text)
    if "<![CDATA[" in text:
        text = text.replace("<![CDATA[", "").replace("]]>", "")
    if "<" not in text or not any(map(_is_known, TAG.finditer(text))):
        return text
    marked = _with_formulas_in_line(ASIDE.sub("", SECOND_FORM.sub("", text)))
    closed = {tag["name"].lower() for tag in TAG.finditer(marked) if tag["closes"]}
    plain = TAG.sub(lambda tag: _in_place_of(tag, closed), marked)
    paragraphs = (re.sub(r"[ \t]{2,}", " ", part.strip()) for part in plain.split(BREAK))
    return text if plain == text else "\n\n".join(filter(None, paragraphs))


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    if name.startswith("#"):
        return storable(html.unescape(f"&{name};")).replace("\xa0", " ")
    # "&amp;D;" is an escaped "&" and then "D;".
    return ENTITIES.get(f"{name};") or entity[0].replace("amp;", "")


def _is_known(tag: re.Match[str]) -> bool:
    return tag["scheme"] in SCHEMES if tag["scheme"] else tag["name"].lower() in KNOWN


def _with_formulas_in_line(text: str) -> str:
    """Without their tags, 10³ would be 103 and ½ would be 12."""

    def in_line(found: re.Match[str]) -> str:
        first, second = (TAG.sub("", found[n] or found[n + 1] or "") for n in (2, 4))
        if found[1] == "mfrac":
            return f"{first}/{second}"
        return first + (raised(second) if first[-1:].isdigit() else second)

    text = TWO_STOREYS.sub(in_line, MATH_GAP.sub(r"\1", BARE_TEX.sub(r"\1$$\2$$", text)))
    text = FENCED.sub(lambda found: f"({', '.join(re.findall(TOKEN, found[1]))})", text)
    text = re.sub(r"<(?:\w+:)?msqrt>", "√", text)
    return POWER.sub(lambda power: raised(power[1]), text)


def _in_place_of(tag: re.Match[str], closed: set[str]) -> str:
    if not _is_known(tag) or _is_mentioned(tag, closed):
        return tag[0]
    return BREAK if tag["name"].lower() in BLOCKS else ""


def _is_mentioned(tag: re.Match[str], closed: set[str]) -> bool:
    """Whether it is a word of a sentence about tags, as in "the <p> and </p> tags"."""
    text, name, start, end = tag.string, tag["name"], tag.start(), tag.end()
    if tag["scheme"] or tag["attributes"]:
        return False
    if tag["closes"]:
        opened = text.rfind(f"<{name}>", max(0, start - len(name) - 8), start)
        opening = TAG.match(text, opened) if opened >= 0 else None
        return opening is not None and _is_mentioned(opening, closed)
    if not MENTION_BEFORE.search(text, max(0, start - 3), start):
        return False
    if name.lower() in closed:
        return bool(PAIR_MENTIONED.match(text, end)) and text[end] == " "
    if name.lower() == "br":
        return text.startswith((" tag", " element"), end)
    return bool(MENTION_AFTER.match(text, end))
