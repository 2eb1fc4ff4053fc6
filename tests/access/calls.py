"""Every page and API call of the site, each as a request that passes validation."""

import json
import re
from dataclasses import dataclass, field

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import get_resolver

from kpsite.api.root import api

PARAMETER = re.compile(r"([\w-]+)/(<int:\w+>|\{\w+_id\})")
WORDS = {"<slug:token>": "x", "<slug:name>": "leaderboard", "<form>": "csv", "{source}": "supplied"}


@dataclass
class Call:
    route: str
    method: str
    pattern: str
    query: dict = field(default_factory=dict)
    body: object = None
    is_upload: bool = False

    def url(self, objects):
        url = PARAMETER.sub(lambda found: f"{found[1]}/{objects[found[1]].pk}", self.pattern)
        for parameter, word in WORDS.items():
            url = url.replace(parameter, word)
        return url

    def send(self, client, user, objects, query=()):
        url, options = self.url(objects), {"query_params": self.query | dict(query)}
        if self.is_upload:
            files = {name: SimpleUploadedFile("a.csv", b"a,b") for name in self.body}
            return client.post(url, files, **options)
        if self.body is not None:
            return client.generic(
                self.method, url, json.dumps(self.body), "application/json", **options
            )
        if self.method == "POST":
            # The workbench names its user, so that a later login cannot receive its decisions.
            return client.post(url, {"user": user.pk if user else ""}, **options)
        return client.generic(self.method, url, **options)


def page_calls(patterns=None, prefix="/"):
    for pattern in patterns or get_resolver().url_patterns:
        if not hasattr(pattern, "url_patterns"):
            for method in ("GET", "POST"):
                yield Call(pattern.name, method, f"{prefix}{pattern.pattern}")
        elif pattern.namespace != "api":
            yield from page_calls(pattern.url_patterns, f"{prefix}{pattern.pattern}")


def example(schema, definitions):
    """The smallest value that a JSON schema accepts."""
    if "$ref" in schema:
        return example(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if choices := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return example(choices[0], definitions)
    if "enum" in schema:
        return schema["enum"][0]
    if schema.get("type") == "object":
        properties = schema.get("properties", {})
        return {name: example(properties[name], definitions) for name in schema.get("required", [])}
    if schema.get("type") == "array":
        return [example(schema["items"], definitions)] * max(1, schema.get("minItems", 1))
    return {"string": "1", "boolean": True}.get(schema.get("type"), schema.get("minimum", 1))


def api_calls():
    schema = api.get_openapi_schema()
    definitions = schema["components"]["schemas"]
    for path, operations in schema["paths"].items():
        route = re.sub(r"\{\w+\}", "*", path.removeprefix("/api/v1"))
        for method, operation in operations.items():
            call = Call(f"{method.upper()} {route}", method.upper(), path)
            for parameter in operation["parameters"]:
                if parameter["in"] == "query" and parameter["required"]:
                    call.query[parameter["name"]] = example(parameter["schema"], definitions)
            for media, content in operation.get("requestBody", {}).get("content", {}).items():
                call.body, call.is_upload = example(content["schema"], definitions), "form" in media
            yield call
