"""A PDF is one document."""

from collections.abc import Iterator
from typing import Any

from common.errors import InputError
from corpus.readers import limits
from corpus.readers.columns import Row
from corpus.readers.formats import Rows
from corpus.readers.isolation import isolated
from corpus.readers.source import Source

LETTERS_OF_A_STAMP = 150
"""A scan may carry a library's stamp or a page number as real text."""
SCANNED = "the PDF is scanned: its pages are pictures, not text; run it through OCR first"


def read(source: Source) -> Rows:
    return (Row(0, cells, typed=True) for cells in isolated(parse, source.read()))


def parse(content: bytes) -> Iterator[dict[str, Any]]:
    from corpus.readers.papers.metadata import read_metadata
    from corpus.readers.papers.paper import assemble

    with _open(content) as document:
        yield assemble(_pages(document), read_metadata(document.get_metadata_dict(), content))


def _pages(document: Any) -> list:
    from corpus.readers.papers.lines import read_page

    pages, characters, pictures = [], 0, 0
    for number, page in enumerate(document):
        pages.append(read_page(page, number))
        length = sum(len(line.text) for line in pages[-1].lines)
        pictures += length < LETTERS_OF_A_STAMP and _is_a_picture(page)
        characters += length
        page.close()
        if characters > limits.DOCUMENT_CHARACTERS:
            raise InputError(f"it is over the limit of {limits.DOCUMENT_CHARACTERS:,} characters")
    if pictures > len(pages) / 2:
        raise InputError(SCANNED)
    if not characters:
        raise InputError("the PDF has no text; if it is scanned, run it through OCR first")
    return pages


def _open(content: bytes) -> Any:
    import pypdfium2 as pdfium

    try:
        return pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError("the PDF is locked with a password; save a copy without") from None
        raise InputError("the PDF is damaged, or the file is not a PDF") from None


def _is_a_picture(page: Any) -> bool:
    import pypdfium2 as pdfium

    width, height = page.get_size()
    boxes = (image.get_bounds() for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    return sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in boxes) > 0.7 * width * height
