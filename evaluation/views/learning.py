"""Learning from gold: starting, reading, adopting and rolling back."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from common.forms import posted
from common.pages import paged, query_of, render_page
from common.search import containing
from corpus.access import fetch, signed_in
from corpus.models import Collection, Role
from evaluation.forms import GoldForm
from evaluation.gold import sources_in
from evaluation.learning import adopt, findings_of, is_in_use, roll_back, start_lesson
from evaluation.models import Lesson


def lessons(request: HttpRequest, pk: int) -> HttpResponse:
    role = Role.MANAGER if request.method == "POST" else Role.VIEWER
    collection, form = fetch(request, Collection, pk, role), None
    if sources := sources_in(collection):
        asked = request.GET.get("gold", "")
        form = posted(GoldForm, request, collection=collection, sources=sources, asked=asked)
        if form.is_valid():
            return redirect(start_lesson(collection, user=signed_in(request), **form.cleaned_data))
    found = collection.lessons.filter(containing(query_of(request), "gold_label"))
    context = {"form": form, "page": paged(request, found.select_related("job"))}
    return render_page(request, "evaluation/lessons.html", context)


def lesson(request: HttpRequest, pk: int) -> HttpResponse:
    # Read later, the job could have ended since, and the page would stop waiting too soon.
    lesson = fetch(request, Lesson.objects.select_related("job"), pk, Role.VIEWER)
    context = {"lesson": lesson, "findings": findings_of(lesson), "in_use": is_in_use(lesson)}
    return render(request, "evaluation/lesson.html", context)


@require_POST
def change_use(request: HttpRequest, pk: int) -> HttpResponse:
    lesson = fetch(request, Lesson, pk, Role.MANAGER)
    if "adopt" in request.POST:
        adopt(lesson, signed_in(request))
        messages.success(request, "The learned model is in use.")
    else:
        roll_back(lesson, signed_in(request))
        messages.success(request, "Rolled back to what was in use before.")
    return redirect(lesson)
