import time
from typing import Any

from django.conf import settings
from django.http import HttpRequest

from corpus.models import Worker

# The site answers before the worker that was started with it does.
WORKER_DUE = time.monotonic() + 30


def lacks_worker() -> bool:
    return time.monotonic() > WORKER_DUE and not Worker.objects.alive().exists()


def site(request: HttpRequest) -> dict[str, Any]:
    """`may` and `collection` come from the access check, so only a permitted page has them."""
    access = getattr(request, "access", None)
    return {
        "may": access,
        "collection": access and access.collection,
        "lacks_worker": lacks_worker,
        "is_local_only": not settings.SHARED_URL,
    }
