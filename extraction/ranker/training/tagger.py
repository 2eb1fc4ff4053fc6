"""Teaches the English tagger spaCy's word classes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from corpus.readers.record import Record
from extraction.text.gaps import Gap
from extraction.text.tagger import REACH, TAGGER_FILE, clues, setting_rows
from extraction.text.tokens import tokenise
from extraction.text.vocabulary import Shape
from extraction.text.word_classes import CLASSES

BODIES_A_CORPUS = 200
BODY_CHARACTERS = 8000
RAREST_CLUE = 4
WIDTH = 20
HIDDEN = 64
EPOCHS = 6
STRETCH = 64
BATCH = 64
# Hiding the word itself now and then teaches the network to tag words that it has never met.
WORD_DROPOUT = 0.2


def lessons(corpus: Sequence[Record]) -> list[Record]:
    """Every title and abstract, and the openings of some bodies."""
    return [
        replace(record, body=record.body[:BODY_CHARACTERS] if number < BODIES_A_CORPUS else "")
        for number, record in enumerate(corpus)
    ]


class Network(nn.Module):
    def __init__(self, clue_count: int) -> None:
        super().__init__()
        self.clues = nn.Embedding(clue_count, WIDTH, padding_idx=0)
        self.settings = nn.Embedding(len(Shape) * len(Gap), WIDTH)
        self.hidden = nn.Linear((2 * REACH + 1) * WIDTH, HIDDEN)
        self.output = nn.Linear(HIDDEN, CLASSES, bias=False)
        self.clues.weight.data *= 0.05
        self.settings.weight.data *= 0.05

    def forward(self, rows: torch.Tensor, settings: torch.Tensor) -> torch.Tensor:
        vectors = self.clues(rows).sum(dim=2) + self.settings(settings)
        windows = vectors.unfold(1, 2 * REACH + 1, 1).transpose(2, 3).flatten(2)
        return self.output(self.hidden(windows).relu())


def train_tagger(records: Sequence[Record], labels: Sequence[NDArray], seed: int) -> None:
    torch.manual_seed(seed)
    texts = [tokenise(record.text) for record in records]
    words = [clues(word) for tokens in texts for word in tokens.words]
    counts = Counter(chain.from_iterable(words))
    known = ["", *sorted(clue for clue, count in counts.items() if clue and count >= RAREST_CLUE)]
    row_of = {clue: row for row, clue in enumerate(known)}
    rows = torch.tensor(np.array([[row_of.get(clue, 0) for clue in word] for word in words]))
    settings = torch.tensor(np.concatenate([setting_rows(tokens) for tokens in texts]))
    network = Network(len(known))
    _fit(network, rows, settings, torch.tensor(np.concatenate(labels)).long())
    weights = {
        "clue_vectors": network.clues.weight,
        "setting_vectors": network.settings.weight,
        "hidden": network.hidden.weight.T,
        "hidden_bias": network.hidden.bias,
        "output": network.output.weight,
    }
    arrays = {name: weight.detach().half().contiguous().numpy() for name, weight in weights.items()}
    np.savez(TAGGER_FILE, clues=np.frombuffer("\n".join(known).encode(), np.uint8), **arrays)


def _fit(network: Network, rows: torch.Tensor, settings: torch.Tensor, gold: torch.Tensor) -> None:
    steps = EPOCHS * len(gold) // (STRETCH * BATCH)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.02, total_steps=steps)
    stretch = torch.arange(STRETCH + 2 * REACH)
    for _ in range(steps):
        places = torch.randint(len(gold) - len(stretch), (BATCH, 1)) + stretch
        seen = rows[places]
        seen[..., 0] *= torch.rand(places.shape) > WORD_DROPOUT
        logits = network(seen, settings[places])
        loss = nn.functional.cross_entropy(
            logits.flatten(0, 1), gold[places[:, REACH:-REACH]].flatten()
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
