"""Files to download. `name` is any text; it is made safe for the header here."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Literal

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from corpus.errors import InputError
from corpus.writers import workbooks
from corpus.writers.cells import csv_lines
from corpus.writers.json_lines import json_rows

TableFormat = Literal["csv", "xlsx", "jsonl"]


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


def jsonl_download(name: str, lines: Iterable[str]) -> StreamingHttpResponse:
    return download(name, "jsonl", "application/jsonl; charset=utf-8", lines)


def rows_download(name: str, rows: Iterable[Sequence[object]], form: str) -> StreamingHttpResponse:
    """`rows` begin with their header."""
    match form:
        case "csv":
            return csv_download(name, rows)
        case "xlsx":
            return download(name, form, f"{workbooks.TYPE}.sheet", workbooks.workbook(rows))
        case "jsonl":
            return jsonl_download(name, json_rows(rows))
    raise InputError("A table can be had as csv, xlsx or jsonl.")


def svg_download(name: str, svg: str) -> StreamingHttpResponse:
    return download(name, "svg", "image/svg+xml; charset=utf-8", [svg])
