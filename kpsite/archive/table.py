"""How one model's rows go into an archive."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import CASCADE, Field, ForeignKey, Model, Q, QuerySet
from pydantic import TypeAdapter

from corpus.models import Collection
from kpsite.archive.mentions import Translate


def owner_of(model: type[Model]) -> ForeignKey:
    """The key by which a row belongs to a collection, or to something that does."""
    keys = (each for each in model._meta.concrete_fields if isinstance(each, ForeignKey))
    return next(key for key in keys if not key.null and key.remote_field.on_delete is CASCADE)


def path_to_collection(model: type[Model]) -> str:
    if model is Collection:
        return "pk"
    key = owner_of(model)
    return f"{key.name}__{path_to_collection(key.related_model)}"


class Codec(NamedTuple):
    to_json: Callable[[bytes], Any]
    from_json: Callable[[Any], bytes]


@dataclass(frozen=True)
class Table:
    name: str
    model: type[Model]
    shapes: Mapping[str, Any] = field(default_factory=dict)
    """The type of each JSON field."""
    mentions: Mapping[str, Translate] = field(default_factory=dict)
    """The fields that hold ids without being foreign keys."""
    without: tuple[str, ...] = ()
    """Fields that start again from their defaults."""
    added: tuple[str, ...] = ()
    """Fields that older archives lack, and that then have their defaults."""
    is_added: bool = False
    """Older archives lack the whole table."""
    inline: Mapping[str, Codec] = field(default_factory=dict)
    """Small binary fields that go into the row's line as JSON, and so have a shape too."""
    only: Q = field(default_factory=Q)
    check: Callable[[Any], None] | None = None
    kind_at: str = ""
    """For rows that are about a document or a person: the lookup that says which."""

    @property
    def file_name(self) -> str:
        return f"{self.name}.jsonl"

    @cached_property
    def fields(self) -> dict[str, Field]:
        kept = (each for each in self.model._meta.concrete_fields if each.name not in self.without)
        return {each.name: each for each in kept if each.is_relation or not each.primary_key}

    @cached_property
    def validators(self) -> dict[str, TypeAdapter]:
        return {name: TypeAdapter(shape) for name, shape in self.shapes.items()}

    @property
    def rows(self) -> QuerySet[Any]:
        """With every field, where the model's own manager may defer some."""
        return QuerySet(self.model)

    def rows_in(self, collection: Collection) -> QuerySet:
        return self.rows.filter(self.only, **{path_to_collection(self.model): collection.pk})
