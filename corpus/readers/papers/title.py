"""A paper's title: the largest text near the top that is not the journal's own."""

import re
from collections.abc import Container

from corpus.readers.papers.byline import is_byline
from corpus.readers.papers.imprint import is_notice
from corpus.readers.papers.lines import MARK, Line, PdfPage, line_under
from corpus.readers.papers.paragraphs import SAME_SIZE, Paragraph
from corpus.readers.values import column_key

BANNER = re.compile(
    r"(?:(?:original|research|review|regular|short|brief|full|length|technical|case|clinical|rapid"
    r"|invited|general|special|issue|systematic|focused|mini|scientific|empirical|feature|data|open|access)*"
    r"(?:articles?|papers?|reports?|communications?|letters?|research|reviews?|study|notes?|access"
    r"|investigation|contribution|editorial|commentary|perspective|open))+"
    r"|art[ií][cg]u?l?o(?:s|original|deinvestigación|derevisión|derevisão|científico)?"
    r"|(?:graphical)?abstract|highlights|\d*introduction|articleinpress|sciencedirect|preprint|draft"
    r"|(?:author|accepted)+manuscript|journalpreproofs?|checkforupdates|[nh]\w\wpublicaccess"
    r"|(?:the|international)*journalof.*|proceedingsof.*|arxiv\d.*|ieeetransactions.*"
)
BY_A_JOURNALS_NAME = re.compile(r"(?i)journal ?home ?page|contents lists available|\bISSN\b")
APPENDAGE = re.compile(r"^(?i:(?:full )?title): | ?\[v(?:ersion )?\d+;.*|[ *∗⁎†‡☆★⋆✩]{1,9}$")
"""A manuscript's label, F1000's review status, and footnote marks that are not raised."""
UPPER_PART = 0.65
LONGEST = 400
SHORTEST_DECLARED = 20


def find_title(
    page: PdfPage,
    recurring: set[Line],
    declared: list[str],
    body_size: float,
    vocabulary: Container[str],
) -> Paragraph | None:
    lines = [x for x in page.lines if x.baseline < UPPER_PART * page.height and x not in recurring]
    keys = {key for key in map(column_key, declared) if key}
    blocks = [_cut(block, keys, vocabulary) for block in _blocks(lines, body_size, vocabulary)]

    def is_declared(block: Paragraph) -> bool:
        key = column_key(block.text)
        return len(key) >= SHORTEST_DECLARED and any(
            other.startswith(key) or (len(other) > len(key) / 2 and key.startswith(other))
            for other in keys
        )

    def merit(block: Paragraph) -> tuple[float, float]:
        weight = 1.6 if is_declared(block) else 1
        weight *= 0.4 if _names_the_journal(block, page) else 1
        weight *= 0.6 if " " not in block.text and len(block.text.encode()) < 20 else 1
        below = [line for line in _just_below(block, lines) if is_byline(line, vocabulary)]
        if _has_names(block.first, vocabulary):
            weight *= 0.5
        elif any(MARK in line.text for line in below):
            weight *= 2
        elif below:
            weight *= 1.25
        return block.size * weight, -block.first.baseline

    candidates = [
        block
        for block in blocks
        if _could_be_title(block) and (_stands_out(block, body_size) or is_declared(block))
    ]
    best = max(candidates, key=merit, default=None)
    # A subtitle or a translation is nearer to the names than the title over it.
    while best and (above := next((b for b in candidates if _leads(b, best, page)), None)):
        best = above
    return best


def _leads(block: Paragraph, other: Paragraph, page: PdfPage) -> bool:
    if block.size < other.size - SAME_SIZE or line_under(block.last, page.lines) != other.first:
        return False
    translated = len(block.text.split()) > 3 and len(block.text) > 0.6 * len(other.text)
    farthest = 4 if translated else 1.9 if " " in block.text else 0
    return block.last.step_to(other.first) < farthest and not _names_the_journal(block, page)


def _blocks(lines: list[Line], body_size: float, vocabulary: Container[str]) -> list[Paragraph]:
    blocks: list[Paragraph] = []
    for line in sorted(lines, key=lambda line: round(line.baseline / 4)):
        block = next((b for b in reversed(blocks) if _goes_on(b, line)), None)
        if block and not (line.size < body_size + 3 and _has_names(line, vocabulary)):
            block.lines.append(line)
        elif not BANNER.fullmatch(column_key(line.text.rpartition("|")[2])):
            blocks.append(Paragraph([line]))
    return blocks


def _has_names(line: Line, vocabulary: Container[str]) -> bool:
    """Surely, for it has footnote marks, several commas or an initial."""
    return is_byline(line, vocabulary) and bool(re.search(rf"{MARK}.|,.*,|\b[A-Z]\. ", line.text))


def _goes_on(block: Paragraph, line: Line) -> bool:
    last = block.last
    step = last.step_to(line)
    same_size = min(abs(last.size - line.size), abs(block.size - line.size)) <= SAME_SIZE
    if not (same_size and (last.bold == line.bold or last.fonts & line.fonts)):
        return False
    if abs(step) < 0.5:
        return 0 < line.left - last.right < 3 * line.size
    usual = block.first.step_to(block.lines[1]) if len(block.lines) > 1 else 0
    widest = 1.25 * usual if usual > 0.5 else 2.4 if line.text[0].islower() else 2.1
    return 0 < step < widest and line.left < block.right and block.left < line.right


def _cut(block: Paragraph, keys: set[str], vocabulary: Container[str]) -> Paragraph:
    """The lines that spell the declared title, if names or a translation follow them."""
    for end in range(1, len(block.lines)):
        start, rest = Paragraph(block.lines[:end]), Paragraph(block.lines[end:])
        if column_key(start.text) in keys and not start.text.endswith(":"):
            longer = len(rest.text) > 0.7 * len(start.text) and rest.text[0].isupper()
            if longer or is_byline(rest.first, vocabulary):
                return start
    return block


def _could_be_title(block: Paragraph) -> bool:
    text = block.text
    return len(text) <= LONGEST and sum(map(str.isalpha, text)) > 3 and "://" not in text[:12]


def _stands_out(block: Paragraph, body_size: float) -> bool:
    larger = block.size > body_size + SAME_SIZE
    return larger or ((block.first.bold or block.text.isupper()) and not is_notice(block.text))


def _names_the_journal(block: Paragraph, page: PdfPage) -> bool:
    """A journal's name comes again with its volume, or stands by its home page."""
    key = column_key(block.text)
    cited = re.compile(rf"{re.escape(key)}(?:vol|volume|v)?\d")
    others = [line for line in page.lines if line not in block.lines]
    under = line_under(block.last, others)
    by_home_page = under and block.last.step_to(under) < 4 and BY_A_JOURNALS_NAME.search(under.text)
    return bool(by_home_page) or (
        len(key) < 80 and any(cited.match(column_key(x.text)) for x in others)
    )


def _just_below(block: Paragraph, lines: list[Line]) -> list[Line]:
    below = [
        x
        for x in lines
        if block.last.step_to(x) > 0.5 and x.left < block.right and block.left < x.right
    ]
    return [
        x for x in sorted(below, key=lambda x: x.baseline)[:2] if x.size < block.size + SAME_SIZE
    ]


def find_subtitle(title: Paragraph, front: list[Line], byline: list[Paragraph]) -> list[Line]:
    """What stands close under a title in type between its own and the names'."""
    lines = [title.last]
    while (line := line_under(lines[-1], front)) and lines[-1].step_to(line) < 2:
        named = any(line in block.lines for block in byline)
        if named or (lines[1:] and abs(line.size - lines[1].size) > SAME_SIZE):
            break
        lines.append(line)
    if not lines[1:] or not byline or BANNER.fullmatch(column_key(lines[1].text)):
        return []
    first = byline[0].first
    expected = title.text.endswith(":") or lines[1].size > first.size + SAME_SIZE
    return lines[1:] if expected and lines[-1].baseline < first.baseline else []


def spell_title(printed: str, subtitle: str, declared: list[str]) -> str:
    """The file's own spelling is better where the page has capitals, or has lost its spaces."""
    if not printed:
        return ""
    printed, subtitle = APPENDAGE.sub("", printed), APPENDAGE.sub("", subtitle)
    if subtitle:
        colon = "" if printed[-1:] in ":?!.—–" or subtitle[0].islower() else ":"
        printed = f"{printed}{colon} {subtitle}"
    for title in declared:
        better = printed.isupper() or title.count(" ") > printed.count(" ")
        if better and column_key(title) == column_key(printed):
            return title
    return printed
