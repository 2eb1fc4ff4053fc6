"""Fits the network. Its output is the log-odds that a candidate is a keyphrase."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from extraction.ranker.network import FURTHEST, Network
from extraction.ranker.training.examples import Example

HIDDEN = (128, 64)
STEPS = 10_000
MOST_EPOCHS = 8
FEWEST_STEPS = 50
BATCH = 512
RATE = 0.004
DECAY = 0.4
# A corpus weighs as this power of its size, so that the small ones are heard too.
BALANCE = 0.75
VIEW_WEIGHTS = {"whole": 1.0, "foreign": 0.3, "pasted": 0.3, "abstract": 0.3, "opening": 0.5}
# The share of rows shown without their English features, as those of other languages will be.
WITHOUT_ENGLISH = 0.06
# Noise on the inputs, in standard deviations. A word's vector or a text's length would let the
# network recognise single documents, so those get more.
NOISE = 0.15
MORE_NOISE = {"_meaning_": 0.6, "text_length": 0.5, "lead_length": 0.5}


@dataclass(frozen=True)
class Rows:
    features: Tensor
    gold: Tensor
    weights: Tensor

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Rows":
        sizes = Counter(example.corpus for example in examples if example.view == "whole")
        columns = (
            [example.features for example in examples],
            [example.is_gold.astype(np.float32) for example in examples],
            [e.weights * VIEW_WEIGHTS[e.view] * sizes[e.corpus] ** (BALANCE - 1) for e in examples],
        )
        return cls(*(torch.from_numpy(np.concatenate(column)) for column in columns))


def fit_network(examples: Sequence[Example], names: Sequence[str], seed: int) -> Network:
    torch.manual_seed(seed)
    rows, english = Rows.of(examples), names.index("english")
    sample = rows.features[torch.randint(len(rows.gold), (50_000,))].float()
    mean, scale = sample.mean(dim=0), sample.std(dim=0).clamp(min=0.2)
    scale[english] = 1
    noise = torch.randn(16 * BATCH, len(names)) * torch.tensor(list(map(_noise, names)))
    batches, weights = _draw(rows, names)
    hidden = int(WITHOUT_ENGLISH * BATCH)

    first, second = HIDDEN
    linear = [nn.Linear(len(names), first), nn.Linear(first, second), nn.Linear(second, 1)]
    model = nn.Sequential(linear[0], nn.ReLU(), linear[1], nn.ReLU(), linear[2])
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, len(batches), pct_start=0.1)
    for batch in batches:
        inputs = ((rows.features[batch].float() - mean) / scale).clamp_(-FURTHEST, FURTHEST)
        inputs += noise.narrow(0, int(torch.randint(len(noise) - BATCH, ())), BATCH)
        inputs[:hidden, english], inputs[:hidden, english + 1 :] = -1, 0
        loss = nn.functional.binary_cross_entropy_with_logits(
            model(inputs)[:, 0], rows.gold[batch], weights[batch]
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    layers = [(x.weight.detach().numpy().T.copy(), x.bias.detach().numpy()) for x in linear]
    return Network(mean.numpy(), scale.numpy(), layers)


def _noise(name: str) -> float:
    return next((amount for part, amount in MORE_NOISE.items() if part in name), NOISE)


def _draw(rows: Rows, names: Sequence[str]) -> tuple[Tensor, Tensor]:
    """Batches that favour the telling rows, and the weights that undo that favour."""
    in_lead, log_count = (rows.features[:, names.index(name)] for name in ("in_lead", "count"))
    favour = torch.where(
        rows.gold > 0, 4.0, torch.where((in_lead > 0) | (log_count > 1.5), 1, 0.15)
    )
    chances = rows.weights * favour
    steps = min(STEPS, max(FEWEST_STEPS, MOST_EPOCHS * len(chances) // BATCH))
    batches = torch.multinomial(chances, steps * BATCH, replacement=True).view(steps, BATCH)
    return batches, chances.sum() / rows.weights.sum() / favour
