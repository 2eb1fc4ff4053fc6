"""Where the sentence encoder comes from: a model hub, by name, or a folder of the user's."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from corpus.errors import InputError

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
OFF = "off"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
MEGABYTE = 10**6
STEP = 5 * MEGABYTE
Progress = Callable[[int, int], object]


def encoder_name() -> str:
    return os.environ.get("KPSITE_ENCODER") or DEFAULT_ENCODER


def fetch_encoder(name: str, progress: Progress) -> Path:
    """The folder with the model's files. `progress` hears the megabytes done and to do."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import httpx

    with suppress(OSError, ValueError):
        cached = [hf_hub_download(name, file, local_files_only=True) for file in FILES]
        return Path(cached[0]).parent
    try:
        fetched = [hf_hub_download(name, file, tqdm_class=_meter(progress)) for file in FILES]
    except (OSError, ValueError, httpx.HTTPError) as error:
        cause = str(error).strip().partition("\n")[0][:200]
        raise InputError(f"The sentence encoder {name} could not be fetched: {cause}") from None
    return Path(fetched[0]).parent


def _meter(progress: Progress) -> Any:
    from tqdm import tqdm

    class Meter(tqdm):
        n: float

        def __init__(
            self, *_: object, total: int | None = None, initial: int = 0, **__: object
        ) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            before, self.n = self.n, self.n + (n or 0)
            if self.total and self.n // STEP > before // STEP:
                progress(int(self.n) // MEGABYTE, int(self.total) // MEGABYTE)

    return Meter
