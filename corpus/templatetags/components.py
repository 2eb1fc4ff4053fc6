"""Tags that every template has, without `{% load %}`."""

from typing import Any

from django import template
from django.template.loader import render_to_string

register = template.Library()


@register.inclusion_tag("components/paging.html", takes_context=True)
def paging(context: template.Context, page: Any) -> dict[str, Any]:
    return {"page": page, "request": context["request"]}


@register.inclusion_tag("components/search.html", takes_context=True)
def search_box(context: template.Context, label: str) -> dict[str, Any]:
    """Searches as one types, replacing `#rows`, and keeps the page's other parameters."""
    request = context["request"]
    kept = [(k, v) for k, values in request.GET.lists() if k not in ("q", "page") for v in values]
    return {"label": label, "request": request, "kept": kept}


@register.filter
def counted(number: int, noun: str) -> str:
    """`3|counted:"paper"` is "3 papers". An irregular plural follows a comma: "person,people"."""
    one, _, many = noun.partition(",")
    return f"{number:,} {one if number == 1 else many or one + 's'}"


@register.simple_block_tag(takes_context=True)
def navigation(context: template.Context, content: str) -> str:
    """The collection's menu. The content names the URL of the section that the page belongs to."""
    names = ("request", "collection", "may")
    values = {name: context[name] for name in names} | {"section": content.strip()}
    return render_to_string("components/navigation.html", values)
