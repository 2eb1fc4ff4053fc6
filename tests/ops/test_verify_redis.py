"""`rediss://` against a real Redis, whose certificate is self-signed and names only localhost."""

import shutil
import subprocess
import sys

import pytest

from benchmarks.servers import free_port, wait_for_port
from tests.ops.commands import embedded, kpsite

pytestmark = pytest.mark.skipif(
    not (shutil.which("redis-server") and shutil.which("openssl")), reason="needs Redis and OpenSSL"
)
# Pages send through the first connection, and workers listen on the second.
CONNECT = """
from kpsite.celery import app
for connection in (app.connection_for_write(), app.connection_for_read()):
    try:
        print(connection.ensure_connection(max_retries=0).default_channel.client.ping())
    except Exception as error:
        print(error)
"""


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("redis"), free_port()
    make = (
        "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -keyout key.pem -out cert.pem "
        "-subj /CN=localhost -addext subjectAltName=DNS:localhost"
    )
    subprocess.run(make.split(), cwd=folder, check=True, capture_output=True)
    serve = (
        f"redis-server --bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no "
        "--tls-cert-file cert.pem --tls-key-file key.pem"
    )
    with subprocess.Popen(serve.split(), cwd=folder, stdout=subprocess.DEVNULL) as server:
        try:
            wait_for_port(port)
            yield {"port": port, "ca": folder / "cert.pem"}
        finally:
            server.kill()


@pytest.mark.parametrize(
    ("url", "is_in_system_store", "answer"),
    [
        ("localhost:{port}/0", False, "self-signed certificate"),
        ("localhost:{port}/0?ssl_check_hostname=true", False, "self-signed certificate"),
        ("localhost:{port}/0", True, "True"),
        ("127.0.0.1:{port}/0", True, "mismatch"),
        ("localhost:{port}/0?ssl_ca_certs={ca}", False, "True"),
        ("127.0.0.1:{port}/0?ssl_ca_certs={ca}", False, "mismatch"),
        ("127.0.0.1:{port}/0?ssl_cert_reqs=none", False, "True"),
    ],
)
def test_the_certificate_and_its_name_are_verified(
    redis, tmp_path, url, is_in_system_store, answer
):
    environment = embedded(tmp_path, CELERY_BROKER_URL=f"rediss://{url.format(**redis)}")
    if is_in_system_store:
        environment["SSL_CERT_FILE"] = str(redis["ca"])
    printed = subprocess.check_output([sys.executable, "-c", CONNECT], env=environment, text=True)
    assert [answer in line for line in printed.splitlines()] == [True, True], printed


@pytest.mark.parametrize("option", ["ssl_cert_reqs=Required", "ssl_ca_certs=/no/such.pem"])
def test_a_wrong_option_stops_the_start(redis, tmp_path, option):
    url = f"rediss://:hush@localhost:{redis['port']}/0?{option}"
    said = kpsite(embedded(tmp_path, CELERY_BROKER_URL=url), "worker", "--check").stderr.decode()
    assert option.partition("=")[0] in said and "hush" not in said and "Traceback" not in said
