"""The manager's page of what hScore has learned, and from what."""

from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect

from common.charts import Series, line_chart
from common.downloads import csv_download, svg_download
from common.errors import InputError
from common.forms import posted, refusals_on
from common.pages import paged, query_of, render_page
from corpus.access import fetch, signed_in
from corpus.imports.uploads import as_sources
from corpus.models import Collection, Role, User
from corpus.pipeline import pending, rebuild
from groups.forms import HierarchyForm
from groups.hierarchies import FEWEST_DOCUMENTS, is_due
from groups.hierarchy.model import HierarchyReport, Pair
from groups.hierarchy.readers import read_hierarchy
from groups.knowledge import HIERARCHY, Knowledge
from groups.models import Hierarchy


def inputs_of(collection: Collection) -> Hierarchy:
    stored = Hierarchy.objects.filter(collection=collection).defer("topics").first()
    return stored or Hierarchy(collection=collection)


def _main_language(collection: Collection) -> str:
    languages = collection.documents.exclude(analysis=None).values_list("analysis__language")
    commonest = languages.annotate(documents=Count("pk")).order_by("-documents").first()
    return commonest[0] if commonest else "en"


def retrain(
    inputs: Hierarchy, values: dict[str, Any], user: User, request: HttpRequest | None = None
) -> None:
    if upload := values["topics"]:
        [source] = as_sources([upload], request)
        inputs.topics = asdict(read_hierarchy(source, _main_language(inputs.collection)))
        inputs.topics_name = upload.name
    elif values.get("drop_topics"):
        inputs.topics, inputs.topics_name = None, ""
    if (upload := values["vectors"]) or values.get("drop_vectors"):
        inputs.vectors_file.delete(save=False)
        inputs.vectors_file, inputs.vectors_name = (upload, upload.name) if upload else ("", "")
    inputs.seed, inputs.notice = values["seed"] or 0, ""
    with transaction.atomic():
        inputs.job = rebuild(inputs.collection, HIERARCHY, user)
        inputs.save()


def _charts_of(report: HierarchyReport) -> dict[str, str]:
    def curve(measure: str) -> list[Series]:
        return [
            Series(name, [(epoch.number, getattr(epoch, field)) for epoch in report.curve])
            for name, field in (("Training", measure), ("Held out", f"held_out_{measure}"))
        ]

    layers = [
        Series(f"RBM {number}", list(enumerate(errors, 1)))
        for number, errors in enumerate(report.reconstruction_errors, 1)
    ]
    return {
        "accuracy": line_chart("Learning curve", curve("accuracy"), "Epoch", "Accuracy", False),
        "loss": line_chart("Loss", curve("loss"), "Epoch", "Loss"),
        "pretraining": line_chart("Pre-training", layers, "Epoch", "Reconstruction error"),
    }


def _download(wanted: str, report: HierarchyReport | None) -> HttpResponseBase:
    if report and wanted == "pairs":
        return csv_download("hierarchy pairs", [Pair._fields, *report.pairs])
    if report and (chart := _charts_of(report).get(wanted)):
        return svg_download(f"hierarchy {wanted}", chart)
    raise InputError("There is nothing of that name to download.")


def _report_context(request: HttpRequest, report: HierarchyReport) -> dict[str, Any]:
    query = query_of(request).casefold()
    pairs = [pair for pair in report.pairs if query in f"{pair.parent}\n{pair.child}".casefold()]
    return {
        "report": report,
        "held_out": sum(pair.held_out for pair in report.pairs),
        "page": paged(request, sorted(pairs, key=lambda pair: not pair.is_child)),
        "charts": _charts_of(report),
    }


def hierarchy_page(request: HttpRequest, pk: int) -> HttpResponseBase:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    model = Knowledge(collection).hierarchy
    report = model.report if model else None
    if wanted := request.GET.get("download"):
        return _download(wanted, report)
    inputs = inputs_of(collection)
    form = posted(HierarchyForm, request, inputs=inputs)
    if form.is_valid():
        with refusals_on(form, "topics"):
            retrain(inputs, form.cleaned_data, signed_in(request), request)
            return redirect("hierarchy", pk)
    context = {"inputs": inputs, "form": form, "model": model, "fewest": FEWEST_DOCUMENTS}
    context["job"] = pending(collection, HIERARCHY) if is_due(collection) else inputs.job
    context |= _report_context(request, report) if report else {}
    return render_page(request, "groups/hierarchy.html", context)
