"""What every response has in common: the security policy, htmx's needs, and plain errors."""

import logging
from collections.abc import Callable

from django.contrib.auth.views import redirect_to_login
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.cache import patch_cache_control, patch_vary_headers
from django_htmx.http import HttpResponseClientRedirect

from corpus.access import LoginNeeded
from corpus.errors import InputError

logger = logging.getLogger(__name__)
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def wants_fragment(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def refuse(request: HttpRequest, message: str) -> HttpResponse:
    if wants_fragment(request):
        return HttpResponse(message, status=400, content_type="text/plain; charset=utf-8")
    return render(request, "400.html", {"message": message}, status=400)


def unavailable(request: HttpRequest, error: OperationalError) -> HttpResponse:
    """Without the request's context, which would ask the database again."""
    logger.error("The database failed on %s: %s", request.path, error)
    message = (
        "The database is not answering, or the server’s disk is full. What you saved before is "
        "safe. Try again in a moment, and if this lasts, tell whoever runs the site."
    )
    if wants_fragment(request):
        return HttpResponse(message, status=503, content_type="text/plain; charset=utf-8")
    return HttpResponse(render_to_string("503.html", {"message": message}), status=503)


class SiteMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # PostgreSQL can neither store nor look up a NUL.
        if "%00" in request.get_full_path():
            response = refuse(request, "This address holds a NUL character.")
        else:
            response = self.get_response(request)
        if wants_fragment(request) and response.status_code == 302:
            response = HttpResponseClientRedirect(response["Location"])
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        patch_vary_headers(response, ["HX-Request", "HX-Target"])
        patch_cache_control(response, private=True)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OperationalError):
            return unavailable(request, error)
        if isinstance(error, LoginNeeded):
            if wants_fragment(request):
                return HttpResponse("Please sign in again.", status=401, content_type="text/plain")
            return redirect_to_login(request.get_full_path() if request.method == "GET" else "/")
        return refuse(request, str(error)) if isinstance(error, InputError) else None
