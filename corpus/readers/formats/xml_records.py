"""XML of PubMed, of EndNote, and of journal articles (JATS), a record at a time.

Fields keep their inner tags, which `corpus.readers.markup` removes as it does for every format.
"""

import io
from collections.abc import Callable, Iterator
from typing import Any

from lxml import etree

from common.errors import InputError
from corpus.readers import limits
from corpus.readers.columns import Row
from corpus.readers.formats import Rows
from corpus.readers.source import Source

Element = Any
Cells = dict[str, Any]

NOT_TEXT = frozenset(["ref-list", "object-id", "alt-text", "supplementary-material", "fn-group"])


def read(source: Source) -> Rows:
    found = False
    for element in _records(source):
        cells = KINDS[etree.QName(element).localname](element)
        if found or any(cells.values()):
            found = True
            yield Row(element.sourceline, cells)
    if not found:
        raise InputError("this XML is not PubMed's, EndNote's or a journal's (JATS)")


def _records(source: Source) -> Iterator[Element]:
    """No entity is expanded and nothing is fetched, whatever the file declares."""
    tags = [f"{{*}}{kind}" for kind in KINDS]
    parser = etree.XMLPullParser(tag=tags, resolve_entities=False, remove_comments=True)
    read, held, block = 0, 0, b""
    with source.open() as file:
        try:
            while block := file.read(io.DEFAULT_BUFFER_SIZE):
                parser.feed(block.lstrip(b" \r\n") if not read else block)
                read, held = read + len(block), held + len(block)
                if read > limits.UNPACKED_BYTES or held > limits.WHOLE_FILE_BYTES:
                    one = held > limits.WHOLE_FILE_BYTES
                    most = limits.WHOLE_FILE_BYTES if one else limits.UNPACKED_BYTES
                    raise InputError(limits.too_large(most, "a record" if one else "the file"))
                for _, element in parser.read_events():
                    yield element
                    element.clear()
                    held = 0
            parser.close()
        except etree.XMLSyntaxError as error:
            if block:  # At the end, the parser closes a record that was cut short.
                yield from (element for _, element in parser.read_events())
            raise InputError(
                f"its XML cannot be read past line {error.lineno}: {error.msg}"
            ) from None


def _marked_up(element: Element) -> str:
    """Its content, with each tag in a name space that is known to be markup."""
    pieces = [element.text or ""]
    for child in element:
        if child.tag is etree.Entity:
            pieces.append(child.text)
        elif isinstance(child.tag, str) and (name := etree.QName(child).localname) not in NOT_TEXT:
            inner = "" if child.get("ref-type") == "fn" else _marked_up(child)
            # A citation's number often touches the word before it.
            gap = " " * (bool(inner) and name == "xref" and "".join(pieces[-2:])[-1:].isalpha())
            pieces.append(f"{gap}<jats:{name}>{inner}</jats:{name}>")
        pieces.append(child.tail or "")
    return "".join(pieces).replace("\n", " ")


def _each(element: Element, *paths: str) -> list[Element]:
    """What the first path that leads anywhere finds, in any name space."""
    found = (element.findall("/".join(map(_step, path.split("/")))) for path in paths)
    return next(filter(None, found), [])


def _step(step: str) -> str:
    return f"{{*}}{step}" if step[:1].isalpha() else step


def _texts(element: Element, *paths: str) -> list[str]:
    return [text for found in _each(element, *paths) if (text := _marked_up(found).strip())]


def _text(element: Element, *paths: str) -> str:
    return next(iter(_texts(element, *paths)), "")


def _words(element: Element, *paths: str) -> str:
    """For ids and dates, from which no markup is removed later."""
    return next(("".join(found.itertext()) for found in _each(element, *paths)), "")


def _pubmed(entry: Element) -> Cells:
    sections = [
        f"{section.get('Label', 'UNLABELLED')}: {text}".removeprefix("UNLABELLED: ")
        for section in _each(entry, ".//Abstract/AbstractText")
        if (text := _marked_up(section))
    ]
    authors = [
        {
            "name": _text(author, "CollectiveName"),
            "family": _text(author, "LastName"),
            "given": _text(author, "ForeName", "Initials"),
            "suffix": _text(author, "Suffix"),
            "orcid": _words(author, "Identifier[@Source='ORCID']"),
        }
        for author in _each(
            entry, "*/Article/AuthorList/Author", "*/AuthorList/Author", ".//Author"
        )
        if author.get("ValidYN") != "N"
    ]
    return {
        "id": _words(entry, "*/PMID"),
        "title": _text(entry, ".//ArticleTitle")
        or _text(entry, ".//VernacularTitle", ".//BookTitle"),
        "abstract": "\n\n".join(sections),
        "authors": authors,
        "year": _words(entry, ".//PubDate/Year", ".//PubDate/MedlineDate"),
        "keywords": _texts(entry, ".//KeywordList/Keyword"),
        "mesh terms": _texts(entry, ".//MeshHeading/DescriptorName"),
        # The cited papers have ids too, further down.
        "doi": _words(
            entry, "*/ArticleIdList/ArticleId[@IdType='doi']", ".//ELocationID[@EIdType='doi']"
        ),
    }


def _jats(article: Element) -> Cells:
    front = next(iter(_each(article, "front/article-meta")), article)
    abstracts = sorted(_each(front, "abstract"), key=lambda each: "abstract-type" in each.attrib)
    keyword_groups = _each(front, "kwd-group")
    listed = [g for g in keyword_groups if "abbrev" not in g.get("kwd-group-type", "").lower()]
    by_authors = sorted(listed, key=lambda group: "author" not in group.get("kwd-group-type", ""))
    contributors = _each(front, "contrib-group/contrib")
    return {
        "id": _words(front, "article-id[@pub-id-type='pmid']"),
        "title": _text(front, "title-group/article-title"),
        "subtitle": _text(front, "title-group/subtitle"),
        "abstract": _marked_up(abstracts[0]) if abstracts else "",
        "body": "".join(_texts(article, "body") + _texts(article, "back/app-group")),
        "authors": [
            _contributor(each)
            for each in contributors
            if each.get("contrib-type", "author") == "author"
        ],
        "year": _words(front, "pub-date/year"),
        "keywords": _texts(by_authors[0], "kwd") if by_authors else [],
        "doi": _words(front, "article-id[@pub-id-type='doi']"),
    }


def _contributor(person: Element) -> Cells:
    for members in _each(person, "collab/contrib-group"):
        members.clear(keep_tail=True)
    name = next(iter(_each(person, "name", "name-alternatives/name", "string-name")), person)
    family = _text(name, "surname")
    return {
        "name": "" if family else _text(person, "collab", "string-name"),
        "family": family,
        "given": _text(name, "given-names"),
        "suffix": _text(name, "suffix"),
        "orcid": _words(person, "contrib-id[@contrib-id-type='orcid']"),
    }


def _endnote(record: Element) -> Cells:
    return {
        "id": _words(record, "accession-num"),
        "title": _text(record, "titles/title"),
        "abstract": _text(record, "abstract"),
        "authors": _texts(record, "contributors/authors/author"),
        "year": _words(record, "dates/year"),
        "keywords": _texts(record, "keywords/keyword"),
        "doi": _words(record, "electronic-resource-num"),
    }


KINDS: dict[str, Callable[[Element], Cells]] = {
    "PubmedArticle": _pubmed,
    "PubmedBookArticle": _pubmed,
    "article": _jats,
    "record": _endnote,
}
