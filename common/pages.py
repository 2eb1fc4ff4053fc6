"""What the pages of all apps share: paging, fragments, secrets and asking first."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from common.human_work import Loss

PAGE_SIZE = 25
COUNTED_AT_A_TIME = 1000


def paged(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def paged_matches(
    request: HttpRequest, rows: Any, size: int = PAGE_SIZE, at_a_time: int | None = None
) -> Page:
    """Searches once, and not to the end: a common word has far more matches than anyone reads."""
    if not query_of(request):
        return paged(request, rows, size)
    number = request.GET.get("page", "")[:9]
    shown = size * (int(number) if number.isdecimal() else 1)
    at_a_time = at_a_time or COUNTED_AT_A_TIME
    reach = at_a_time * (shown // at_a_time + 1)
    page = paged(request, list(rows[:reach]), size)
    vars(page)["has_more"] = page.paginator.count == reach
    return page


def query_of(request: HttpRequest) -> str:
    return request.GET.get("q", "").strip()


def render_page(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    """The whole page or, for htmx, the template's partial that is named like the target's id."""
    target = request.headers.get("HX-Target", "")
    if target.isidentifier() and "HX-History-Restore-Request" not in request.headers:
        template = f"{template}#{target}"
    return render(request, template, context)


def show_once(request: HttpRequest, template: str, context: dict[str, Any]) -> None:
    """A new secret, for the page after a redirect, whose reload then makes no second one.

    As a message it waits in the browser's cookie, and so is never stored here.
    """
    messages.success(request, render_to_string(template, context, request))


def ask_first(
    request: HttpRequest, question: str, consequence: str, action: str, back: str, **sent: object
) -> HttpResponse:
    """The page before a step that cannot be taken back. Its button posts `sent` to this address."""
    context = {"question": question, "consequence": consequence, "action": action, "back": back}
    return render(request, "components/question.html", context | {"sent": sent})


def confirm_deletion(
    request: HttpRequest, doomed: Model, then: str, delete: Callable[[], object] | None = None
) -> HttpResponse:
    """Say what would go and what depends on it, and delete only if that is what was agreed to."""
    loss = Loss.of(doomed)
    if request.method == "POST" and request.POST.get("agreed", "") == loss.agreement:
        name = str(doomed)
        (delete or doomed.delete)()
        messages.success(request, f"Deleted “{name}”.")
        return redirect(then)
    context = {"doomed": doomed, "kind": doomed._meta.verbose_name, "loss": loss, "back": then}
    return render(request, "components/confirm_deletion.html", context)
