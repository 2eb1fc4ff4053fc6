"""A Restricted Boltzmann Machine, trained by contrastive divergence (Hinton 2010)."""

from dataclasses import dataclass

import torch
from torch import Tensor

BATCH = 64
MOMENTUM = 0.8
WEIGHT_DECAY = 2e-4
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
            for rows in shuffled_batches(len(visible), self.random):
                steps = zip(self.parameters, velocities, self.gradients(visible[rows]), strict=True)
                for parameter, velocity, gradient in steps:
                    velocity.mul_(MOMENTUM).add_(gradient - WEIGHT_DECAY * parameter, alpha=rate)
                    parameter.add_(velocity)
            errors.append(self.reconstruction_error(visible))
        return errors


def shuffled_batches(rows: int, random: torch.Generator) -> tuple[Tensor, ...]:
    return torch.randperm(rows, generator=random, device=random.device).split(BATCH)
