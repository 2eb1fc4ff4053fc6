"""What the resources share: ids, paging, files and asking before a deletion."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any, Generic, TypeVar

from django.db.models import Model, QuerySet
from django.http import HttpRequest
from ninja import Field, Schema, Status
from ninja.errors import HttpError
from pydantic import ConfigDict

from common.human_work import Loss

T = TypeVar("T")
Id = Annotated[int, Field(ge=1, le=2**53)]
NO_CONTENT = Status(204, None)
FILE_CONTENT = {"*/*": {"schema": {"type": "string", "format": "binary"}}}
GIVES_A_FILE = {"responses": {200: {"description": "The file", "content": FILE_CONTENT}}}


class Input(Schema):
    """A misspelt field is refused, where ignoring it would give a wrong result."""

    model_config = ConfigDict(extra="forbid")


class Paging(Schema):
    page: int = Field(1, ge=1, le=10**9)
    page_size: int = Field(50, ge=1, le=200)


class Page(Schema, Generic[T]):
    count: int
    next: str | None = Field(description="The address of the following page, if there is one.")
    items: list[T]


def page_of(
    request: HttpRequest, paging: Paging, rows: Any, show: Callable[[list], Iterable] = list
) -> dict[str, Any]:
    """`show` turns the page's rows into its items, all at once, so that it can query in bulk."""
    count = rows.count() if isinstance(rows, QuerySet) else len(rows)
    stop = paging.page * paging.page_size
    query = request.GET.copy()
    query["page"] = str(paging.page + 1)
    return {
        "count": count,
        "next": f"{request.path}?{query.urlencode()}" if stop < count else None,
        "items": list(show(list(rows[stop - paging.page_size : stop]))),
    }


def delete_if_confirmed(
    doomed: Model, confirm: bool, delete: Callable[[], object] | None = None
) -> Status:
    if not confirm and (loss := Loss.of(doomed)).agreement:
        work = [f"This would delete {', '.join(loss.work)}."] if loss.work else []
        effects = (each.effect for each in loss.dependants)
        raise HttpError(409, " ".join([*work, *effects, "Add confirm=true to go on."]))
    (delete or doomed.delete)()
    return NO_CONTENT
