from collections.abc import Mapping
from typing import Any

from django import template

register = template.Library()


@register.filter
def pairs(mapping: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """In a template, `mapping.items` would give the entry of an annotator who is called "items"."""
    return list(mapping.items())
