from typing import Any

from django import template
from django.urls import reverse

from evaluation.models import Lesson, Report
from evaluation.tables.table import ResultTable, chart_of

register = template.Library()
FORMS = {"csv": "CSV", "tex": "LaTeX", "svg": "SVG"}


@register.inclusion_tag("evaluation/components/table.html")
def result_table(table: ResultTable, owner: Report | Lesson, metric: str = "") -> dict[str, Any]:
    """The table, or its chart with the numbers a click away, and its downloads."""
    view, query = f"{owner._meta.model_name}_table", {"metric": metric} if metric else None
    links = [
        (label, reverse(view, args=[owner.pk, table.name, form], query=query))
        for form, label in FORMS.items()
        if table.chart or form != "svg"
    ]
    return {"table": table, "chart": chart_of(table), "links": links}
