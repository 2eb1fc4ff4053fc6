"""A decision is answered with the whole list, though it has changed only a row or two."""

from collections.abc import Iterable
from functools import lru_cache

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from annotation.labels.sheet import SheetRow

register = template.Library()


@register.simple_tag
def phrase_rows(rows: Iterable[tuple[SheetRow, str]], can_judge: object) -> SafeString:
    return SafeString("".join(_rendered(row, reason, bool(can_judge)) for row, reason in rows))


@lru_cache(maxsize=4096)
def _rendered(row: SheetRow, reason: str, can_judge: bool) -> str:
    context = {"row": row, "reason": reason, "can_judge": can_judge}
    return render_to_string("annotation/phrase_row.html", context)
