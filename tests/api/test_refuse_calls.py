import gzip
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (b"{", 400, "not valid JSON"),
        (b"[" * 5000, 400, "not valid JSON"),
        (b'{"text": "\\ud800"}', 400, "not valid JSON"),
        (b'{"text": "a\\u0000"}', 400, "NUL"),
        (b'{"text": 3}', 422, "^text: "),
        (b'{"text": "a", "metod": "rva"}', 422, "^metod: "),
        (b'{"text": "a", "settings": {"vectors_file": "a.txt"}}', 422, "^settings.vectors_file: "),
        (b'{"text": "a", "settings": {"top": -1}}', 400, "Number of phrases"),
        (b'{"text": "a", "method": "tfidf"}', 400, "fitted on a collection"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_one_clear_line(api, viewer, body, status, message):
    assert re.search(message, api(viewer).post("/extract", body, status)["message"])


def test_errors_outside_any_operation_have_the_same_shape(api, viewer, settings):
    caller = api(viewer)
    assert caller.get("/nothing", 404)["code"] == "not_found"
    assert caller.get("/extract", 405)["code"] == "method_not_allowed"
    assert caller.get("/collections", 400, q="\0")["code"] == "bad_input"
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10
    assert caller.post("/extract", {"text": "tidal turbines"}, 413)["code"] == "too_large"


def test_a_table_that_is_cut_short_is_bad_input(api, curator, at):
    table = SimpleUploadedFile("groups.csv.gz", gzip.compress(b"group,member\na,b\n")[:12])
    assert "cut short" in api(curator).upload(f"{at}/groups/table", 400, table=table)["message"]
