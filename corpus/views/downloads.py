"""Files to download. `name` is any text; it is made safe for the header here."""

from collections.abc import Iterable, Sequence
from itertools import chain

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from corpus.writers.cells import csv_lines


def download(
    name: str, extension: str, content_type: str, chunks: Iterable[str] | Iterable[bytes]
) -> StreamingHttpResponse:
    filename = f"{slugify(name, allow_unicode=True)[:80] or 'kpsite'}.{extension}"
    response = StreamingHttpResponse(chunks, content_type=content_type)
    response["Content-Disposition"] = content_disposition_header(True, filename) or ""
    return response


def csv_download(name: str, rows: Iterable[Sequence[object]]) -> StreamingHttpResponse:
    # Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark.
    return download(name, "csv", "text/csv; charset=utf-8", chain("\ufeff", csv_lines(rows)))


def svg_download(name: str, svg: str) -> StreamingHttpResponse:
    return download(name, "svg", "image/svg+xml; charset=utf-8", [svg])
