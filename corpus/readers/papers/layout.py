"""What is not running text on a page, and the order in which the rest is read."""

import re
from collections import defaultdict
from itertools import pairwise

from corpus.readers.papers.lines import Line, Page

MARGIN = 0.14
PAGE_NUMBER = re.compile(r"(?i)[-–\s]*(?:page\s*)?\d{1,5}(?:\s*(?:/|of)\s*\d+)?[-–\s]*")
SAME_HEIGHT = 4


def furniture(pages: list[Page]) -> set[Line]:
    """Page numbers, and heads and feet that recur at one height but for their numbers."""
    found = set()
    alike: dict[str, list[Line]] = defaultdict(list)
    for page in pages:
        heights = [line.baseline for line in page.lines]
        outermost = (min(heights, default=0), max(heights, default=0))
        for line in page.lines:
            at_edge = min(abs(line.baseline - height) for height in outermost) < SAME_HEIGHT
            if at_edge and PAGE_NUMBER.fullmatch(line.text):
                found.add(line)
            elif at_edge or not MARGIN < line.baseline / page.height < 1 - MARGIN:
                alike[re.sub(r"[\d\s]+", "", line.text)].append(line)
    least = 2 if len(pages) < 8 else 3
    for lines in alike.values():
        by_height = defaultdict(set)
        for line in lines:
            by_height[round(line.baseline)].add(line.page)
        for line in lines:
            near = range(round(line.baseline) - SAME_HEIGHT, round(line.baseline) + SAME_HEIGHT + 1)
            if len(set().union(*(by_height[height] for height in near))) >= least:
                found.add(line)
    return found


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
