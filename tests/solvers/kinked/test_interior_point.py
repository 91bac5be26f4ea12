"""A poor start would only slow the L1 fit down, so its own tests cannot notice one."""

import numpy as np
import pytest

import riskmin as rm
from degenerate import design, noisy_problem
from riskmin.solvers.kinked.interior_point import approximate
from riskmin.solvers.kinked.kinks import Kinks
from riskmin.solvers.kinked.simplex import nearest_basis


@pytest.mark.parametrize("n", [500, 20_000])
def test_the_start_singles_out_the_optimal_vertex(n):
    X, y = noisy_problem(0, n, d=5)
    Q = np.linalg.qr(design(X))[0]
    residuals = y - Q @ approximate(
        Q, y, Kinks(-np.ones(n), np.ones(n)), np.random.default_rng(0)
    )
    exact = y - rm.least_absolute(X, y).predict(X)
    assert set(nearest_basis(Q, residuals)) == set(np.flatnonzero(abs(exact) < 1e-12))


@pytest.mark.parametrize("seed", range(0, 150, 30))
def test_steps_that_ties_derail_are_abandoned(seed):
    for rng in map(np.random.default_rng, range(seed, seed + 30)):
        X, y = rng.integers(0, 2, (6000, 4)), rng.integers(0, 2, 6000)
        loss = np.abs(y - rm.least_absolute(X, y).predict(X)).sum()
        assert loss <= np.abs(y - np.median(y)).sum() + 1e-9
