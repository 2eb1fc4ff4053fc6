"""Signed-out readers take turns, and never hold up a signed-in user."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event

import pytest
import requests
from django.db import connection
from django.test import Client
from django.urls import reverse

from benchmarks.signed_out import SERVERS
from benchmarks.sites import Site, Visitor
from corpus.accounts import issue_token
from corpus.models import Collection
from kpsite import admission
from kpsite.environment import LANES, SIGNED_OUT_THREADS
from tests.access.calls import api_calls, page_calls

CROWD = 15


@pytest.fixture
def directory(collection):
    Collection.objects.update(published=True)
    return reverse("directory", args=[collection.pk])


@pytest.mark.parametrize("server", SERVERS)
def test_a_user_is_served_while_readers_fill_every_lane(
    server, worker_environment, manager, directory, tmp_path, settings, wait_until
):
    variables = {
        "DATABASE_URL": worker_environment["DATABASE_URL"],
        "PYTHONPATH": worker_environment["PYTHONPATH"],
        "DJANGO_SETTINGS_MODULE": "tests.ops.stalling",
        "KPSITE_SECRET_KEY": settings.SECRET_KEY,
        "KPSITE_WEB_PROCESSES": "1",
        "KPSITE_WORKER_PROCESSES": "1",
    }
    site = Site(tmp_path, tmp_path / "log", **variables)
    user, token = Visitor(site, manager), {"Authorization": f"Bearer {issue_token(manager, 'a')}"}
    asks = [
        lambda: Visitor(site).get(f"{directory}?stall"),
        lambda: Visitor(site).get(f"{directory}?stall&download=csv"),
        lambda: Visitor(site).post("/login/?stall"),
    ] * CROWD
    process = site.start(*SERVERS[server])
    try:
        wait_until(site.answers)
        with ThreadPoolExecutor(len(asks)) as pool, ExitStack() as stalled:
            stalled.callback((tmp_path / "go on").touch)
            crowd = [pool.submit(ask) for ask in asks]
            wait_until(lambda: sum(not each.done() for each in crowd) == SIGNED_OUT_THREADS)
            waiting = [each for each in crowd if not each.done()]
            assert {each.result().status_code for each in crowd if each.done()} == {429}
            for address in (directory, f"{directory}?download=csv"):
                assert user.get(address).status_code == 200
            assert requests.get(f"{site.url}/api/v1/collections", headers=token).ok
            assert user.get("/healthz").json()["database"]
            assert not any(each.done() for each in waiting)
        assert {each.result().status_code for each in waiting} == {200}
        assert Visitor(site).get(f"{directory}?download=csv").status_code == 200
    finally:
        site.stop(process)


def test_no_route_does_any_work_for_a_reader_outside_a_lane(
    collection, monkeypatch, django_assert_num_queries
):
    class Anything(dict):
        def __missing__(self, name):
            return collection

    monkeypatch.setattr(admission, "LANES", dict.fromkeys(LANES, (0, 0)))
    client = Client()
    with django_assert_num_queries(0):
        for call in (*page_calls(), *api_calls()):
            if call.route != "health":
                response = call.send(client, None, Anything())
                assert (response.status_code, response["Retry-After"]) == (429, "5"), call.route


def test_a_made_up_session_or_token_is_a_readers(db, monkeypatch, settings):
    monkeypatch.setattr(admission, "LANES", dict.fromkeys(LANES, (0, 0)))
    client = Client(headers={"Authorization": "Bearer kp_invented"})
    client.cookies[settings.SESSION_COOKIE_NAME] = "a" * 32
    assert client.get("/").status_code == 429
    assert client.get("/api/v1/collections").json()["error"]["code"] == "too_many_requests"


def test_a_download_keeps_its_turn_until_it_is_sent(directory, monkeypatch):
    monkeypatch.setattr(admission, "LONGEST_WAIT", 0)
    client = Client(headers={"Accept": "text/html"})
    first = client.get(directory, {"download": "csv"})
    second = client.get(directory, {"download": "csv", "q": "Ada"})
    assert second.status_code == 429
    assert "Other downloads" in second.text and 'value="Ada"' in second.text
    assert client.get(directory).status_code == 200
    assert b"person" in first.getvalue()
    assert b"person" in client.get(directory, {"download": "csv"}).getvalue()


def test_a_reader_cannot_send_a_large_body(directory, collection, manager, client, client_of):
    experts, sent = reverse("experts", args=[collection.pk]), {"x": "a" * admission.LARGEST_BODY}
    assert client.post(experts, sent).status_code == 413
    assert client_of(manager).post(experts, sent).status_code == 302


def test_a_readers_query_waits_for_the_user(transactional_db, monkeypatch):
    monkeypatch.setattr(admission, "PATIENCE", 10**9)
    right_of_way, order, started = admission.RightOfWay(), [], Event()

    def read():
        with right_of_way.given():
            started.set()
            Collection.objects.count()
        order.append("reader")
        connection.close()

    with ThreadPoolExecutor(1) as pool, right_of_way.taken():
        reader = pool.submit(read)
        started.wait()
        with pytest.raises(TimeoutError):
            reader.result(0.2)
        order.append("user")
    assert order == ["user", "reader"]


def test_a_reader_gets_on_even_if_users_never_pause(transactional_db):
    right_of_way = admission.RightOfWay()
    with right_of_way.taken(), right_of_way.given():
        assert Collection.objects.count() == 0
