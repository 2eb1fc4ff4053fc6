"""For each item, a value that changes whenever what was said about it does."""

from collections import defaultdict

from django.db.models import Count, Max, QuerySet

from annotation.models import Annotation, Item, Ruling


def work_stamps(items: QuerySet[Item]) -> dict[int, int]:
    """Of the items that several people have finished."""
    finished = Annotation.objects.finished().filter(item__in=items.values("pk")).order_by("pk")
    states = defaultdict(list)
    for state in finished.values_list("item", "pk", "version", "annotator"):
        states[state[0]].append(state)
    return {pk: hash(tuple(own)) for pk, own in states.items() if len(own) > 1}


def ruling_stamps(items: QuerySet[Item]) -> dict[int, tuple[int, int]]:
    """A ruling is never changed, only replaced by a new row."""
    rulings = Ruling.objects.filter(item__in=items.values("pk")).order_by().values_list("item")
    return {pk: (count, last) for pk, count, last in rulings.annotate(Count("pk"), Max("pk"))}
