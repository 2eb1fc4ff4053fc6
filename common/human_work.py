"""What a deletion would do: the human work that goes with it, and what depends on it.

A model that holds such work says so with `human_work = Q(...)`: the filter picks the rows that
count, and `Q()` counts them all.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import CASCADE, ManyToOneRel, Model, Q


def cascades(model: type[Model], path: str, seen: frozenset[type]) -> Iterator[tuple[type, str]]:
    """Each model that is deleted along with `model`, and the lookup that leads back from it."""
    yield model, path
    for relation in model._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel) and relation.on_delete is CASCADE:
            child = relation.field.model
            if child not in seen:
                yield from cascades(child, f"{relation.field.name}__{path}", seen | {child})


def human_work_in(holder: Model) -> list[str]:
    """For instance `["12 judgements", "1 profile correction"]`."""
    reached: dict[type[Model], Q] = defaultdict(Q)
    for model, path in cascades(type(holder), "pk", frozenset([type(holder)])):
        if hasattr(model, "human_work"):
            reached[model] |= Q(**{path: holder.pk})
    found = []
    for model, within in reached.items():
        if count := model._default_manager.filter(within, model.human_work).count():  # type: ignore[attr-defined]
            meta = model._meta
            name = getattr(model, "human_work_name", meta.verbose_name)
            found.append(f"{count:,} {name}{'' if count == 1 else 's'}")
    return found


class Dependant(NamedTuple):
    effect: str
    """A sentence that says what the deletion does to it."""
    is_human_work: bool
    """Then the API asks first too."""


# Each rule finds what outlives an object but was made with it. Apps add theirs in `ready()`.
dependant_rules: list[Callable[[Model], Iterable[Dependant]]] = []


@dataclass(frozen=True)
class Loss:
    work: list[str]
    dependants: list[Dependant]

    @classmethod
    def of(cls, doomed: Model) -> "Loss":
        dependants = [each for rule in dependant_rules for each in rule(doomed)]
        return cls(human_work_in(doomed), dependants)

    @property
    def needed_by(self) -> list[str]:
        return [each.effect for each in self.dependants if each.is_human_work]

    @property
    def agreement(self) -> str:
        """What someone must have been shown. It is empty if no human work is touched."""
        return ", ".join([*self.work, *self.needed_by])
