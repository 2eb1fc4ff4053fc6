"""Letting signed-out readers in, so that however many come, those who are signed in are served.

In each web process their requests queue in lanes. A lane has a fixed number of places, and the
servers have a thread for each place beyond those for signed-in users, which signed-out readers can
therefore never hold. Threads also share one interpreter, so their work gives way to a user's.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from threading import BoundedSemaphore, Condition
from typing import Any

from django.db import OperationalError, connection
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.urls import reverse

from corpus.accounts import token_sent_with
from kpsite.environment import LANES
from kpsite.refusals import FILE_PARAMETERS, error_page, not_now, refuse, unavailable

LONGEST_WAIT = 30
RETRY_AFTER = 5
# While users are being served, a signed-out request rests up to this many times its own work.
PATIENCE = 4
# It holds the longest expert search in any script.
LARGEST_BODY = 2 * 2**20
BUSY = {
    "pages": "Many people are reading just now. Try again in a moment.",
    "files": "Other downloads are being made just now. Try again in a moment, or sign in.",
    "logins": "Many people are signing in just now. Try again in a moment.",
}


class Lane:
    def __init__(self, places: int, at_once: int) -> None:
        self.places, self.turns = BoundedSemaphore(places), BoundedSemaphore(at_once)

    def enter(self, held: ExitStack) -> bool:
        """Waits for a turn, which lasts until `held` is closed. A full lane says no at once."""
        if not self.places.acquire(blocking=False):
            return False
        if not self.turns.acquire(timeout=LONGEST_WAIT):
            self.places.release()
            return False
        held.callback(self.places.release)
        held.callback(self.turns.release)
        return True


class RightOfWay:
    def __init__(self) -> None:
        self.users, self.changed = 0, Condition()

    @contextmanager
    def taken(self) -> Iterator[None]:
        with self.changed:
            self.users += 1
        try:
            yield
        finally:
            with self.changed:
                self.users -= 1
                self.changed.notify_all()

    def give_way(self, seconds: float) -> None:
        with self.changed:
            self.changed.wait_for(lambda: not self.users, seconds)

    def given(self) -> AbstractContextManager[None]:
        """All long work reads the database as it goes, so each query is a chance to give way."""
        resumed = time.thread_time()

        def before_query(execute: Callable[..., object], *query: object) -> object:
            nonlocal resumed
            # In a transaction, it may hold the very lock that the user waits for.
            if not connection.in_atomic_block:
                self.give_way(PATIENCE * (time.thread_time() - resumed))
                resumed = time.thread_time()
            return execute(*query)

        return connection.execute_wrapper(before_query)


class Held:
    """A download is made while it is sent, so it keeps its turn until the server closes it."""

    def __init__(self, chunks: Any, held: ExitStack) -> None:
        self.chunks, self.held = chunks, held

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.chunks)

    def close(self) -> None:
        self.held.close()

    def __del__(self) -> None:
        """A later middleware that fails drops the response without closing it."""
        self.close()


def is_signed_in(request: HttpRequest) -> bool:
    """Only a valid session or token counts, since anybody can send a made-up one."""
    if request.path_info.startswith("/api/") and token_sent_with(request):
        return True
    return request.user.is_authenticated


def lane_of(request: HttpRequest) -> str:
    if request.method == "POST" and request.path_info.startswith((reverse("login"), "/join/")):
        return "logins"
    return "files" if any(name in request.GET for name in FILE_PARAMETERS) else "pages"


def body_size(request: HttpRequest) -> int:
    length = request.headers.get("Content-Length", "")[:18]
    return int(length) if length.isdecimal() else 0


class AdmissionMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response, self.right_of_way = get_response, RightOfWay()
        self.lanes = {name: Lane(*size) for name, size in LANES.items()}

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # A site that is busy with readers is healthy, and must not be restarted.
        if request.path_info == reverse("health"):
            return self.get_response(request)
        try:
            if not is_signed_in(request):
                return self.admit(request)
        except OperationalError as error:
            return unavailable(request, error)
        with self.right_of_way.taken():
            return self.get_response(request)

    def admit(self, request: HttpRequest) -> HttpResponseBase:
        if body_size(request) > LARGEST_BODY:
            status = 401 if request.path_info.startswith("/api/") else 413
            return error_page(request, "Sign in to send this much.", status)
        with ExitStack() as held:
            if not self.lanes[lane := lane_of(request)].enter(held):
                return self.turn_away(request, lane, held)
            held.enter_context(self.right_of_way.given())
            response = self.get_response(request)
            if isinstance(response, StreamingHttpResponse):
                response.streaming_content = Held(response.streaming_content, held.pop_all())
            return response

    def turn_away(self, request: HttpRequest, lane: str, held: ExitStack) -> HttpResponseBase:
        """To say so on the reader's own page is a page's work, and takes a page's turn."""
        is_browser = "text/html" in request.headers.get("Accept", "")
        if is_browser and lane != "pages" and self.lanes["pages"].enter(held):
            held.enter_context(self.right_of_way.given())
            response = refuse(request, BUSY[lane], 429)
        else:
            response = not_now(request, BUSY[lane], 429)
            if lane == "pages" and request.method == "GET":
                response["Refresh"] = str(RETRY_AFTER)
        response["Retry-After"] = str(RETRY_AFTER)
        return response
