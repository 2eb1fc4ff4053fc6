"""Settings that come from the environment. Each is checked, and a wrong one is named."""

import json
import os
import secrets
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import dj_database_url
from platformdirs import user_data_path

from common.errors import InputError

PROCESSES = min(4, max(2, os.cpu_count() or 2))
# Signed-out requests of each kind in one web process: how many may be there, and how many at work.
LANES = {"pages": (10, 2), "files": (2, 1), "logins": (3, 1)}
SIGNED_OUT_THREADS = sum(places for places, _ in LANES.values())
SHORTEST_KEY = 50
USUAL_PORTS = {"http": 80, "https": 443}


def home() -> Path:
    folder = Path(os.environ.get("KPSITE_HOME") or user_data_path("kpsite", appauthor=False))
    folder = folder.expanduser().resolve()
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"KPSITE_HOME must be a folder that can be written to, not {folder}")
    return folder


def secret(name: str) -> str:
    """The variable or, as Docker's secrets come, the file that `name`_FILE points to."""
    if not (path := os.environ.get(f"{name}_FILE")):
        return os.environ.get(name, "")
    try:
        return Path(path).read_text().strip()
    except OSError as error:
        raise InputError(f"{name}_FILE: cannot read {path}: {error.strerror}") from error


def whole_number(name: str, default: int, most: int, least: int = 1) -> int:
    value = os.environ.get(name) or str(default)
    if not (value.isdecimal() and least <= int(value) <= most):
        raise InputError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return int(value)


def secret_key(folder: Path) -> str:
    if key := secret("KPSITE_SECRET_KEY"):
        if len(key) < SHORTEST_KEY:
            raise InputError(f"KPSITE_SECRET_KEY must have at least {SHORTEST_KEY} characters")
        return key
    path = folder / "secret_key"
    if not path.exists():
        # Linking a finished file means that processes which start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text()


def port() -> int:
    return whole_number("KPSITE_PORT", 8000, most=65535)


def public_url() -> str:
    """Spelt as a browser spells it in the Origin header, with which it is compared."""
    if not (url := os.environ.get("KPSITE_PUBLIC_URL", "").strip().rstrip("/")):
        return ""
    with suppress(ValueError):
        parts = urlsplit(url)
        has_more = parts.path or parts.query or parts.fragment or parts.username
        if parts.scheme in USUAL_PORTS and parts.hostname and not has_more:
            host = parts.hostname.encode("idna").decode()
            number = "" if parts.port in (None, USUAL_PORTS[parts.scheme]) else f":{parts.port}"
            return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{number}"
    raise InputError(f"KPSITE_PUBLIC_URL must look like https://phrases.example.org, not {url!r}")


def storage() -> dict[str, Any]:
    """The entry of Django's STORAGES that holds uploads."""
    if not (text := secret("KPSITE_STORAGE")):
        return {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    with suppress(ValueError, LookupError, TypeError, AttributeError, ImportError):
        entry = json.loads(text)
        if find_spec(entry["BACKEND"].rpartition(".")[0]):
            return entry
    raise InputError('KPSITE_STORAGE must be JSON with an installed "BACKEND", and its "OPTIONS"')


def database(folder: Path, url: str) -> dict[str, Any]:
    if not url:
        return sqlite(folder / "kpsite.sqlite3")
    if not url.startswith(("postgres://", "postgresql://", "sqlite:///")):
        raise InputError("DATABASE_URL must start with postgresql:// or sqlite:///")
    try:
        config: dict[str, Any] = dict(
            dj_database_url.parse(url, conn_max_age=60, conn_health_checks=True)
        )
    except ValueError as error:
        raise InputError("DATABASE_URL is not a valid URL; percent-encode its password") from error
    if url.startswith("sqlite"):
        return sqlite(Path(str(config["NAME"])))
    if not config["NAME"]:
        raise InputError("DATABASE_URL must end with the database's name")
    config.setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
    if worker := os.environ.get("KPSITE_WORKER_NAME"):
        # By this, other workers can end its transactions if it stalls.
        config["OPTIONS"]["application_name"] = f"kpsite worker {worker}"
    return config


def sqlite(path: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(path),
        "CONN_MAX_AGE": 60,
        # Without IMMEDIATE, a transaction that reads and then writes fails instead of waiting.
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            # Each thread has a cache. The limit is on all of a process's together.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-16000; "
            f"PRAGMA soft_heap_limit={100 * 2**20}",
        },
    }


def check_tls_options(url: str) -> None:
    """kombu takes a misspelt `ssl_cert_reqs` to mean that nothing is verified."""
    options = dict(parse_qsl(url.partition("?")[2]))
    known = ("required", "optional", "none", "CERT_REQUIRED", "CERT_OPTIONAL", "CERT_NONE")
    if options.get("ssl_cert_reqs", "required") not in known:
        raise InputError("CELERY_BROKER_URL: ssl_cert_reqs must be required or none")
    for name in ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile"):
        if name in options and not os.access(options[name], os.R_OK):
            raise InputError(f"CELERY_BROKER_URL: cannot read {name}, {options[name]}")


def broker(folder: Path) -> tuple[str, dict[str, Any]]:
    """Celery's broker URL and transport options."""
    if url := secret("CELERY_BROKER_URL"):
        if not url.startswith(("redis://", "rediss://")):
            raise InputError("CELERY_BROKER_URL must start with redis:// or rediss://")
        check_tls_options(url)
        return url, {"socket_connect_timeout": 1, "max_retries": 1, "interval_start": 0}
    queue = folder / "queue"
    queue.mkdir(exist_ok=True)
    return "filesystem://localhost", {
        "data_folder_in": str(queue),
        "data_folder_out": str(queue),
        "polling_interval": 0.1,
    }
