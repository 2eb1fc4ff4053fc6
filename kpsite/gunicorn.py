"""The web server for teams: `gunicorn --config python:kpsite.gunicorn`."""

import gc
import os
import sys

from common.errors import InputError
from kpsite import environment
from kpsite.boot import get_ready, start_django

wsgi_app = "kpsite.wsgi:application"
worker_class = "gthread"
threads = 4 + environment.SIGNED_OUT_THREADS
# `kpsite.proxy` decides how far to trust a proxy's headers.
secure_scheme_headers: dict[str, str] = {}
control_socket_disable = True
# Pages are imported once, before the processes fork, and those share the memory.
preload_app = True

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")
try:
    bind = f"127.0.0.1:{environment.port()}"
    workers = environment.whole_number("KPSITE_WEB_PROCESSES", environment.PROCESSES, most=256)
    start_django()
except InputError as error:
    sys.exit(f"kpsite: {error}")


def when_ready(server: object) -> None:
    from django.conf import settings
    from django.db import connections
    from django.urls import reverse

    reverse("home")
    try:
        print(get_ready(settings.PUBLIC_URL or f"http://localhost:{environment.port()}"), end="")
    except InputError as error:
        sys.exit(f"kpsite: {error}")
    sys.stdout.flush()
    connections.close_all()
    # Or the collector would walk all that was imported, which stalls a process and unshares it.
    gc.freeze()
