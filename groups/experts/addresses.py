"""Every search has an address, however long its text."""

from urllib.parse import quote_plus

from django.core.exceptions import ValidationError
from django.http import HttpRequest

from corpus.errors import InputError
from groups.models import PastedText
from groups.store.scope import Scope

# Web servers commonly refuse a request line of more than 4,094 bytes.
LONGEST_IN_ADDRESS = 2500
TEXTS_KEPT = 1000


def fits_address(text: str) -> bool:
    return len(quote_plus(text)) <= LONGEST_IN_ADDRESS


def keep_text(scope: Scope, text: str) -> str:
    """The text's token. The public's texts cannot crowd out those of members."""
    texts = PastedText.objects.filter(collection=scope.collection, by_public=scope.public)
    if oldest_kept := texts.order_by("-pk").values_list("pk", flat=True)[TEXTS_KEPT - 1 :].first():
        texts.filter(pk__lte=oldest_kept).delete()
    return texts.create(collection=scope.collection, by_public=scope.public, text=text).token.hex


def text_of(request: HttpRequest, scope: Scope) -> str:
    """A member's text may be a confidential proposal, so its address works only for members."""
    if "text" not in request.GET:
        return request.GET.get("q", "").strip()
    texts = PastedText.objects.filter(collection=scope.collection)
    try:
        return (
            (texts.filter(by_public=True) if scope.public else texts)
            .get(token=request.GET["text"])
            .text
        )
    except (PastedText.DoesNotExist, ValidationError):
        raise InputError("The text of that search is not kept here. Paste it again.") from None
