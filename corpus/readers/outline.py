"""Find the title, the abstract and the body in a document's running text."""

import re

ABSTRACT = re.compile(
    r"^[^\S\n]*(?:A ?(?i:b ?s ?t ?r ?a ?c ?t)|R(?i:ésumé)|Zusammenfassung|Resumen)"
    r"[^\S\n]*(?:[:.—–-]+\s*|\n)",
    re.MULTILINE,
)
FIRST_SECTION = re.compile(
    r"^[^\S\n]*(?:(?:(?:1|I)\.?\s+)?(?:Introduction|INTRODUCTION)[.:]?"
    r"|(?:1|I)\.?[^\S\n]+[A-Z][^\n.,]{2,60})[^\S\n]*$",
    re.MULTILINE,
)
FRONT_MATTER = 6000
LONGEST_ABSTRACT = 6000
LONGEST_TITLE = 200


def split_text(text: str) -> dict[str, str]:
    title, rest = split_title(text.strip())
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


def _ends_mid_phrase(line: str) -> bool:
    return bool(re.search(r"(?:-|\b(?:a|an|the|of|in|on|to|by|for|and|with|from|is|are))$", line))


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
