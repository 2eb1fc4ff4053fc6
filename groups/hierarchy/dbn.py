"""The Deep Belief Network: two RBMs pre-trained greedily, then fine-tuned as one classifier."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, linear
from torch.optim.adam import adam

from groups.hierarchy.network import Network
from groups.hierarchy.rbm import BATCH, RBM, shuffled_batches
from groups.hierarchy.report import Epoch, Examples

HIDDEN_UNITS = (128, 32)
# Gaussian visible units are unbounded, and diverge at the rate that suits binary ones.
PRETRAINING_RATES = (0.002, 0.05)
FINE_TUNING_RATE = 0.002
WEIGHT_DECAY = 1e-3
ADAM_DEFAULTS = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "amsgrad": False, "maximize": False}
# A book has a few hundred headings, which the network would otherwise learn by heart.
# So its inputs are blurred, and the fewer the pairs, the more.
MOST_NOISE = 3.0
PAIRS_AT_UNIT_NOISE = 10_000
MOST_EPOCHS = 25
FEWEST_EPOCHS = 5
ENOUGH_UPDATES = 1500

Layer = tuple[Tensor, Tensor]


@dataclass(frozen=True)
class Training:
    network: Network
    reconstruction_errors: list[list[float]]
    curve: list[Epoch]


def train_dbn(
    training: Examples,
    held_out: Examples,
    seed: int = 0,
    pretrain: bool = True,
    progress: Callable[[float], object] = lambda _: None,
) -> Training:
    """`held_out` is only measured: nothing is chosen by it, so its figures stay honest."""
    random = torch.Generator("cuda" if torch.cuda.is_available() else "cpu").manual_seed(seed)
    # The Gaussian units assume inputs of unit variance.
    mean, spread = training.pairs.mean(0), training.pairs.std(0) + 1e-6

    def tensors(examples: Examples) -> tuple[Tensor, Tensor]:
        inputs, labels = (
            torch.tensor(array, dtype=torch.float32, device=random.device)
            for array in ((examples.pairs - mean) / spread, examples.is_child)
        )
        return inputs, labels

    seen, unseen = tensors(training), tensors(held_out)
    epochs = math.ceil(ENOUGH_UPDATES * BATCH / len(training.pairs))
    epochs = min(MOST_EPOCHS, max(FEWEST_EPOCHS, epochs))
    layers, errors = initial_layers(seen[0], epochs if pretrain else 0, random)
    parameters = [parameter.requires_grad_() for layer in layers for parameter in layer]
    descend = adam_for(parameters)
    noise = min(MOST_NOISE, math.sqrt(PAIRS_AT_UNIT_NOISE / len(training.pairs)))
    curve = []
    for epoch in range(1, epochs + 1):
        for rows in shuffled_batches(len(training.pairs), random):
            odds = log_odds(layers, torch.normal(seen[0][rows], noise, generator=random))
            descend(binary_cross_entropy_with_logits(odds, seen[1][rows]))
        curve.append(Epoch(epoch, *measure(layers, *seen), *measure(layers, *unseen)))
        progress(epoch / epochs)
    return Training(as_network(layers, mean, spread), errors, curve)


def adam_for(parameters: list[Tensor]) -> Callable[[Tensor], None]:
    """A step down a loss. The class `Adam` would import torch's compiler: 80 MB and a second."""
    means, squares = ([torch.zeros_like(each) for each in parameters] for _ in range(2))
    steps = [torch.tensor(0.0) for _ in parameters]
    options = ADAM_DEFAULTS | {"lr": FINE_TUNING_RATE, "weight_decay": WEIGHT_DECAY}

    def descend(loss: Tensor) -> None:
        gradients = list(torch.autograd.grad(loss, parameters))
        with torch.no_grad():
            adam(parameters, gradients, means, squares, [], steps, **options)

    return descend


def initial_layers(
    inputs: Tensor, epochs: int, random: torch.Generator
) -> tuple[list[Layer], list[list[float]]]:
    """Each RBM learns from the one below. With no epochs, the weights are simply random."""
    layers: list[Layer] = []
    errors = []
    for units, rate in zip(HIDDEN_UNITS, PRETRAINING_RATES, strict=True):
        rbm = RBM.untrained(inputs.shape[1], units, gaussian=not layers, random=random)
        if not epochs:
            # An RBM's tiny starting weights would handicap plain back-propagation.
            torch.nn.init.xavier_uniform_(rbm.weights, generator=random)
        errors.append(rbm.fit(inputs, epochs, rate))
        layers.append((rbm.weights, rbm.hidden_bias))
        inputs = rbm.hidden_means(inputs)
    output = torch.nn.init.xavier_uniform_(inputs.new_empty(1, inputs.shape[1]), generator=random)
    return [*layers, (output, inputs.new_zeros(1))], errors


def log_odds(layers: list[Layer], inputs: Tensor) -> Tensor:
    for layer in layers[:-1]:
        inputs = torch.sigmoid(linear(inputs, *layer))
    return linear(inputs, *layers[-1]).squeeze(1)


@torch.no_grad()
def measure(layers: list[Layer], inputs: Tensor, labels: Tensor) -> tuple[float, float]:
    """Loss and accuracy."""
    odds = log_odds(layers, inputs)
    correct = (odds > 0) == labels.bool()
    return float(binary_cross_entropy_with_logits(odds, labels)), float(correct.float().mean())


def as_network(layers: list[Layer], mean: np.ndarray, spread: np.ndarray) -> Network:
    """Standardising is folded into the first layer, so the network takes plain vectors."""
    first, second, output = (
        (np.ascontiguousarray(weights.detach().cpu().numpy().T), bias.detach().cpu().numpy())
        for weights, bias in layers
    )
    weights = first[0] / spread[:, None]
    return Network(weights, first[1] - mean @ weights, *second, output[0][:, 0], output[1])


def area_under_curve(scores: np.ndarray, is_child: np.ndarray) -> float:
    """The chance that a true pair scores above a false one; a tie counts half."""
    true, false = scores[is_child], np.sort(scores[~is_child])
    below = false.searchsorted(true, "left") + false.searchsorted(true, "right")
    return float(below.mean() / (2 * len(false)))
