"""The site's own settings, pointed at a throwaway data folder and database."""

import atexit
import os
import shutil
import tempfile
from urllib.parse import urlsplit

os.environ["KPSITE_HOME"] = tempfile.mkdtemp(prefix="kpsite-test-")
atexit.register(shutil.rmtree, os.environ["KPSITE_HOME"], ignore_errors=True)
if os.environ.get("CELERY_BROKER_URL") and "PYTEST_XDIST_WORKER" in os.environ:
    # Parallel test processes each get a Redis database, or their workers would steal wake-ups.
    number = int(os.environ["PYTEST_XDIST_WORKER"].removeprefix("gw"))
    broker = urlsplit(os.environ["CELERY_BROKER_URL"])
    os.environ["CELERY_BROKER_URL"] = broker._replace(path=f"/{number + 1}").geturl()
os.environ["KPSITE_ENCODER"] = "off"
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Playwright keeps an event loop running in the thread that the tests query from.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from kpsite.settings import *  # noqa: E402, F403
from kpsite.settings import DATABASES, KPSITE_HOME  # noqa: E402

# On disk, so that a worker process can open it too.
DATABASES["default"]["TEST"] = {
    "NAME": str(KPSITE_HOME / "test.sqlite3")
    if "sqlite" in DATABASES["default"]["ENGINE"]
    else f"test_kpsite_{os.getpid()}"
}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
