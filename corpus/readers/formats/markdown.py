"""Markdown, with the YAML front matter that Pandoc, Quarto and Jekyll put above it."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from common.errors import InputError
from corpus.readers import limits
from corpus.readers.columns import Row
from corpus.readers.formats import Rows, web_page
from corpus.readers.isolation import isolated
from corpus.readers.outline import split_blocks
from corpus.readers.source import Source

FRONT_MATTER = re.compile(r"\s*---[^\S\n]*\n(\w[^\n]*:.*?)\n(?:---|\.\.\.)[^\S\n]*$", re.S | re.M)
LONGEST_FRONT_MATTER = 500_000
DEEPEST = 100


def read(source: Source) -> Rows:
    text = source.text(most=2 * limits.DOCUMENT_CHARACTERS)
    return (Row(0, cells, typed=True) for cells in isolated(parse, text.encode()))


def parse(content: bytes) -> Iterator[dict[str, Any]]:
    from markdown_it import MarkdownIt

    text = content.decode()
    front = FRONT_MATTER.match(text)
    declared = _declared(front[1]) if front else {}
    markdown = MarkdownIt(options_update={"maxNesting": DEEPEST}).enable(["table", "strikethrough"])
    prose = text[front.end() if front else 0 :]
    tokens = markdown.parse(prose)
    if any(token.level >= DEEPEST - 1 for token in tokens):  # The parser drops what lies deeper.
        raise InputError("its lists or quotations are nested too deeply")
    html = markdown.renderer.render(tokens, markdown.options, {})
    cells = split_blocks(
        web_page.blocks_of(web_page.page_of(html.encode())), str(declared.get("title", ""))
    )
    yield declared | {name: value for name, value in cells.items() if value}


def _declared(front_matter: str) -> dict[str, Any]:
    import yaml

    try:
        # The base loader builds only text, lists and mappings: "no" stays a word.
        fields = yaml.load(front_matter, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise InputError(f"its front matter is not YAML: {' '.join(str(error).split())}") from None
    # Aliases can make a few lines stand for gigabytes.
    lengths = accumulate(map(len, json.JSONEncoder().iterencode(fields)))
    if any(length > LONGEST_FRONT_MATTER for length in lengths):
        raise InputError(f"its front matter has over {LONGEST_FRONT_MATTER:,} characters")
    return fields if isinstance(fields, dict) else {}
