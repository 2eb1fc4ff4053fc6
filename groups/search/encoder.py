"""The sentence encoder: a BERT model from a hub, by name, or from a folder of the user's.

It runs on numpy, so that a web process can use it without loading torch.
"""

import hashlib
import json
import math
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from common.errors import InputError
from common.packing import pack, unpack
from extraction.vectors.word_vectors import unit

if TYPE_CHECKING:
    from tokenizers import Tokenizer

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


Matrix = NDArray[np.float32]
# The length that all-MiniLM-L6-v2 is published with. The rest of a text is not read.
MOST_TOKENS = 256
MOST_CHARACTERS = 20 * MOST_TOKENS
WORDS = "embeddings.word_embeddings.weight"


def pack_encoder(folder: Path) -> bytes:
    """A model's folder as one string of bytes, at half precision."""
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    config_file, tokenizer_file, weights_file = (folder / name for name in FILES)
    try:
        config = json.loads(config_file.read_bytes())
        tokenizer = json.loads(tokenizer_file.read_bytes())
        weights = {name.removeprefix("bert."): w for name, w in load_file(weights_file).items()}
    except (OSError, ValueError, TypeError, SafetensorError) as error:
        raise InputError(f"The encoder needs a readable {', '.join(FILES)}: {error}") from None
    if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
        raise InputError("The encoder must be a BERT model, as all-MiniLM-L6-v2 is.")
    names = sorted(name for name in weights if name.endswith((".weight", ".bias")))
    header = {"config": config, "tokenizer": json.dumps(tokenizer), "names": names}
    return pack(header, (weights[name].astype(np.float16) for name in names))


def version_of(packed: bytes) -> str:
    return hashlib.sha256(packed).hexdigest()[:16]


class Encoder:
    def __init__(
        self, config: Mapping[str, Any], tokenizer: "Tokenizer", weights: Mapping[str, NDArray]
    ) -> None:
        self.config, self.tokenizer, self.weights = config, tokenizer, weights
        tokenizer.no_padding()
        tokenizer.enable_truncation(min(MOST_TOKENS, config["max_position_embeddings"]))

    @classmethod
    def from_bytes(cls, packed: bytes | memoryview) -> Self:
        from tokenizers import Tokenizer

        header, arrays = unpack(packed)
        # Half of the model is its table of words, of which a text needs only a few rows.
        weights = {
            name: array.copy() if name == WORDS else np.ascontiguousarray(array.T, np.float32)
            for name, array in zip(header["names"], arrays, strict=True)
        }
        return cls(header["config"], Tokenizer.from_str(header["tokenizer"]), weights)

    def encode(self, text: str) -> Matrix:
        """The mean of the last layer over the text's tokens, at length 1."""
        states = self._embed(self.tokenizer.encode(text[:MOST_CHARACTERS]).ids)
        for number in range(self.config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._attend(states, f"{layer}.attention.self")
            states = self._add(states, attended, f"{layer}.attention.output")
            widened = _gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states = self._add(states, widened, f"{layer}.output")
        return unit(states.mean(axis=0))

    def _embed(self, ids: list[int]) -> Matrix:
        states = self.weights[WORDS][ids].astype(np.float32)
        states += self.weights["embeddings.position_embeddings.weight"].T[: len(ids)]
        states += self.weights["embeddings.token_type_embeddings.weight"].T[0]
        return self._normalise(states, "embeddings")

    def _attend(self, states: Matrix, name: str) -> Matrix:
        shape = len(states), self.config["num_attention_heads"], -1
        queries, keys, values = (
            self._linear(states, f"{name}.{part}").reshape(shape).transpose(1, 0, 2)
            for part in ("query", "key", "value")
        )
        attention = (queries / math.sqrt(keys.shape[2])) @ keys.transpose(0, 2, 1)
        attention -= attention.max(axis=2, keepdims=True)
        np.exp(attention, out=attention)
        mixed = attention @ values / attention.sum(axis=2, keepdims=True)
        return mixed.transpose(1, 0, 2).reshape(len(states), -1)

    def _add(self, states: Matrix, update: Matrix, name: str) -> Matrix:
        return self._normalise(states + self._linear(update, f"{name}.dense"), name)

    def _linear(self, states: Matrix, name: str) -> Matrix:
        result = states @ self.weights[f"{name}.weight"]
        result += self.weights[f"{name}.bias"]
        return result

    def _normalise(self, states: Matrix, name: str) -> Matrix:
        states -= states.mean(axis=1, keepdims=True)
        variance = np.square(states).mean(axis=1, keepdims=True)
        states /= np.sqrt(variance + self.config["layer_norm_eps"])
        states *= self.weights[f"{name}.LayerNorm.weight"]
        states += self.weights[f"{name}.LayerNorm.bias"]
        return states


def _gelu(values: Matrix) -> Matrix:
    """By Hendrycks and Gimpel's approximation, since numpy has no error function."""
    gate = np.square(values)
    gate *= 0.044715 * math.sqrt(2 / math.pi)
    gate += math.sqrt(2 / math.pi)
    gate *= values
    np.tanh(gate, out=gate)
    gate += 1
    gate *= values
    gate *= 0.5
    return gate
