"""What a publisher adds to a paper: cover sheets, dates, licences and how to cite."""

import re

from corpus.readers.papers.lines import Line, PdfPage
from corpus.readers.values import DOI, as_doi

COVER = re.compile(
    r"(?i)full terms & conditions of access|submit your article to this journal"
    r"|please scroll down for article|see discussions, stats, and author profiles|\bhal id:"
    r"|use of the jstor archive|this is a pdf file of an|view the article online for updates"
    r"|take ?down policy|general rights copyright and moral|to cite this (?:document|version):"
    r"|citation for published version|follow this and additional works at"
    r"|articles you may be interested"
)
LICENCE = re.compile(
    r"(?i)©|creative\scommons|open[\s-]access\s(?:article|paper)|permission\sto\smake"
    r"|all\srights\sreserved|this\s(?:article|work)\sis\s(?:licensed|distributed)"
)
NOTICE = re.compile(
    r"(?i)\W*(?:(?:how\sto|to|please)\scite|cite\s(?:this|as)|c[oó]mo\scitar|pour\sciter"
    r"|corresponding\sauthor|(?:author|address)\s(?:for\s)?correspondence|acm\sreference"
    r"|correspondence\s(?:to|should|and\srequests)|(?:edited|reviewed|communicated)\sby"
    r"|publisher’s\snote|present\saddress|authors?’s?\saddress|article\s?(?:history|info)"
    r"|(?:\w+\s)?(?:received|accepted|submitted|published|re[cç][ei]bido|copyright)\b:?"
    r"(?:\s(?:on|in|el|em|online))?:?\s(?:\w+\.?\s)?\d+\b(?!\s[a-z]{4})"
    r"|(?:\w+\s)?(?:copyright|citation|correspondence|e-?mail|editors?|funding|grant|doi"
    r"|competing\sinterests?|data\savailability)(?:\s(?:address(?:es)?|statement|information))?"
    r"\s?(?::|10\.|\n|$))"
)
PUBLISHED = re.compile(
    r"(?:©|Copyright|[Pp]ublished)\D{0,12}(?:\d\d?\D{1,12})?((?:19|20)\d\d)\b"
    r"|\b((?:19|20)\d\d) The Authors?\b"
)
MOST_ON_A_COVER = 4000


def is_cover_sheet(page: PdfPage) -> bool:
    text = " ".join(line.text for line in page.lines)
    return len(text) < MOST_ON_A_COVER and bool(COVER.search(text))


def is_notice(text: str) -> bool:
    return bool(NOTICE.match(text) or LICENCE.search(text[:200]))


def doi_and_year(lines: list[Line]) -> dict[str, str]:
    """From lines outside the text, where a DOI is the paper's own and not one that it cites."""
    texts = [line.text for line in lines]
    # One that a line's end cuts short is the start of the whole, or ends in a mark.
    dois = {as_doi(text) for text in texts if DOI.search(text) and not text.endswith(("-", "/"))}
    dois = {doi for doi in dois if not any(doi != other and doi in other for other in dois)}
    year = next(filter(None, map(PUBLISHED.search, texts)), None)
    return {"doi": dois.pop() if len(dois) == 1 else "", "year": year[1] or year[2] if year else ""}
