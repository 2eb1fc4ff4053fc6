"""A report's items, as one reader may see them."""

from collections.abc import Iterable, Iterator

from django.db.models import Q

from annotation.blinding import Blindfold
from corpus.access import blinded_documents
from corpus.models import Authorship, User
from evaluation.models import Report, ReportItem, Status
from evaluation.models.reports import ItemQuerySet
from evaluation.tables.table import Cell, percent
from groups.models import Kind

FILTERS = {
    "scored": ("Scored", Q(status=Status.SCORED)),
    "failed": ("A method failed", Q(has_failure=True)),
    "changed": ("Changed since", Q(has_changed=True, status=Status.SCORED)),
    **{s.value: (s.label, Q(status=s)) for s in (Status.LEARNED, Status.NO_GOLD, Status.GONE)},
}


def visible_items(report: Report, user: User) -> ItemQuerySet:
    """Without those whose gold the user must not see while a campaign is open."""
    hidden = blinded_documents(user, report.collection)
    if not hidden.exists():
        return report.items.all()
    items = report.items.exclude(document__in=hidden)
    if report.member_kind == Kind.PERSON:
        authors = Authorship.objects.filter(document__in=hidden).values("person")
        items = items.exclude(person__in=authors).exclude(person=None)
    # People, whose papers may have gone to others since, and documents that were deleted.
    untraced = list(items.filter(document=None).values_list("pk", "papers", "label"))
    if not untraced:
        return items
    blindfold = Blindfold(user, report.collection)
    covered = []
    for pk, papers, label in untraced:
        title = label.rpartition(" · ")[0] if report.member_kind else label
        if blindfold.covers(papers or (), title):
            covered.append(pk)
    return items.exclude(pk__in=covered)


def scores_of(items: Iterable[ReportItem], column: int) -> list[tuple[ReportItem, list[float]]]:
    """Each item with each contestant's score in percent, if it was scored."""
    return [(item, [percent(own[column]) for own in item.scores]) for item in items]


def item_rows(report: Report, user: User) -> Iterator[list[Cell]]:
    """Every score of every method on every item, under a header."""
    yield ["id", "item", "method", *report.metrics, "phrases"]
    items = visible_items(report, user).scored()
    for name, label, scores, guesses in items.values_list(
        "document__external_id", "label", "scores", "guesses"
    ).iterator():
        for method, own, phrases in zip(report.names, scores, guesses, strict=True):
            yield [name or "", label, method, *own, "; ".join(phrases)]
