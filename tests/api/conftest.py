import pytest
from django.test import Client

from corpus.accounts import issue_token
from extraction.runs import AUTOMATIC
from tests.worked_collection import add_courses, add_work


class Caller:
    """Calls as a program would, and checks each answer's status and any error's shape."""

    def __init__(self, user=None):
        headers = {"Authorization": f"Bearer {issue_token(user, 'test')}"} if user else {}
        self.client = Client(headers=headers, enforce_csrf_checks=True)

    def answer(self, response, status):
        assert response.status_code == status, response.getvalue()
        if status >= 400:
            assert set(response.json()["error"]) == {"code", "message", "fields"}
            return response.json()["error"]
        return response.getvalue() if response.streaming or status == 204 else response.json()

    def get(self, path, status=200, **query):
        return self.answer(self.client.get(f"/api/v1{path}", query), status)

    def upload(self, path, status, **fields):
        return self.answer(self.client.post(f"/api/v1{path}", fields), status)

    def send(self, method, path, body=None, status=200):
        call = getattr(self.client, method)
        return self.answer(call(f"/api/v1{path}", body or {}, "application/json"), status)

    def post(self, path, body=None, status=200):
        return self.send("post", path, body, status)


@pytest.fixture(autouse=True)
def only_the_default_run(monkeypatch):
    monkeypatch.delitem(AUTOMATIC, "rva")


@pytest.fixture
def api(db):
    return Caller


@pytest.fixture
def at(collection):
    return f"/collections/{collection.pk}"


@pytest.fixture
def courses(collection):
    return add_courses(collection)


@pytest.fixture
def world(collection, manager, annotator):
    return add_work(collection, manager, annotator)
