"""A person's own review of a document, outside any campaign."""

from django.db import transaction

from annotation.models import Annotation, Item
from annotation.texts import language_of
from corpus.access import is_blinded
from corpus.models import Document, User
from extraction.models import Result


def ranked_result(document: Document, user: User) -> Result | None:
    """The default run's list. It would sway, or even tell, someone who annotates the document."""
    if is_blinded(user, document):
        return None
    return Result.objects.filter(document=document, run__is_default=True).first()


def review_of(document: Document, user: User) -> Annotation:
    """With the present suggestions noted as shown."""
    return review_showing(ranked_result(document, user), document, user)


def review_showing(result: Result | None, document: Document, user: User) -> Annotation:
    is_current = result and result.digest == document.digest
    language = result.language if result and is_current else language_of(document)
    own = Annotation.objects.filter(user=user, item__document=document, item__campaign=None)
    review = own.select_related("item").first()
    if not review or (review.item.label, review.item.language) != (document.label, language):
        review = _stored_review(document, user, language)
    known = set(review.suggestions)
    if result and (new := [each for each in result.keyphrases if each["phrase"] not in known]):
        method = result.provenance["method"]
        review.note_shown([{"phrase": each["phrase"], "method": method} for each in new])
    return review


@transaction.atomic
def _stored_review(document: Document, user: User, language: str) -> Annotation:
    item, _ = Item.objects.update_or_create(
        campaign=None,
        document=document,
        collection=document.collection,
        defaults={"label": document.label, "language": language},
    )
    defaults = {"annotator": user.username, "shown": []}
    return item.annotations.get_or_create(user=user, defaults=defaults)[0]
