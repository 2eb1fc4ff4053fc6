"""Fits the network. Its output is the log-odds that a candidate is a keyphrase."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from extraction.ranker.network import FURTHEST, Network
from extraction.ranker.training.examples import Example

HIDDEN = (128, 64)
EPOCHS = 6
BATCH = 1024
RATE = 0.004
DECAY = 0.1
DROPOUT = 0.15
# A corpus weighs as this power of its size, so that the small ones are heard too.
BALANCE = 0.5
VIEW_WEIGHTS = {"whole": 1.0, "foreign": 0.3, "pasted": 0.3, "abstract": 0.3}
# The share of rows shown without their English features, as those of other languages will be.
WITHOUT_ENGLISH = 0.08


def _row_weights(examples: Sequence[Example]) -> torch.Tensor:
    sizes = Counter(example.corpus for example in examples if example.view == "whole")
    weights = np.concatenate(
        [e.weights * VIEW_WEIGHTS[e.view] * sizes[e.corpus] ** (BALANCE - 1) for e in examples]
    )
    return torch.tensor(weights / weights.mean())


def fit_network(examples: Sequence[Example], names: Sequence[str], seed: int) -> Network:
    torch.manual_seed(seed)
    rows = torch.tensor(np.concatenate([example.features for example in examples]))
    gold = torch.tensor(np.concatenate([example.is_gold for example in examples])).float()
    weights = _row_weights(examples)
    sample = rows[torch.randint(len(rows), (100_000,))].float()
    mean, scale = sample.mean(dim=0), sample.std(dim=0).clamp(min=0.2)
    english = names.index("english")
    scale[english] = 1

    model = _untrained(len(names))
    steps = EPOCHS * len(rows) // BATCH + 200
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, steps, pct_start=0.1)
    for _ in range(steps):
        batch = torch.randint(len(rows), (BATCH,))
        inputs = ((rows[batch].float() - mean) / scale).clamp_(-FURTHEST, FURTHEST)
        hidden = int(WITHOUT_ENGLISH * BATCH)
        inputs[:hidden, english], inputs[:hidden, english + 1 :] = -1, 0
        loss = nn.functional.binary_cross_entropy_with_logits(
            model(inputs)[:, 0], gold[batch], weights[batch]
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    linear = [layer for layer in model if isinstance(layer, nn.Linear)]
    layers = [(x.weight.detach().numpy().T.copy(), x.bias.detach().numpy()) for x in linear]
    return Network(mean.numpy(), scale.numpy(), layers)


def _untrained(inputs: int) -> nn.Sequential:
    first, second = HIDDEN
    return nn.Sequential(
        nn.Linear(inputs, first),
        nn.ReLU(),
        nn.Dropout(DROPOUT),
        nn.Linear(first, second),
        nn.ReLU(),
        nn.Linear(second, 1),
    )
