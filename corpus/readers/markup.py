"""The few tags that reference databases leave in titles and abstracts."""

import html
import re

INLINE_TAG = re.compile(
    r"</?(?:jats:)?(?:i|b|em|strong|italic|bold|su[bp]|inf|sc|scp|span)\b[^<>]*>"
)
BLOCK_TAG = re.compile(r"</?(?:jats:\w+|p|br|div|[ou]l|li|h[1-6])\b[^<>]*>")
ENTITY = re.compile(r"&(?:\w+|#\d+|#x[\da-fA-F]+);")
RICH_TEXT = re.compile(r"<(?:p|div|[ou]l|h[1-6])\b[^<>]*>.*</\w+>", re.DOTALL)


def strip_inline_tags(text: str) -> str:
    """Only known tags go, so that "x < y and z > 1" stays as it is."""
    text = BLOCK_TAG.sub("\n", INLINE_TAG.sub("", text))
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def plain_cell(cell: str) -> str:
    """Course systems export descriptions as HTML. A cell that merely mentions a tag keeps it."""
    if cell.startswith("<") and RICH_TEXT.fullmatch(cell):
        return re.sub(r"\n\s*", "\n\n", strip_inline_tags(cell)).replace("\xa0", " ")
    return cell
