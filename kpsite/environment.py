"""Settings that come from the environment. Each is checked, and a wrong one is named."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from platformdirs import user_data_path

from corpus.errors import InputError


def home() -> Path:
    folder = Path(os.environ.get("KPSITE_HOME") or user_data_path("kpsite", appauthor=False))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def whole_number(name: str, default: int, most: int) -> int:
    value = os.environ.get(name) or str(default)
    if not (value.isdecimal() and 1 <= int(value) <= most):
        raise InputError(f"{name} must be a whole number from 1 to {most}, not {value!r}")
    return int(value)


def secret_key(folder: Path) -> str:
    if key := os.environ.get("KPSITE_SECRET_KEY"):
        return key
    path = folder / "secret_key"
    if not path.exists():
        # Linking a finished file means that processes which start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text()


def public_url() -> str:
    url = os.environ.get("KPSITE_PUBLIC_URL", "").rstrip("/")
    parts = urlsplit(url)
    if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.path):
        raise InputError(
            f"KPSITE_PUBLIC_URL must look like https://phrases.example.org, not {url!r}"
        )
    return url


def database(folder: Path) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL")
    if not url:
        return sqlite(folder / "kpsite.sqlite3")
    if not url.startswith(("postgres://", "postgresql://", "sqlite:///")):
        raise InputError("DATABASE_URL must start with postgresql:// or sqlite:///")
    try:
        config = dict(dj_database_url.parse(url, conn_max_age=60, conn_health_checks=True))
    except ValueError as error:
        raise InputError("DATABASE_URL is not a valid URL; percent-encode its password") from error
    return sqlite(Path(str(config["NAME"]))) if url.startswith("sqlite") else config


def sqlite(path: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(path),
        "CONN_MAX_AGE": 60,
        # Without IMMEDIATE, a transaction that reads and then writes fails instead of waiting.
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-16000",
        },
    }


def broker(folder: Path) -> tuple[str, dict[str, Any]]:
    """Celery's broker URL and transport options."""
    if url := os.environ.get("CELERY_BROKER_URL"):
        if not url.startswith(("redis://", "rediss://")):
            raise InputError("CELERY_BROKER_URL must start with redis:// or rediss://")
        return url, {"socket_connect_timeout": 1, "max_retries": 1, "interval_start": 0}
    queue = folder / "queue"
    queue.mkdir(exist_ok=True)
    return "filesystem://localhost", {
        "data_folder_in": str(queue),
        "data_folder_out": str(queue),
        "control_folder": str(queue / "control"),
        "polling_interval": 0.1,
    }
