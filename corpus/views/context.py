from typing import Any

from django.http import HttpRequest

from corpus.models import Worker


def site(request: HttpRequest) -> dict[str, Any]:
    """`may` and `collection` come from the access check, so only a permitted page has them."""
    access = getattr(request, "access", None)
    return {
        "may": access,
        "collection": access and access.collection,
        "worker_alive": Worker.objects.alive().exists,
    }
