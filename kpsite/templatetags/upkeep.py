"""Telling every page of a collection that a job which keeps it up to date has stopped."""

from typing import Any

from django import template

from corpus.pipeline import stopped

register = template.Library()


@register.inclusion_tag("components/stopped_work.html", takes_context=True)
def stopped_work(context: template.Context) -> dict[str, Any]:
    if not (may := context.get("may")) or not may.view:
        return {}
    return {"may": may, "stopped": stopped(may.collection)}
