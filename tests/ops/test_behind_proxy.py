import pytest
from django.urls import reverse

from common.errors import InputError
from kpsite import environment
from kpsite.proxy import client_address
from tests.factories import PASSWORD
from tests.ops.commands import embedded, output_of

PUBLIC = "https://phrases.example.org"


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "proxies", "client"),
    [
        ("127.0.0.1", "192.0.2.7", 1, "192.0.2.7"),
        ("172.18.0.1", "192.0.2.99, 192.0.2.7", 1, "192.0.2.7"),
        ("127.0.0.1", "2001:DB8::1, 10.0.0.2", 2, "2001:db8::1"),
        ("127.0.0.1", "192.0.2.7", 0, "127.0.0.1"),
        ("127.0.0.1", "192.0.2.7", 2, "127.0.0.1"),
        ("127.0.0.1", "", 1, "127.0.0.1"),
        ("127.0.0.1", "unknown", 1, "127.0.0.1"),
    ],
)
def test_only_what_our_proxies_wrote_is_believed(peer, forwarded_for, proxies, client):
    assert client_address(peer, forwarded_for, proxies) == client


def test_wrong_passwords_lock_out_their_sender_and_not_the_proxy(viewer, client, settings):
    settings.PROXIES = 1

    def log_in(password, forwarded_for):
        form = {"username": viewer.username, "password": password}
        return client.post(reverse("login"), form, headers={"X-Forwarded-For": forwarded_for})

    for attempt in range(settings.AXES_FAILURE_LIMIT):
        log_in("wrong", f"192.0.2.{attempt}, 198.51.100.1")
    assert log_in(PASSWORD, "198.51.100.1").status_code == 429
    assert log_in(PASSWORD, "198.51.100.2").status_code == 302


def test_only_what_the_proxy_calls_http_is_redirected(db, client, settings):
    settings.SECURE_SSL_REDIRECT, settings.SECURE_SSL_HOST = True, "phrases.example.org"
    assert client.get("/login/").status_code == 200
    assert client.get("/login/", headers={"X-Forwarded-Proto": "http"}).url == f"{PUBLIC}/login/"


def test_the_public_url_alone_satisfies_the_deployment_check(tmp_path):
    site = embedded(tmp_path, KPSITE_PUBLIC_URL=PUBLIC)
    assert b"no issues" in output_of(site, "manage", "check", "--deploy", "--fail-level=WARNING")


@pytest.mark.parametrize("typed", ["HTTPS://Phrases.Example.org/", f"{PUBLIC}:443 "])
def test_the_public_url_is_spelt_as_browsers_send_it(monkeypatch, typed):
    monkeypatch.setenv("KPSITE_PUBLIC_URL", typed)
    assert environment.public_url() == PUBLIC


@pytest.mark.parametrize(
    ("name", "value", "read"),
    [
        ("KPSITE_PUBLIC_URL", f"{PUBLIC}/kpsite", environment.public_url),
        ("KPSITE_PUBLIC_URL", f"{PUBLIC}:port", environment.public_url),
        ("KPSITE_STORAGE", '{"BACKEND": "absent.Storage"}', environment.storage),
        ("KPSITE_STORAGE", "s3", environment.storage),
        ("KPSITE_SECRET_KEY", "short", lambda: environment.secret_key(environment.home())),
        ("KPSITE_HOME", __file__, environment.home),
        ("DATABASE_URL_FILE", f"{__file__}.absent", lambda: environment.secret("DATABASE_URL")),
    ],
)
def test_a_wrong_setting_is_named(monkeypatch, name, value, read):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=name):
        read()
