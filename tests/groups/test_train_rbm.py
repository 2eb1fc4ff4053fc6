"""The RBM against likelihoods that are exact, because the model is small enough to enumerate."""

import itertools
import math

import pytest
import torch

from groups.hierarchy.dbn import RBM

VISIBLE, HIDDEN = 4, 3


def states(units):
    return torch.tensor(list(itertools.product([0.0, 1.0], repeat=units)))


def tiny(gaussian, spread=0.7):
    random = torch.Generator().manual_seed(1)
    shapes = (HIDDEN, VISIBLE), (VISIBLE,), (HIDDEN,)
    return RBM(*(spread * torch.randn(s, generator=random) for s in shapes), gaussian, random)


def energy(rbm, visible):
    """For every row of `visible` and every hidden state."""
    hidden = states(HIDDEN)
    if rbm.gaussian:
        own = (visible - rbm.visible_bias).square().sum(1) / 2
    else:
        own = -visible @ rbm.visible_bias
    return own[:, None] - hidden @ rbm.hidden_bias - visible @ rbm.weights.T @ hidden.T


def log_partition(rbm):
    if not rbm.gaussian:
        return (-energy(rbm, states(VISIBLE))).logsumexp((0, 1))
    # Given the hidden units the visible ones are Gaussian, and integrate in closed form.
    drive = states(HIDDEN) @ rbm.weights
    terms = states(HIDDEN) @ rbm.hidden_bias + drive @ rbm.visible_bias + drive.square().sum(1) / 2
    return terms.logsumexp(0) + VISIBLE / 2 * math.log(2 * math.pi)


def log_likelihood(rbm, visible):
    return (-energy(rbm, visible)).logsumexp(1).mean() - log_partition(rbm)


def two_patterns(gaussian, rows):
    patterns = torch.tensor([[1.0, 1, 0, 0], [0, 0, 1, 1]]).repeat(rows // 2, 1)
    if not gaussian:
        return patterns
    return 4 * patterns - 2 + torch.randn(rows, VISIBLE, generator=torch.Generator().manual_seed(2))


both_kinds = pytest.mark.parametrize("gaussian", [False, True])


@both_kinds
def test_hidden_units_follow_the_exact_conditional(gaussian):
    rbm, visible = tiny(gaussian), two_patterns(gaussian, 6)
    exact = (-energy(rbm, visible)).softmax(1) @ states(HIDDEN)
    assert torch.allclose(rbm.hidden_means(visible), exact, atol=1e-5)


def test_gibbs_sampling_reaches_the_exact_distribution():
    rbm, visible = tiny(gaussian=False), torch.zeros(20_000, VISIBLE)
    for _ in range(15):
        visible = rbm.gibbs_step(visible)
    seen = (visible[:, None] == states(VISIBLE)).all(2).float().mean(0)
    exact = ((-energy(rbm, states(VISIBLE))).logsumexp(1) - log_partition(rbm)).exp()
    assert torch.allclose(seen, exact, atol=0.012)


@both_kinds
def test_a_long_chain_gives_the_exact_gradient(gaussian):
    rbm, visible = tiny(gaussian), two_patterns(gaussian, 20_000)
    estimates = rbm.gradients(visible, steps=20)
    parameters = [parameter.requires_grad_() for parameter in rbm.parameters]
    exact = torch.autograd.grad(log_likelihood(rbm, visible), parameters)
    for estimate, gradient in zip(estimates, exact, strict=True):
        assert torch.allclose(estimate, gradient, atol=0.04)


@pytest.mark.parametrize(
    ("gaussian", "rate", "best"),
    # The entropy of the data: a coin's, and for Gaussian units that of the noise as well.
    [(False, 0.2, -math.log(2)), (True, 0.02, -math.log(2) - 2 * math.log(2 * math.pi * math.e))],
)
def test_contrastive_divergence_nears_the_best_likelihood(gaussian, rate, best):
    rbm, visible = tiny(gaussian, spread=0.01), two_patterns(gaussian, 640)
    before = log_likelihood(rbm, visible)
    errors = rbm.fit(visible, epochs=60, rate=rate)
    assert before < best - 2
    assert log_likelihood(rbm, visible) > best - 0.6
    assert errors[-1] < errors[0]
