"""Find the title, the abstract and the body in a document's running text."""

import re
from typing import Any, NamedTuple

from corpus.readers.citations import is_citation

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
        elif is_citation(block.text):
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
