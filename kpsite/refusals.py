"""Saying no on the page where the visitor can try again, with what they had typed.

A view only raises. The page is then found here, and rendered in place of an error page, under the
refusal's status. `base.html` shows the message, and `site.js` fills the form in again.
"""

import logging
import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from urllib.parse import SplitResult, parse_qsl, unquote, urlencode, urljoin, urlsplit

from django.conf import settings
from django.core.exceptions import (
    PermissionDenied,
    RequestDataTooBig,
    TooManyFieldsSent,
    TooManyFilesSent,
)
from django.db import OperationalError
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.template.loader import render_to_string
from django.template.response import SimpleTemplateResponse
from django.urls import resolve
from django.utils.html import format_html

from common.errors import InputError
from corpus.access import Missing
from kpsite.proxy import View

logger = logging.getLogger(__name__)
STATUSES: dict[type[Exception], int] = {InputError: 400, PermissionDenied: 403, Http404: 404}
# The parameters by which an address asks for a file.
FILE_PARAMETERS = ("download", "format")
MOST_STEPS = 8
FORM_WITHOUT_ACTION = re.compile(r"<form(?![^>]*\saction=)")


@dataclass(frozen=True)
class RefusedRequest:
    message: str
    address: str
    """Of the page that shows it."""
    form: dict[str, object] = field(default_factory=dict)
    """Where the refused form was sent, and with which values."""


def wants_fragment(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def plain(message: str, status: int) -> HttpResponse:
    """htmx leaves its page as it is, and `site.js` shows the text."""
    return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")


def error_page(request: HttpRequest, message: str, status: int = 400) -> HttpResponse:
    """For when there is no page to stay on."""
    if wants_fragment(request):
        return plain(message, status)
    return render(request, "400.html", {"message": message}, status=status)


def unavailable(request: HttpRequest, error: OperationalError) -> HttpResponse:
    logger.error("The database failed on %s: %s", request.path, error)
    message = (
        "The database is not answering, or the server’s disk is full. What you saved before is "
        "safe. Try again in a moment, and if this lasts, tell whoever runs the site."
    )
    return not_now(request, message, 503)


def not_now(request: HttpRequest, message: str, status: int) -> HttpResponse:
    """Without the request's context, which would ask the database."""
    if wants_fragment(request):
        return plain(message, status)
    return HttpResponse(render_to_string("503.html", {"message": message}), status=status)


def answer_to(request: HttpRequest, error: Exception) -> HttpResponse | None:
    """Nothing, if the error is a fault and no refusal."""
    for kind, status in STATUSES.items():
        if isinstance(error, kind):
            return refuse(request, message_of(error), status, error)
    return None


def message_of(error: Exception) -> str:
    if isinstance(error, Http404) and not isinstance(error, Missing):
        return "That is not here. It may have been deleted."
    return str(error) or "Your role does not allow this."


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Django's view for a failed CSRF check."""
    message = "That form had expired, so nothing was changed. Send it again."
    if not came_from(request):
        return error_page(request, message, 403)
    return refuse(request, message, 403)


def unreadable(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django's view for a request that it cannot read."""
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        message = "That was too much at once. Send long texts as files, and many files as a ZIP."
        return refuse(request, message, 400)
    return HttpResponse(render_to_string("400.html"), status=400)


def explain_wrong_method(get_response: View) -> View:
    """Django answers with a blank page when the address of a button is opened as a page's."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        is_page = request.method == "GET" and not request.path_info.startswith("/api/")
        if is_page and response.status_code == 405:
            allowed = response["Allow"]
            response = refuse(request, "That address is a button’s, so nothing was done.", 405)
            response["Allow"] = allowed
        return response

    return middleware


def refuse(
    request: HttpRequest, message: str, status: int, error: Exception | None = None
) -> HttpResponse:
    if not wants_fragment(request):
        for address, said in places_to_stay(request, message, error):
            if page := page_at(request, address, said):
                page.status_code = status
                return page
    return error_page(request, message, status)


def came_from(request: HttpRequest) -> SplitResult | None:
    """The page of this site that sent the request."""
    try:
        source = urlsplit(request.headers.get("Referer", ""))
    except ValueError:
        return None
    hosts = {request.get_host(), urlsplit(settings.PUBLIC_URL).netloc} - {""}
    is_ours = source.netloc in hosts and re.match(r"/(?![/\\])", source.path)
    return source._replace(scheme="", netloc="", fragment="") if is_ours else None


def places_to_stay(
    request: HttpRequest, message: str, error: Exception | None
) -> Iterator[tuple[SplitResult, str]]:
    """Nearest first, each with what to say there."""
    here = urlsplit(request.get_full_path())
    plainer = without(here, FILE_PARAMETERS)
    if request.method != "POST":
        if isinstance(error, Missing) and (rest := without_missing(plainer, error)) != plainer:
            gone = f"The {error.kind} that this address names is no longer here"
            message = f"{gone}. Choose another."
            yield rest, f"{gone}, so this page leaves it out."
        elif plainer != here:
            yield plainer, message
    if source := came_from(request):
        yield source, message
    if request.method == "POST":
        yield here, message
    elif plainer.query:
        yield here._replace(query=""), message
    for parent in PurePosixPath(here.path).parents:
        yield urlsplit(f"{parent}/".replace("//", "/")), message


def without(address: SplitResult, names: tuple[str, ...]) -> SplitResult:
    pairs = parse_qsl(address.query, keep_blank_values=True)
    kept = [(name, value) for name, value in pairs if name not in names]
    return address if kept == pairs else address._replace(query=urlencode(kept))


def without_missing(address: SplitResult, missing: Missing) -> SplitResult:
    """An address names a group as `group=12`, or as in `peers=group:12`."""
    pairs, gone = parse_qsl(address.query, keep_blank_values=True), f"{missing.kind}:{missing.pk}"
    kept = [(name, value) for name, value in pairs if gone not in (f"{name}:{value}", value)]
    return address if kept == pairs else address._replace(query=urlencode(kept))


def page_at(request: HttpRequest, address: SplitResult, message: str) -> HttpResponse | None:
    """As this visitor would get it, through its own access check. Nothing, if it is no page."""
    for _ in range(MOST_STEPS):
        try:
            response = visit(request, address, message)
        except Missing as missing:
            if (rest := without_missing(address, missing)) == address:
                return None
            address = rest
        except tuple(STATUSES):
            return None
        else:
            if response.status_code != 302:
                return as_page(response, address)
            address = urlsplit(urljoin(address.geturl(), response["Location"]))
    return None


def visit(request: HttpRequest, address: SplitResult, message: str) -> HttpResponse:
    asking = copy(request)
    vars(asking).pop("access", None)
    vars(asking).update(
        method="GET",
        path=unquote(address.path),
        path_info=unquote(address.path),
        GET=QueryDict(address.query),
        _post=QueryDict(),
        refusal=RefusedRequest(message, address.geturl(), refused_form(request)),
    )
    # Not a copy, since the page notes there that it needs a CSRF cookie.
    asking.META["QUERY_STRING"] = address.query
    asking.resolver_match = found = resolve(asking.path_info)
    if found.namespace or "\0" in unquote(address.geturl()):
        raise Http404
    response = found.func(asking, *found.args, **found.kwargs)
    return response.render() if isinstance(response, SimpleTemplateResponse) else response


def refused_form(request: HttpRequest) -> dict[str, object]:
    """Another site must not be able to fill in a form here, and no password is sent back."""
    if not came_from(request):
        return {}
    sent = request.POST if request.method == "POST" else request.GET
    values = {name: each for name, each in sent.lists() if not re.search("password|csrf", name)}
    return {"path": request.path, "method": (request.method or "").lower(), "values": values}


def as_page(response: HttpResponse, address: SplitResult) -> HttpResponse | None:
    """Its forms must go to its own address, and not to the refused one that it is served at."""
    if response.status_code != 200 or response.streaming or 'id="refusal"' not in response.text:
        return None
    opening = format_html('<form action="{}"', address.geturl())
    response.content = FORM_WITHOUT_ACTION.sub(lambda _: opening, response.text)
    return response
