from django.utils.html import strip_tags

from kpsite.api.reference import field_of
from kpsite.api.root import api


def test_the_reference_has_every_call_and_no_broken_link(client, db):
    page = client.get("/api/v1/docs").text
    text = strip_tags(page)
    for path, operations in api.get_openapi_schema()["paths"].items():
        assert all(f"{method.upper()}{path}" in text for method in operations)
    linked = {part.partition('"')[0] for part in page.split('href="#')[1:]}
    assert [name for name in linked if f'id="{name}"' not in page] == []


def test_an_optional_field_shows_its_type_and_limits():
    schema = {"anyOf": [{"type": "integer", "minimum": 0}, {"type": "null"}], "default": 10}
    field = field_of("top", schema, is_required=False)
    assert [part["words"] for part in field["type"]] == ["integer", "or", "null"]
    assert field["limits"] == ["default 10", "at least 0"]
