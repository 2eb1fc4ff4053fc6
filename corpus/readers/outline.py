"""The title, the abstract and the body in a document's running text, and the citations that are
none of them.
"""

import re
from typing import Any, NamedTuple

NAME = r"(?:(?:van|von|de|der|den|del|da|di|la|le) )*[A-ZÀ-ÞĀ-žА-Я][\w’'-]+"
MARK = r"\[[\w+ ]{1,12}\] ?|\(?\d{1,3}[.)]? ?"
YEAR = r"(?:1[5-9]\d\d|20\d\d)[a-z]?"
LINK = r"(?:https?://|www\.|doi: ?|\b10\.\d{4,9}/)\S+"
AUTHOR = re.compile(
    rf"(?:{MARK})?(?:[-–—_]{{3,}}"  # The same author as above.
    rf"|{NAME}(?: {NAME})?,? (?:[A-ZÀ-ÞА-Я](?:[.,]|-[A-Z])|[A-Z]{{2,3}}[,.: ]|[A-Z] \(?\d)"
    rf"|(?:[A-Z]\.[ -]?){{1,4}}{NAME}"
    rf"|{NAME},? (?:[A-Z]\.? |{NAME} )?{NAME}(?:[,.]| and | & )"
    rf"|{NAME}(?: (?:{NAME}|of|for|and|on)){{0,8}}[.,]? \(?{YEAR}[).:,])"
)
INITIALS = re.compile(rf"(?:{MARK})?(?:{NAME},? [A-Z]{{1,3}}\b|(?:[A-Z]\.[ -]?){{1,4}}{NAME})")
SIGNS = (
    re.compile(r"\A(?:\[[\w+ ]{1,12}\]|\d{1,3}\.) ?\S"),
    re.compile(
        rf"\((?:{YEAR}|n\.\s?d\.|in press|forthcoming)(?:,|\)(?! [a-z]))"
        rf"|[.,;] {YEAR}(?:[.,;:)]|$| [A-Z]\w\w\b)"
    ),
    re.compile(rf"{LINK}|\bISBN\b|\barXiv\b"),
    re.compile(
        r"\b(?:pp?|[Vv]ol|[Nn]o|S)\. ?\d|\d ?\(\d{1,3}(?:[-–]\d+)?\)|[:,] ?e?\d+ ?[-–] ?\d+"
    ),
    re.compile(
        r"\bet al\b|\b[Ee]ds?\.|\b(?:[Ee]dition|edn|Press|Publish\w+|Verlag|Journal|Proc\w*\.|"
        r"Proceedings|Retrieved|Accessed|[Tt]hesis)\b|\. [A-Z][\w ,]{2,25}: [A-Z]"
    ),
)
"""A number, a date, an address, a place within a publication, and a publisher."""
PROSE = re.compile(r"\b(?:is|are|was|were|be|we|you|your|it|they|that|which|will|must|this)\b")
MOST_PROSE_WORDS = 2
"""A cited title may have a few, and prose about citations has more."""
LONGEST_CITATION = 700
LONGEST_CITED_TITLE = 50
"""Words."""


def is_citation(text: str, plainly: bool = False) -> bool:
    """Whether a paragraph is an entry of a reference list, or several run together.

    `plainly` is for one that follows other text, where "Kyoto Protocol, 1997" may be a topic.
    """
    entries = max(1, len(re.findall(rf"\b{YEAR}\b", text)))
    if len(text) > LONGEST_CITATION * entries:
        return False
    if re.fullmatch(rf"(?:{MARK})?{LINK}", text):
        return True
    words = text.split()
    if len(words) > LONGEST_CITED_TITLE and sum(map(str.islower, words)) > 0.75 * len(words):
        return False  # Prose in any language that names "Lee et al. 2019" has few capitals.
    signs = bool(AUTHOR.match(text)) + sum(bool(sign.search(text)) for sign in SIGNS)
    if len(PROSE.findall(text)) > MOST_PROSE_WORDS * entries:
        return signs >= 4
    return signs >= (3 if plainly and not INITIALS.match(text) else 2)


ABSTRACT = re.compile(
    r"^[^\S\n]*(?:A ?(?i:b ?s ?t ?r ?a ?c ?t)|a b s t r a c t|R(?i:ésumé|esumen|esumo|iassunto)"
    r"|Z(?i:usammenfassung)|S(?i:amenvatting|treszczenie)|Ö(?i:zet)|A(?i:bstrak)|А(?i:ннотация)|摘要)"
    r"[^\S\n]*(?:[:：.—–-]+\s*|\n)",
    re.MULTILINE,
)
FIRST_SECTION = re.compile(
    r"^[^\S\n]*(?:(?:(?:1|I)\.?\s+(?:\|\s+)?)?"
    r"(?:I(?i:ntroduction|ntrodução|ntroducción|ntroduzione)|E(?i:inleitung))[.:]?"
    r"|(?:1|I)\.?[^\S\n]+[A-Z][^\n.,]{2,60})[^\S\n]*$",
    re.MULTILINE,
)
REFERENCES = re.compile(
    r"(?:[\dIVX]+\.?\s*)?(?:r ?eferences?(?: and notes| cited| list)?|bibliograph(?:y|ie)"
    r"|notes and references|literature cited|works cited|références(?: bibliographiques)?"
    r"|literatur(?:verzeichnis)?|refer[eê]ncias(?: bibliográficas)?|bibliograf[ií]a"
    r"|literatura citada|kaynaklar|daftar pustaka|список литературы|参考文献)[.:]?",
    re.IGNORECASE,
)
LONGEST_GAP = 2
"""Paragraphs between citations, such as "Primary sources", that do not end a reference list."""
BLOCKS_ABOVE_TITLE = 10
FRONT_MATTER = 6000
LONGEST_ABSTRACT = 6000
LONGEST_TITLE = 200


class Block(NamedTuple):
    text: str
    level: int = 0
    """1 for the highest heading, and 0 for a paragraph."""


def split_text(text: str) -> dict[str, str]:
    text = text.strip()
    title, rest = split_title(text)
    if not title and (heading := ABSTRACT.search(text, 0, FRONT_MATTER)) and heading.start():
        title, rest = _split_wrapped_title(text)
    return {"title": title, **split_abstract(rest)}


def split_title(text: str) -> tuple[str, str]:
    """A short first line is the title, unless it is a sentence or runs on into the next."""
    first, _, rest = text.partition("\n")
    first = first.strip()
    labelled = re.match(r"(?i)title\s*:\s*", first)
    if labelled:
        return first[labelled.end() :], rest
    if not rest.strip() or len(first) > LONGEST_TITLE or ABSTRACT.match(f"{first}\n"):
        return "", text
    stands_apart = not rest.partition("\n")[0].strip()
    is_prose = first.endswith((".", ",", ";", ":")) or re.search(r"[a-z]{2}\. [A-Z]", first)
    runs_on = not stands_apart and (rest.lstrip()[0].islower() or _ends_mid_phrase(first))
    return ("", text) if is_prose or runs_on else (first, rest)


def _split_wrapped_title(text: str) -> tuple[str, str]:
    """A text with an "Abstract" heading is a paper, and starts with its title."""
    title, _, rest = text.partition("\n")
    while len(title) <= LONGEST_TITLE and (rest[:1].islower() or _ends_mid_phrase(title.strip())):
        line, _, rest = rest.partition("\n")
        if not line.strip():
            break
        title += f" {line}"
    return (title, rest) if len(title) <= LONGEST_TITLE else ("", text)


def _ends_mid_phrase(line: str) -> bool:
    return bool(
        re.search(r"(?:[-:]|\b(?:a|an|the|of|in|on|to|by|for|and|with|from|is|are))$", line)
    )


def split_abstract(text: str) -> dict[str, str]:
    """The abstract is what stands under that heading. All other text stays in the body."""
    heading = ABSTRACT.search(text, 0, FRONT_MATTER)
    if not heading:
        return {"body": text}
    rest = text[heading.end() :].lstrip()
    end = FIRST_SECTION.search(rest, 1, LONGEST_ABSTRACT) or re.search(r"\n\s*\n|\Z", rest)
    if not end or end.start() > LONGEST_ABSTRACT:
        return {"body": text}
    before, after = text[: heading.start()].strip(), rest[end.start() :].strip()
    return {"abstract": rest[: end.start()], "body": f"{before}\n\n{after}"}


def split_blocks(blocks: list[Block], title: str = "") -> dict[str, Any]:
    """For formats that mark their headings. The reference list is left out."""
    place = _title_place(blocks, title)
    if place is not None:
        title, blocks = blocks[place].text, blocks[:place] + blocks[place + 1 :]
    parts: dict[str, list[str]] = {"abstract": [], "body": []}
    part = "body"
    cited = _reference_lists(blocks)
    for place, block in enumerate(blocks):
        if place in cited:
            part = "body"
        elif block.level and ABSTRACT.fullmatch(f"{block.text}\n") and not parts["abstract"]:
            part = "abstract"
        else:
            part = "body" if block.level else part
            parts[part].append(block.text)
    abstract, body = "\n\n".join(parts["abstract"]), "\n\n".join(parts["body"])
    if 0 < len(abstract) <= LONGEST_ABSTRACT:
        return {"title": title, "abstract": abstract, "body": body}
    return {"title": title, **split_abstract(f"{abstract}\n\n{body}")}


def _reference_lists(blocks: list[Block]) -> set[int]:
    """The places of the citations that follow a label such as "References", and of that label."""
    places: set[int] = set()
    label = last = None
    for place, block in enumerate(blocks):
        if REFERENCES.fullmatch(block.text):
            label = last = place
        elif label is None or last is None or place - last > LONGEST_GAP + 1:
            continue
        elif 0 < block.level <= (blocks[label].level or block.level):
            label = None
        elif is_citation(block.text, plainly=place - last > 1):
            places |= {label, last := place}
    return places


def _title_place(blocks: list[Block], declared: str) -> int | None:
    early = blocks[:BLOCKS_ABOVE_TITLE]
    if declared:
        return next((i for i, block in enumerate(early) if block.text == declared), None)
    levels = [block.level for block in early]
    if 1 in levels:
        return levels.index(1)
    if len(early) > 1 and not FIRST_SECTION.match(early[0].text):
        return 0 if split_title(f"{early[0].text}\n\n{early[1].text}")[0] else None
    return None
