"""A decision is answered with the whole list, though it has changed only a row or two."""

from collections.abc import Iterable
from functools import lru_cache

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from annotation.engine.sheet import Row

register = template.Library()


@register.simple_tag
def phrase_rows(rows: Iterable[tuple[Row, str]], can_judge: object) -> SafeString:
    return SafeString("".join(_rendered(row, reason, bool(can_judge)) for row, reason in rows))


@lru_cache(maxsize=4096)
def _rendered(row: Row, reason: str, can_judge: bool) -> str:
    context = {"row": row, "reason": reason, "can_judge": can_judge}
    return render_to_string("annotation/phrase_row.html", context)
