"""The few tags that reference databases leave in titles and abstracts."""

import html
import re

INLINE_TAG = re.compile(
    r"</?(?:jats:)?(?:i|b|em|strong|italic|bold|su[bp]|inf|sc|scp|span)\b[^<>]*>"
)
BLOCK_TAG = re.compile(r"</?(?:jats:\w+|p|br)\b[^<>]*>")
ENTITY = re.compile(r"&(?:\w+|#\d+|#x[\da-fA-F]+);")


def strip_inline_tags(text: str) -> str:
    """Only known tags go, so that "x < y and z > 1" stays as it is."""
    text = BLOCK_TAG.sub("\n", INLINE_TAG.sub("", text))
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
