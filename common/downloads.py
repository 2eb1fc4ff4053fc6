"""Files to download. `name` is any text; it is made safe for the header here."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Literal, TypeVar

from django.db.models import Model, QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from common.batches import in_batches
from common.errors import InputError
from common.json_text import json_rows
from common.spreadsheets import XLSX_TYPE, csv_lines, workbook

TableFormat = Literal["csv", "xlsx", "jsonl"]

M = TypeVar("M", bound=Model)
ROWS_A_QUERY = 100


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
            return download(name, form, XLSX_TYPE, workbook(rows))
        case "jsonl":
            return jsonl_download(name, json_rows(rows))
    raise InputError("A table can be had as csv, xlsx or jsonl.")


def svg_download(name: str, svg: str) -> StreamingHttpResponse:
    return download(name, "svg", "image/svg+xml; charset=utf-8", [svg])


def ids_of(rows: QuerySet, order: str = "pk") -> list[int]:
    return list(rows.order_by(order).values_list("pk", flat=True))


def streamed(rows: QuerySet[M], ids: Sequence[int], size: int = ROWS_A_QUERY) -> Iterator[M]:
    """No cursor stays open while a slow reader downloads, which would pin the database's log."""
    for some in in_batches(ids, size):
        found = rows.in_bulk(some)
        yield from (found[pk] for pk in some if pk in found)
