from functools import cached_property
from typing import Any

from django.http import HttpRequest
from ninja import NinjaAPI
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation
from ninja.parser import Parser

from kpsite.api.errors import Error, handle_errors
from kpsite.api.tokens import PersonalToken
from kpsite.api.views import Reference
from kpsite.json_input import read_json

RESOURCES = (
    *("extraction", "collections", "documents", "imports", "runs", "jobs", "groups", "profiles"),
    *("comparisons", "experts", "campaigns", "judgements", "gold", "reports", "lessons"),
    *("members", "authors", "hierarchies", "exports"),
)
DESCRIPTION = """
Make a [personal token](/account/tokens/), and send it as `Authorization: Bearer TOKEN`.
A call may do what you may do on the pages. Without a token, it reads what is published.
"""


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
