"""The Deep Belief Network: two RBMs pre-trained greedily, then fine-tuned as one classifier.

Each Restricted Boltzmann Machine is trained by contrastive divergence (Hinton 2010).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, linear
from torch.optim.adam import adam

from groups.hierarchy.model import BeliefNetwork, Epoch, Examples

BATCH = 64
MOMENTUM = 0.8
RBM_WEIGHT_DECAY = 2e-4
INITIAL_SPREAD = 0.01


@dataclass
class RBM:
    """Hidden units are binary. Visible ones are binary too, or Gaussian with unit variance."""

    weights: Tensor
    """One row a hidden unit, one column a visible unit."""
    visible_bias: Tensor
    hidden_bias: Tensor
    gaussian: bool
    random: torch.Generator

    @classmethod
    def untrained(cls, visible: int, hidden: int, gaussian: bool, random: torch.Generator) -> "RBM":
        device = random.device
        weights = INITIAL_SPREAD * torch.randn(hidden, visible, generator=random, device=device)
        return cls(weights, weights.new_zeros(visible), weights.new_zeros(hidden), gaussian, random)

    @property
    def parameters(self) -> tuple[Tensor, Tensor, Tensor]:
        return self.weights, self.visible_bias, self.hidden_bias

    def hidden_means(self, visible: Tensor) -> Tensor:
        return torch.sigmoid(visible @ self.weights.T + self.hidden_bias)

    def visible_means(self, hidden: Tensor) -> Tensor:
        drive = hidden @ self.weights + self.visible_bias
        return drive if self.gaussian else torch.sigmoid(drive)

    def gibbs_step(self, visible: Tensor) -> Tensor:
        hidden = torch.bernoulli(self.hidden_means(visible), generator=self.random)
        means = self.visible_means(hidden)
        if self.gaussian:
            return torch.normal(means, 1.0, generator=self.random)
        return torch.bernoulli(means, generator=self.random)

    def gradients(self, visible: Tensor, steps: int = 1) -> tuple[Tensor, Tensor, Tensor]:
        """An estimate of the mean log-likelihood's gradient, unbiased as `steps` grows."""
        sampled = visible
        for _ in range(steps):
            sampled = self.gibbs_step(sampled)
        hidden, sampled_hidden = self.hidden_means(visible), self.hidden_means(sampled)
        return (
            (hidden.T @ visible - sampled_hidden.T @ sampled) / len(visible),
            (visible - sampled).mean(0),
            (hidden - sampled_hidden).mean(0),
        )

    def reconstruction_error(self, visible: Tensor) -> float:
        return float((self.visible_means(self.hidden_means(visible)) - visible).square().mean())

    def fit(self, visible: Tensor, epochs: int, rate: float) -> list[float]:
        """Train by CD-1 with momentum. Returns the reconstruction error after each epoch."""
        velocities = [torch.zeros_like(parameter) for parameter in self.parameters]
        errors = []
        for _ in range(epochs):
            for rows in _shuffled_batches(len(visible), self.random):
                steps = zip(self.parameters, velocities, self.gradients(visible[rows]), strict=True)
                for parameter, velocity, gradient in steps:
                    velocity.mul_(MOMENTUM).add_(
                        gradient - RBM_WEIGHT_DECAY * parameter, alpha=rate
                    )
                    parameter.add_(velocity)
            errors.append(self.reconstruction_error(visible))
        return errors


def _shuffled_batches(rows: int, random: torch.Generator) -> tuple[Tensor, ...]:
    return torch.randperm(rows, generator=random, device=random.device).split(BATCH)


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
    network: BeliefNetwork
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
    layers, errors = _initial_layers(seen[0], epochs if pretrain else 0, random)
    parameters = [parameter.requires_grad_() for layer in layers for parameter in layer]
    descend = _adam_for(parameters)
    noise = min(MOST_NOISE, math.sqrt(PAIRS_AT_UNIT_NOISE / len(training.pairs)))
    curve = []
    for epoch in range(1, epochs + 1):
        for rows in _shuffled_batches(len(training.pairs), random):
            odds = log_odds(layers, torch.normal(seen[0][rows], noise, generator=random))
            descend(binary_cross_entropy_with_logits(odds, seen[1][rows]))
        curve.append(Epoch(epoch, *_measure(layers, *seen), *_measure(layers, *unseen)))
        progress(epoch / epochs)
    return Training(_as_network(layers, mean, spread), errors, curve)


def _adam_for(parameters: list[Tensor]) -> Callable[[Tensor], None]:
    """A step down a loss. The class `Adam` would import torch's compiler: 80 MB and a second."""
    means, squares = ([torch.zeros_like(each) for each in parameters] for _ in range(2))
    steps = [torch.tensor(0.0) for _ in parameters]
    options = ADAM_DEFAULTS | {"lr": FINE_TUNING_RATE, "weight_decay": WEIGHT_DECAY}

    def descend(loss: Tensor) -> None:
        gradients = list(torch.autograd.grad(loss, parameters))
        with torch.no_grad():
            adam(parameters, gradients, means, squares, [], steps, **options)

    return descend


def _initial_layers(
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
def _measure(layers: list[Layer], inputs: Tensor, labels: Tensor) -> tuple[float, float]:
    """Loss and accuracy."""
    odds = log_odds(layers, inputs)
    correct = (odds > 0) == labels.bool()
    return float(binary_cross_entropy_with_logits(odds, labels)), float(correct.float().mean())


def _as_network(layers: list[Layer], mean: np.ndarray, spread: np.ndarray) -> BeliefNetwork:
    """Standardising is folded into the first layer, so the network takes plain vectors."""
    first, second, output = (
        (np.ascontiguousarray(weights.detach().cpu().numpy().T), bias.detach().cpu().numpy())
        for weights, bias in layers
    )
    weights = first[0] / spread[:, None]
    return BeliefNetwork(weights, first[1] - mean @ weights, *second, output[0][:, 0], output[1])


def area_under_curve(scores: np.ndarray, is_child: np.ndarray) -> float:
    """The chance that a true pair scores above a false one; a tie counts half."""
    true, false = scores[is_child], np.sort(scores[~is_child])
    below = false.searchsorted(true, "left") + false.searchsorted(true, "right")
    return float(below.mean() / (2 * len(false)))
