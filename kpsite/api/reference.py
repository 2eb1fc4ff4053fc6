"""The API's reference page, made from its OpenAPI schema."""

from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

Schema = dict[str, Any]
LIMITS = {
    "default": "default",
    "minimum": "at least",
    "maximum": "at most",
    "maxLength": "longest",
    "maxItems": "most items",
}


def type_of(schema: Schema) -> list[dict[str, str]]:
    """A type in words. A part that names another shape is a link to it."""
    if "$ref" in schema:
        return [{"shape": schema["$ref"].rpartition("/")[2]}]
    if choices := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return [part for each in choices for part in ({"words": "or"}, *type_of(each))][1:]
    if "enum" in schema:
        return [{"words": " | ".join(f'"{value}"' for value in schema["enum"])}]
    if "items" in schema:
        return [{"words": "list of"}, *type_of(schema["items"])]
    if isinstance(values := schema.get("additionalProperties"), dict):
        return [{"words": "map to"}, *type_of(values)]
    is_file = schema.get("format") == "binary"
    return [{"words": "file" if is_file else schema.get("type", "anything")}]


def field_of(name: str, schema: Schema, is_required: bool) -> dict[str, Any]:
    # An optional field keeps its limits in the first of its alternatives.
    known = schema.get("anyOf", [{}])[0] | schema
    limits = [
        f"{label} {str(known[key]).lower() if isinstance(known[key], bool) else known[key]}"
        for key, label in LIMITS.items()
        if known.get(key) not in (None, "", [], {})
    ]
    about = {"type": type_of(schema), "description": schema.get("description", "")}
    return {"name": name, "is_required": is_required, "limits": limits, **about}


def fields_of(schema: Schema) -> list[dict[str, Any]]:
    required, properties = schema.get("required", ()), schema.get("properties", {})
    return [field_of(name, each, name in required) for name, each in properties.items()]


def contents_of(message: Schema, shapes: dict[str, Schema]) -> list[dict[str, Any]]:
    """Each form that a request or a response can take, with its fields."""
    contents = []
    for media, content in message.get("content", {}).items():
        schema = content.get("schema", {})
        fields = fields_of(shapes.get(schema.get("$ref", "").rpartition("/")[2], schema))
        contents.append({"media": media, "type": type_of(schema), "fields": fields})
    return contents


def call_of(method: str, path: str, operation: Schema, shapes: dict[str, Schema]) -> Schema:
    return operation | {
        "method": method.upper(),
        "path": path,
        "query": [
            field_of(each["name"], each["schema"], each["required"])
            for each in operation["parameters"]
            if each["in"] == "query"
        ],
        "bodies": contents_of(operation.get("requestBody", {}), shapes),
        "answers": [
            {"status": status, **response, "contents": contents_of(response, shapes)}
            for status, response in operation["responses"].items()
            if status != "4XX"
        ],
    }


class Reference(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        schema = api.get_openapi_schema()
        shapes, topics = schema["components"]["schemas"], defaultdict(list)
        for path, operations in schema["paths"].items():
            for method, operation in operations.items():
                topics[operation["tags"][0]].append(call_of(method, path, operation, shapes))
        context = {
            "topics": list(topics.items()),
            "shapes": [
                (name, type_of(shape), fields_of(shape)) for name, shape in sorted(shapes.items())
            ],
        }
        return render(request, "kpsite/api.html", context)
