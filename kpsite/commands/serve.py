"""`kpsite serve`: the site and a worker, on a port that others can be told of."""

import argparse
import errno
import ipaddress
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from common.errors import InputError
from kpsite import environment
from kpsite.boot import get_ready, open_database

LOOPBACK = "127.0.0.1"
WEB_THREADS = 8 + environment.SIGNED_OUT_THREADS
# A browser keeps six connections open, and one beyond the limit waits until an idle one is closed.
MOST_CONNECTIONS = 600
IDLE_SECONDS = 30
LARGEST_REQUEST = 4 * 2**30


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--demo", action="store_true", help="load an invented sample, once")
    parser.add_argument(
        "--host", default=LOOPBACK, help="the address to listen on; 0.0.0.0 admits your network"
    )


def start_worker() -> subprocess.Popen[bytes]:
    """The worker leads its own process group, and ends when our end of its input closes."""
    command = [sys.executable, "-m", "kpsite", "worker", "--until-input-ends"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)


@contextmanager
def supervised_worker() -> Iterator[None]:
    from corpus.jobs.workers import kill_stalled_children

    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            with start_worker() as worker:
                while not stopping.wait(1) and worker.poll() is None:
                    pass
            # If it was killed, its children are still there.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(worker.pid, signal.SIGKILL)

    threading.Thread(target=kill_stalled_children, daemon=True).start()
    supervisor = threading.Thread(target=supervise)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def run(args: argparse.Namespace) -> None:
    listener = listen(args.host, environment.port())
    url = url_of(listener, args.host)
    if args.host != LOOPBACK:
        os.environ["KPSITE_NETWORK_URL"] = url
    open_database()
    import waitress

    from kpsite.demo import load_demo
    from kpsite.wsgi import application

    if args.demo:
        load_demo()
    url = environment.public_url() or url
    first_steps = get_ready(url)
    server = waitress.create_server(
        application,
        sockets=[listener],
        threads=WEB_THREADS,
        connection_limit=MOST_CONNECTIONS,
        channel_timeout=IDLE_SECONDS,
        cleanup_interval=5,
        asyncore_use_poll=True,
        max_request_body_size=LARGEST_REQUEST,
        # `kpsite.proxy` decides how far to trust them.
        clear_untrusted_proxy_headers=False,
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with supervised_worker():
        print(f"kpsite is running at {url}/ (Ctrl-C stops it)\n{first_steps}", end="", flush=True)
        server.run()


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"port {port} is in use. Stop the other program, or set KPSITE_PORT to a free port."
            ) from error
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from error


def own_address() -> str:
    running = {name for name, status in psutil.net_if_stats().items() if status.isup}
    addresses = (
        ipaddress.ip_address(address.address)
        for name, found in psutil.net_if_addrs().items()
        for address in found
        if name in running and address.family == socket.AF_INET
    )
    shared = (a for a in addresses if not (a.is_loopback or a.is_link_local))
    return str(next(shared, socket.gethostname()))


def url_of(listener: socket.socket, host: str) -> str:
    address, port = listener.getsockname()[:2]
    if ipaddress.ip_address(address).is_unspecified:
        host = own_address()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
