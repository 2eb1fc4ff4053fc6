"""A saved web page: its main text, and the citation data that publishers put in its head."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from common.errors import InputError
from corpus.readers.choices import WESTERN, Choices, encoding_named
from corpus.readers.columns import Row
from corpus.readers.formats import Rows
from corpus.readers.isolation import isolated
from corpus.readers.outline import Block, split_blocks
from corpus.readers.source import Source
from corpus.readers.survey import Survey
from corpus.readers.values import POWER, raised

NOT_TEXT = (
    "//script | //style | //noscript | //template | //svg | //nav | //footer | //button | //select"
    " | //iframe | //annotation | //*[@role='navigation'] | //*[@role='banner']"
    " | //*[@hidden][not(@role='tabpanel' or @hidden='until-found')]"
    " | //*[self::header or self::aside][not(.//h1 or ancestor::article or ancestor::main)]"
)
INLINE = re.compile(
    r"a|abbr|b|bd[io]|big|br|cite|code|data|del|dfn|em|font|i|img|ins|kbd|label|mark|math|m[ino]"
    r"|mrow|msu[bp]|q|s|samp|semantics|small|span|strike|strong|su[bp]|time|tt|u|var|wbr"
)
CHARSET = re.compile(r"(?i)<meta\b[^<>]*charset=[\"']?([\w-]+)")
META = {
    "title": ("citation_title", "dc.title"),
    "abstract": ("citation_abstract", "dcterms.abstract"),
    "authors": ("citation_author", "citation_authors", "dc.creator", "author"),
    "year": ("citation_publication_date", "citation_date", "dc.date"),
    "keyphrases": ("citation_keywords", "citation_keyword", "dc.subject", "keywords"),
    "doi": ("citation_doi", "dc.identifier"),
}


def read(source: Source) -> Rows:
    if declared := CHARSET.search(source.opening()):
        with suppress(InputError):
            encoding = encoding_named(declared[1])
            # Browsers read this label as Windows-1252, which gives a few more bytes a meaning.
            encoding = WESTERN if encoding == "iso8859-1" else encoding
            if not encoding.startswith(("utf", "ascii")):
                source = replace(source, choices=Choices(encoding=encoding), survey=Survey())
    return (Row(0, cells, typed=True) for cells in isolated(parse, source.text().encode()))


def parse(content: bytes) -> Iterator[dict[str, Any]]:
    page = page_of(content)
    declared = _meta(page)
    cells = split_blocks(blocks_of(_main(page)), declared.get("title") or "")
    cells["title"] = cells["title"] or page.findtext("head/title")
    yield declared | {name: value for name, value in cells.items() if value}


def page_of(content: bytes) -> Any:
    import lxml.html

    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    page = lxml.html.document_fromstring(content if content.strip() else b"<p>", parser)
    if fatal := parser.error_log.filter_from_fatals():  # The parser has dropped the rest.
        raise InputError(f"its HTML cannot be read past line {fatal[0].line}: {fatal[0].message}")
    for element in page.xpath(NOT_TEXT):
        element.drop_tree()
    return page


def _meta(page: Any) -> dict[str, Any]:
    values: dict[str, list[str]] = {}
    for meta in page.xpath("//meta[@name and @content]"):
        values.setdefault(meta.get("name").lower(), []).append(meta.get("content"))
    found = {field: next(filter(None, map(values.get, names)), []) for field, names in META.items()}
    return {
        field: ";".join(items) if field in ("authors", "keyphrases") else items[0]
        for field, items in found.items()
        if items
    }


def _main(page: Any) -> Any:
    for path in ("//main | //*[@role='main']", "//article", "//body"):
        if len(found := page.xpath(path)) == 1:
            return found[0]
    return page


def blocks_of(root: Any) -> list[Block]:
    from lxml.etree import iterwalk

    blocks: list[Block] = []
    pieces: list[str] = []
    level = 0
    for event, element in iterwalk(root, events=("start", "end")):
        if not INLINE.fullmatch(element.tag):
            if text := " ".join("".join(pieces).split()):
                blocks.append(Block(text, level))
            pieces.clear()
            if re.fullmatch(r"h[1-6]", element.tag):
                level = int(element.tag[1]) if event == "start" else 0
        following = element.text if event == "start" else element.tail
        if event == "start" and element.tag == "sup" and "".join(pieces[-2:])[-1:].isdigit():
            following = raised(following) if POWER.fullmatch(following or "") else following
        pieces.append((" " if element.tag == "br" else "") + (following or ""))
    return blocks
