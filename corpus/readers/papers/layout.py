"""What is not running text on a page, and the order in which the rest is read."""

import re
from collections import defaultdict
from itertools import pairwise

from corpus.readers.papers.lines import Line, Page

MARGIN = 0.1
PAGE_NUMBER = re.compile(r"(?i)[-–\s]*(?:page\s*)?\d{1,5}(?:\s*(?:/|of)\s*\d+)?[-–\s]*")
PAGE_TURN = re.compile(r"(?i)\(continued(?: on next page| from previous page)?\)")
SAME_HEIGHT = 4


def furniture(pages: list[Page]) -> set[Line]:
    """Page and line numbers, and heads and feet that recur at one height but for their numbers."""
    marginal = [line for page in pages for line in _in_margins(page)]
    seen: dict[tuple[str, int], set[int]] = defaultdict(set)
    for line in marginal:
        for shift in range(-SAME_HEIGHT, SAME_HEIGHT + 1):
            seen[_wording(line), round(line.baseline) + shift].add(line.page)
    least = 2 if len(pages) < 8 else 3
    recurring = {x for x in marginal if len(seen[_wording(x), round(x.baseline)]) >= least}
    numbers = {line for line in marginal if PAGE_NUMBER.fullmatch(line.text)}
    turns = {line for page in pages for line in page.lines if PAGE_TURN.fullmatch(line.text)}
    return recurring.union(numbers, turns, *map(_line_numbers, pages))


def _line_numbers(page: Page) -> list[Line]:
    """A manuscript's, which count upwards in a side margin, or a page number that is set there."""
    words = [line for line in page.lines if not line.text.isdecimal()]
    left = min((line.left for line in words), default=0)
    right = max((line.right for line in words), default=page.width)
    outside = [x for x in page.lines if x.text.isdecimal() and (x.right < left or x.left > right)]
    edge = MARGIN * page.width
    at_edge = [x for x in outside if x.right < edge or x.left > page.width - edge]
    return outside if len(outside) > 4 else at_edge


def _in_margins(page: Page) -> list[Line]:
    """The lines near the top or the bottom, of the sheet or of what is printed on it."""
    heights = [line.baseline for line in page.lines]
    top = max(MARGIN * page.height, min(heights, default=0) + SAME_HEIGHT)
    bottom = min((1 - MARGIN) * page.height, max(heights, default=0) - SAME_HEIGHT)
    return [line for line in page.lines if not top < line.baseline < bottom]


def _wording(line: Line) -> str:
    return re.sub(r"[\d\s]+", "", line.text)


def reading_order(page: Page) -> list[Line]:
    """Typesetters store text as it is read. Some programs store two columns row by row."""
    middle = page.width / 2
    sides = [
        line.left > middle
        for line in page.lines
        if line.right - line.left > page.width / 4 and not line.left < middle < line.right
    ]
    if sum(before != after for before, after in pairwise(sides)) <= max(2, len(sides) / 4):
        return page.lines
    ordered: list[Line] = []
    right: list[Line] = []
    for line in sorted(page.lines, key=lambda line: (round(line.baseline), line.left)):
        if line.left > middle:
            right.append(line)
            continue
        if line.right > middle:
            ordered, right = ordered + right, []
        ordered.append(line)
    return ordered + right
