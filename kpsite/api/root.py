"""The API as a whole: its resources, its parser, and knowing a caller by a personal token."""

from functools import cached_property
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from django.utils import timezone
from ninja import NinjaAPI
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation
from ninja.parser import Parser
from ninja.security import HttpBearer

from common.json_text import read_json
from corpus.access import Visitor
from corpus.accounts import USE_NOTED_EVERY, token_sent_with
from corpus.models import ApiToken, User
from kpsite.api.errors import Error, handle_errors
from kpsite.api.reference import Reference

RESOURCES = (
    *("extraction", "collections", "documents", "imports", "runs", "jobs", "groups", "profiles"),
    *("comparisons", "experts", "campaigns", "judgements", "gold", "reports", "lessons"),
    *("team", "authors", "hierarchies", "exports"),
)
DESCRIPTION = """
Make a [personal token](/account/tokens/), and send it as `Authorization: Bearer TOKEN`.
A call may do what you may do on the pages. Without a token, it reads what is published.
"""


class PersonalToken(HttpBearer):
    """A call without a token is an anonymous reader's.

    The session cookie never counts, so another site cannot make a browser call in its user's name.
    """

    def __call__(self, request: HttpRequest) -> Visitor | None:
        request.user = AnonymousUser()
        return super().__call__(request) if self.header in request.headers else request.user

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if not (found := token_sent_with(request)):
            return None
        now = timezone.now()
        if not found.used_at or now - found.used_at > USE_NOTED_EVERY:
            ApiToken.objects.filter(pk=found.pk).update(used_at=now)
        request.user = found.user
        return found.user


class StrictParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        return read_json(request.body)


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        return self.schema

    @cached_property
    def schema(self) -> OpenAPISchema:
        """Made once, since anybody may ask. Any operation may refuse, always in the same shape."""
        schema = super().get_openapi_schema()
        error = Error.model_json_schema(ref_template="#/components/schemas/{model}")
        schema["components"]["schemas"] |= {**error.pop("$defs"), "Error": error}
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
        for path in schema["paths"].values():
            for operation in path.values():
                operation["responses"]["4XX"] = {"description": "Refused", "content": content}
        return schema


api = Api(
    title="kpsite API",
    version="1",
    description=DESCRIPTION,
    urls_namespace="api",
    docs=Reference(),
    auth=PersonalToken(),
    parser=StrictParser(),
)
handle_errors(api)
for resource in RESOURCES:
    api.add_router("", f"kpsite.api.{resource}.router")
