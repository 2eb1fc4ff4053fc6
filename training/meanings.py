"""Distils word vectors: each word is encoded alone, and the main components are kept."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from corpus.readers.record import Record
from extraction.ranker.knowledge import MEANING_DIMENSIONS, MEANING_SCALE
from extraction.ranker.shipped import MEANINGS_FILE
from extraction.text.hashes import hash_keys
from extraction.text.keys import word_key
from extraction.text.languages import english_tags
from extraction.text.tokens import tokenise
from extraction.vectors.word_vectors import unit

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
RAREST_WORD = 5
BATCH = 256


def vocabulary(records: Iterable[Record], encoder_words: Iterable[str]) -> list[str]:
    """The keys of the corpora's recurring words, and of everyday ones that they lack."""
    counts: Counter[str] = Counter()
    for record in records:
        tokens = tokenise(record.text)
        counts.update({tokens.keys[word] for word in set(tokens.ids[tokens.is_word].tolist())})
    everyday = [w for w, tag in english_tags().items() if tag in {"NN", "NNS", "JJ", "VBG"}]
    everyday += [word for word in encoder_words if word.isascii() and word.isalpha()]
    recurring = {key for key, count in counts.items() if count >= RAREST_WORD}
    return sorted(recurring | {word_key(word, "en") for word in everyday})


def train_meanings(records: Sequence[Record]) -> None:
    from transformers import AutoModel, AutoTokenizer

    tokeniser, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    keys = vocabulary(records, tokeniser.get_vocab())
    keys.sort(key=lambda key: len(tokeniser.tokenize(key)))
    encoded = []
    with torch.inference_mode():
        for start in range(0, len(keys), BATCH):
            batch = tokeniser(keys[start : start + BATCH], padding=True, return_tensors="pt")
            states = encoder(**batch).last_hidden_state * batch["attention_mask"][..., None]
            encoded.append(states.sum(dim=1).numpy())
    vectors = _main_components(unit(np.concatenate(encoded)))
    hashes = hash_keys(keys)[0]
    order = np.argsort(hashes)
    rows = np.vstack(
        (np.round(MEANING_SCALE * vectors[order]), np.zeros(MEANING_DIMENSIONS))
    ).astype(np.int8)
    np.savez(MEANINGS_FILE, hashes=hashes[order], vectors=rows)


def _main_components(vectors: NDArray) -> NDArray:
    centred = vectors - vectors.mean(axis=0)
    _, directions = np.linalg.eigh(centred.T @ centred)
    return unit(centred @ directions[:, ::-1][:, :MEANING_DIMENSIONS])
