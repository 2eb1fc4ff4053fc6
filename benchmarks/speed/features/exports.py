from io import BytesIO
from typing import NamedTuple
from zipfile import ZipFile

from requests import Response

from benchmarks.speed.case import Case, Use
from benchmarks.speed.collections import api_of, page_of
from benchmarks.speed.inputs import AUTHORED, LABELLED, Input
from benchmarks.speed.timing import Timing


class Export(NamedTuple):
    feature: str
    input: Input
    name: str
    query: dict[str, str]

    def time_page(self, use: Use) -> Timing:
        path = page_of(use, f"export_{self.name}", **self.query)
        return use.site.time_answer(lambda: use.site.visit(path), lambda a: is_whole(a, use))

    def time_call(self, use: Use) -> Timing:
        path = f"{api_of(use)}/exports/{self.name}"
        return use.site.time_answer(
            lambda: use.site.call("GET", path, params=self.query), lambda a: is_whole(a, use)
        )


def is_whole(answer: Response, use: Use) -> bool:
    """A workbook is a ZIP of sheets."""
    if answer.content.startswith(b"PK"):
        with ZipFile(BytesIO(answer.content)) as parts:
            return parts.read("xl/worksheets/sheet1.xml").count(b"</row>") > use.size
    return answer.content.count(b"\n") >= use.size


EXPORTS = [
    Export("Export keyphrases as CSV", AUTHORED, "keyphrases", {"format": "csv"}),
    Export("Export profiles as XLSX", AUTHORED, "profiles", {"format": "xlsx"}),
    Export("Export documents as BibTeX", AUTHORED, "documents", {"format": "bib"}),
    Export("Export gold as BIO tags", LABELLED, "gold", {"source": "supplied", "format": "bio"}),
]
CASES = [
    case
    for each in EXPORTS
    for case in (
        Case(each.feature, "page", each.input, each.time_page),
        Case(each.feature, "API", each.input, each.time_call),
    )
]
