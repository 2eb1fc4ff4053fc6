"""What every response has in common: the security policy, htmx's needs, and refusals."""

from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control, patch_vary_headers
from django_htmx.http import HttpResponseClientRedirect

from corpus.access import LoginNeeded
from kpsite.refusals import answer_to, came_from, error_page, plain, unavailable, wants_fragment

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


class SiteMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # PostgreSQL can neither store nor look up a NUL.
        if "%00" in request.get_full_path():
            response = error_page(request, "This address holds a NUL character.")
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
        return (
            ask_to_sign_in(request) if isinstance(error, LoginNeeded) else answer_to(request, error)
        )


def ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    if wants_fragment(request):
        return plain("Please sign in again.", 401)
    if request.method == "GET":
        return redirect_to_login(request.get_full_path())
    messages.warning(request, "You are not signed in, so nothing was changed.")
    return redirect_to_login(source.geturl() if (source := came_from(request)) else "/")
