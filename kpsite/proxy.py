"""Seeing a request as the visitor sent it, when a proxy has passed it on."""

from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]


def client_address(peer: str, forwarded_for: str, proxies: int) -> str:
    """Each proxy appends the address that it saw. What comes before those, anyone may write."""
    with suppress(ValueError, IndexError):
        if proxies and not ip_address(peer).is_global:
            return str(ip_address(forwarded_for.split(",")[-proxies].strip()))
    return peer


def behind_proxy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        meta = request.META
        meta["REMOTE_ADDR"] = client_address(
            meta.get("REMOTE_ADDR", ""), meta.get("HTTP_X_FORWARDED_FOR", ""), settings.PROXIES
        )
        # A proxy that does not name the scheme must not be redirected in circles.
        if settings.SECURE_SSL_REDIRECT and meta.get("HTTP_X_FORWARDED_PROTO") != "http":
            meta["wsgi.url_scheme"] = "https"
        return get_response(request)

    return middleware
