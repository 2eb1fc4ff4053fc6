"""Tags that every template has, without `{% load %}`."""

from typing import Any

from django import template
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.inclusion_tag("components/paging.html", takes_context=True)
def paging(context: template.Context, page: Any) -> dict[str, Any]:
    return {"page": page, "request": context["request"]}


@register.inclusion_tag("components/search.html", takes_context=True)
def search_box(context: template.Context, label: str, among: Any = True) -> dict[str, Any]:
    """Searches as one types, replacing `#rows`, and keeps the page's other parameters.

    Given the page that it searches `among`, it is left out while there is nothing to find.
    """
    request = context["request"]
    kept = [(k, v) for k, values in request.GET.lists() if k not in ("q", "page") for v in values]
    is_useful = bool(among or request.GET.get("q"))
    return {"label": label, "request": request, "kept": kept, "is_useful": is_useful}


@register.simple_block_tag(takes_context=True)
def listing(context: template.Context, content: str, page: Any) -> str:
    """The `#rows` that a search box replaces: the content's list items, and their paging."""
    with context.push(items=content, page=page):
        return template.Engine.get_default().get_template("components/listing.html").render(context)


@register.simple_tag
def icon(name: str) -> str:
    markup = '<svg class="icon" aria-hidden="true"><use href="{}#{}"></use></svg>'
    return format_html(markup, static("kpsite/icons.svg"), name)


@register.simple_tag(takes_context=True)
def section_link(context: template.Context, name: str, label: str, symbol: str = "") -> str:
    """A link to one of the collection's pages, marked while the reader is there."""
    href = reverse(name, args=[context["collection"].pk])
    is_here = name == context.get("section") or href == context["request"].path
    markup = '<a href="{}" aria-current="page">{}{}</a>' if is_here else '<a href="{}">{}{}</a>'
    return format_html(markup, href, symbol and icon(symbol), label)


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
