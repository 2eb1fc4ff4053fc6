from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from common.forms import posted, refusals_on
from common.pages import confirm_deletion, paged, query_of, render_page
from common.search import containing
from corpus.access import fetch, signed_in
from corpus.models import Collection, Role
from extraction.forms import RunForm
from extraction.methods import METHODS, Settings, get_method
from extraction.models import Run
from extraction.recipes import can_run, settings_of
from extraction.runs import awaited_by, delete_run, make_default, start_run
from extraction.views.documents import visible_results


def runs(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.VIEWER)
    found = collection.runs.filter(containing(query_of(request), "name")).select_related("job")
    context = {"page": paged(request, found), "methods": METHODS.values()}
    return render_page(request, "extraction/runs.html", context)


def new_run(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    method = get_method(request.GET.get("method", "rva"))
    form = posted(RunForm, request, method=method.name)
    if form.is_valid():
        vectors = form.cleaned_data.pop("vectors_file", None)
        with refusals_on(form):
            settings = Settings.from_dict(
                form.cleaned_data | ({"vectors": "file"} if vectors else {})
            )
            user = signed_in(request)
            return redirect(
                start_run(collection, method.name, settings, user=user, vectors=vectors)
            )
    context = {"form": form, "heading": method.label, "lead": method.summary, "action": "Start"}
    context["section"] = "runs"
    return render(request, "components/form_page.html", context)


def run(request: HttpRequest, pk: int) -> HttpResponse:
    run = fetch(request, Run, pk, Role.VIEWER)
    page = paged(request, visible_results(request).filter(run=run).order_by("document"))
    documents = run.collection.documents.listed().in_bulk([result.document_id for result in page])
    context = {
        "run": run,
        "job": awaited_by(run),
        "is_outdated": not can_run(run),
        "has_learned": get_method(run.method).needs_fit(settings_of(run)),
        "page": page,
        "rows": [(documents[result.document_id], result) for result in page],
        "notices": run.results.exclude(notice="").values("notice").annotate(n=Count("pk"))[:10],
    }
    return render(request, "extraction/run.html", context)


@require_POST
def choose_default(request: HttpRequest, pk: int) -> HttpResponse:
    run = fetch(request, Run, pk, Role.MANAGER)
    make_default(run)
    messages.success(request, f"Pages now show the phrases of “{run}”.")
    return redirect("runs", run.collection_id)


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    run = fetch(request, Run, pk, Role.MANAGER)
    then = reverse("runs", args=[run.collection_id])
    return confirm_deletion(request, run, then, lambda: delete_run(run))
