"""The authors' names by a paper's title."""

import re
from collections.abc import Container
from dataclasses import replace
from itertools import pairwise

from corpus.names import PARTICLES
from corpus.readers.authors import as_authors
from corpus.readers.papers.imprint import is_notice
from corpus.readers.papers.lines import GAP, MARK, Line, line_under
from corpus.readers.papers.paragraphs import SAME_SIZE, Paragraph
from corpus.readers.values import column_key

NO_NAME = re.compile(
    r"\S+@\S+|https?://\S+|(?:ORCID:? ?)?\[?\d{4}[-−]\d{4}[-−]\d{4}[-−]\d{3}[\dX]\]?|\([^()]*\)"
    rf"|\bi[Dd]\b|(?<=[a-z])ID(?![A-Za-z])|(?<={MARK}) ?ID\b|\bID(?= ?[{MARK}\d])"
    r"|\d|[^\w\s,;.'’´`:-]|\b(?:on behalf of|for the) [^;]*"
)
"""Addresses, ORCIDs and their icons, roles in brackets, and marks of any kind."""
NO_BYLINE = re.compile(rf"^[{MARK}\d*†]|[(\s](?:19|20)\d\d[).,;]")
"""An affiliation, after the mark that refers to it, or a citation."""
PLAIN_MARKS = str.maketrans({GAP: ";", "，": ",", "‘": "’"} | dict.fromkeys("¨ˆ˜ˇ˘˚¸˝"))
"""An accent that found no letter must not cut a name in two."""
LEAD_IN = re.compile(r"(?i)^(?:by|por|par|authors?:|autor(?:es|as?)?:)\s+")
AND = re.compile(r"(?:^|\s)(?:and|AND|And|und|et(?! al)|dan|и)(?:\s|$)")
SHORT_AND = re.compile(r"(?<=\S\s)(\S+) (?:y|e|ve) (?=\S+ \S)|^(?:y|e|ve) ")
"""Between whole names only, since "Ortega y Gasset" is one."""
HONORIFIC = re.compile(r"^(?:(?:Prof|Professor|Dr|Assoc|Assist|Mrs?|Ms|Sir)\b\.?\s*)+")
DEGREE = re.compile(
    r"(?:Ph\.? ?D|D\.?Phil|M\.?Phil|Dr\.?PH|Pharm\.?D|Psy\.?D|Ed\.?D|Sc\.?D|[BMD](?:Med|A|N)?\.?Sc"
    r"|[BM]Eng|MEd|MB ?Ch\.?B|MB ?BS|MBBCh|M\.?P\.?H|M\.?D|M\.S|R\.?N|DDS|DVM|MBA|[FM]RC\w+)\.?"
)
SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV)\.?")
INITIALS = re.compile(r"(?:[^\W\d_a-z]\.[ -]?)+")
WORD_OF_A_NAME = re.compile(r"(?:[a-z]{1,2}['’-])?([^\W\d_])[\w.'’´-]*")
HAN_NAME = re.compile(r"[\u4e00-\u9fff]{2,3}")
SMALL_WORDS = {"a", "an", "as", "at", "by", "for", "in", "is", "of", "on", "or", "the", "to", "vs"}
INSTITUTION = re.compile(
    r"(?i)univers|institu|d[eé]part[ae]?ment|dept\b|school|college|laborat|\blabs?\b|cent(?:er|re)\b"
    r"|research|facul[td]|hospital|\binc\b|\bltd\b|academy|corporation|science|technolog|engineering"
    r"|\bmember\b|\bfellow\b|\bieee\b|abstract|article|editor|received|published|journal|division"
    r"|\b(?:group|society|clinic|council|foundation|ministry|museum|observatory|consortium)\b"
    r"|\b(?:united|republic|street|road|avenue|open access|peer review|key ?words?|volume)\b"
    r"|new (?:york|zealand)|south (?:africa|korea)|hong kong|saudi arabia"
)
NOT_THE_AUTHORS = re.compile(r"(?i)\W*(?:\w+ )?(?:edit(?:or|ed)|review|referee|correspond|contact)")
NEXT_LINE = 1.7
"""In sizes of type. What follows an address more closely than this is more of it."""


def names_in(text: str) -> list[str]:
    """None unless the text opens with a name and holds little else but degrees and addresses."""
    if NO_BYLINE.search(text):
        return []
    parts = [part for part in _parts(text) if not _is_rank(part)]
    names = [part for part in parts if _is_name(part)]
    if not names or names[0] != parts[0]:
        return []
    if names[0].isupper():  # ACM follows "KIM LEE," with her address.
        return list(filter(str.isupper, names))
    address = next((n for n, part in enumerate(parts) if INSTITUTION.search(part)), None)
    if address is not None:
        return (
            names if 2 * len(names) > len(parts) + 1 else [x for x in parts[:address] if x in names]
        )
    return names if len(names) > len(parts) / 2 or MARK in text else []


def _parts(text: str) -> list[str]:
    """The stretches between commas, marks and conjunctions."""
    text = LEAD_IN.sub("", text.translate(PLAIN_MARKS))
    text = AND.sub(";", NO_NAME.sub(f"{MARK} ", text))
    parts: list[str] = []
    for stretch in re.findall(rf"[^{MARK};]+{MARK}?", text):
        has_mark = stretch.endswith(MARK)
        stretch = SHORT_AND.sub(r"\1,", stretch.strip(f"{MARK} ,"))
        pieces = list(filter(None, map(_trimmed, stretch.split(","))))
        for place, piece in enumerate(pieces):
            if parts and SUFFIX.fullmatch(piece):
                parts[-1] += f" {piece}"
            elif place and _is_given_name(piece, parts[-1], has_mark and len(pieces) == 2):
                parts[-1] += f", {piece}"
            else:
                parts.append(_without_job(piece) if has_mark else piece)
    return parts


def _is_given_name(text: str, before: str, marked_as_one: bool) -> bool:
    """As in "Lee, K.J.", and not in "Kim Lee, M.A." or "Oslo, Norway"."""
    if INITIALS.fullmatch(text):
        is_family = before.isupper() or before[0].islower() or not _is_name(before)
        return is_family and not re.search("[,.]", before)
    return marked_as_one and text.istitle() and " " not in text


def _trimmed(text: str) -> str:
    """Without a title before it, or degrees and the letter of an affiliation after it."""
    words = HONORIFIC.sub("", text.strip(" :")).split()
    while words and (
        re.fullmatch("[a-z.-]", words[-1]) or (words[2:] and DEGREE.fullmatch(words[-1]))
    ):
        words.pop()
    name = " ".join(words)
    return name[:-1] if re.search(r"[a-z]{3}\.$", name) else name


def _without_job(text: str) -> str:
    """The BMJ prints "Kim Lee senior lecturer"."""
    name = re.sub(r" [a-z]{5,}\b.*", "", text)
    return name if _is_name(name) else text


def _is_rank(text: str) -> bool:
    """Degrees, or a membership. One word with two capitals is a degree, unless it is "K.Lee"."""
    if re.search(r"(?:Member|Fellow)(?: \w+)?$", text):
        return True
    if " " in text:
        return bool(DEGREE.fullmatch(text)) or all(map(DEGREE.fullmatch, text.split()))
    return sum(map(str.isupper, text)) > 1 and not re.search(r"USA|[A-Z]\.[A-Z][a-z]{2}", text)


def _is_name(text: str) -> bool:
    words = text.replace(",", "").replace(".", ". ").replace(". -", ".-").split()
    if not 2 <= len(words) <= 7:
        return bool(HAN_NAME.fullmatch(text))
    ends = _is_capitalised(words[-1]) and (_is_capitalised(words[0]) or words[0] in PARTICLES)
    between = all(_is_capitalised(word) or _is_particle(word) for word in words)
    wordy = SMALL_WORDS.intersection(word.lower() for word in words[1:-1] if len(word) > 1)
    spelt = any(len(word.strip(".")) > 1 for word in words) and words[0].lower() != "the"
    return ends and between and spelt and wordy <= {"an", "to"} and not INSTITUTION.search(text)


def _is_capitalised(word: str) -> bool:
    return bool((match := WORD_OF_A_NAME.fullmatch(word)) and match[1].isupper())


def _is_particle(word: str) -> bool:
    return word in PARTICLES or (len(word) <= 3 and word.islower() and word not in SMALL_WORDS)


def is_byline(line: Line, vocabulary: Container[str]) -> bool:
    """ "Field Trial" is spelt like a name, but the paper's `vocabulary` has both in lower case."""
    words = re.findall(r"\w{2,}", " ".join(names_in(_whole_names(line.text))).lower())
    marked = words and re.search(rf"{MARK}|\b[A-Z]\. ", line.text)
    return bool(marked) or sum(word not in vocabulary for word in words) > len(words) / 3


def _whole_names(text: str) -> str:
    """Without the first word of a name that runs on to the next line."""
    return re.sub(r"(?:,| and| &) \S+$", "", text) if text.count(" ") > 2 else text


def find_byline(
    front: list[Line], title: Paragraph, body_size: float, vocabulary: Container[str]
) -> list[Paragraph]:
    """Blocks that are set like the first line of names: under the title, or else by or over it."""
    others = {
        below
        for line in front
        if NOT_THE_AUTHORS.match(line.text)
        for below in _block_under(line, front)
    }
    lines = [line for line in front if line not in others and not is_notice(line.text)]

    def distance(line: Line) -> tuple[bool, bool, float]:
        under = line.baseline > title.last.baseline
        in_column = line.left < title.right + line.size and title.left < line.right + line.size
        away = abs(line.baseline - title.last.baseline)
        return line.size < body_size - 2, not (under and in_column), round(away)

    candidates = [line for line in lines if is_byline(line, vocabulary)]
    if not (first := min(candidates, key=distance, default=None)):
        return []
    # A subtitle may be spelt like a name, but has no footnote mark.
    marked = [
        x for x in candidates if MARK in x.text and 0 < first.step_to(x) < 6 and x.overlaps(first)
    ]
    if marked and MARK not in first.text and not _set_like(marked[0], first):
        first = marked[0]
    alike = [line for line in lines if _set_like(line, first) and first.step_to(line) > -0.5]
    return _blocks(alike)


def _block_under(label: Line, lines: list[Line]) -> list[Line]:
    block = [label]
    while (line := line_under(block[-1], lines)) and block[-1].step_to(line) < NEXT_LINE:
        block.append(line)
    return block if label.text.endswith((":", " by", " BY")) or label.text.count(" ") < 3 else []


def _set_like(line: Line, first: Line) -> bool:
    return abs(line.size - first.size) <= SAME_SIZE and bool(line.fonts & first.fonts)


def _blocks(lines: list[Line]) -> list[Paragraph]:
    blocks: list[Paragraph] = []
    for line in lines:
        last = blocks[-1].last if blocks else None
        if last and (abs(last.step_to(line)) < 0.5 or _follows(line, last, blocks[-1])):
            blocks[-1].lines.append(line)
        else:
            blocks.append(Paragraph([line]))
    return blocks


def _follows(line: Line, last: Line, block: Paragraph) -> bool:
    most = 2.6 if re.search(r"(?:[,;]| and)$", last.text) or "," in last.text else NEXT_LINE
    return 0 < last.step_to(line) < most and line.left < block.right and block.left < line.right


def printed_names(byline: list[Paragraph]) -> list[str]:
    names: list[str] = []
    for block in byline:
        in_address = False
        for line in _unwrapped(block.lines):
            found = names_in(line.text)
            certain = MARK in line.text or (found and found[0].isupper() and names[-1:] != [])
            names += found if certain or not in_address else []
            in_address |= not found and any(map(str.isalpha, line.text)) and len(line.text) > 4
    return list(dict.fromkeys(names))


def _unwrapped(lines: list[Line]) -> list[Line]:
    """A line that ends inside a name is joined to the next."""
    joined = lines[:1]
    for last, line in pairwise(lines):
        if last.step_to(line) > 0.5 and _ends_inside_name(joined[-1].text, line.text):
            space = "" if last.text.endswith("-") else " "
            joined[-1] = replace(joined[-1], text=f"{joined[-1].text}{space}{line.text}")
        else:
            joined.append(line)
    return joined


def _ends_inside_name(text: str, following: str) -> bool:
    *whole, tail = _parts(text) or [""]
    head = next(iter(_parts(following)), "")
    if not (text.endswith(tail) and tail and any(map(_is_name, whole))) or AND.match(following):
        return bool(head) and (_is_rank(head) or following.startswith(MARK + ",")) and bool(whole)
    if _is_rank(tail) or INSTITUTION.search(text) or not following.startswith(head):
        return False
    lacks_mark = text.count(MARK) >= len(whole) and following[len(head) :].lstrip(", ")[:1] == MARK
    cut = lacks_mark or not (_is_name(tail) and _is_name(head)) or tail.endswith(("-", "."))
    return cut and _is_name(f"{tail} {head}".replace("- ", "-"))


def best_names(printed: list[str], declared: list[list[str]], lines: list[Line]) -> list[str]:
    """The file's own list is used if the page bears it out, and it is longer or better spelt."""
    page, best = column_key(" ".join(line.text for line in lines)), printed
    for items in declared:
        listed = [author.name for item in items for author in as_authors(item)]
        better = len(listed) > len(best) or (
            len(listed) == len(best) and all(map(_is_as_good, listed, best))
        )
        words = [column_key(word) for name in listed for word in name.split()]
        if better and all(map(_is_name, listed)) and all(word in page for word in words):
            best = listed
    return best


def _is_as_good(declared: str, printed: str) -> bool:
    """Metadata often drops accents, shortens given names, or inverts a double surname wrongly."""
    if printed.isupper():
        return not declared.isupper()
    same_start = declared.split()[0].lower() == printed.split()[0].lower()
    return same_start and (printed.isascii() or not declared.isascii())
