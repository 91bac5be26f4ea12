import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from riskmin.penalties import L1, L2, ElasticNet


def test_values_curvatures_and_multiples():
    penalties = [L1(2), L2(3), ElasticNet(2, 3)]
    assert [penalty([3, -4]) for penalty in penalties] == [14, 75, 89]
    assert [penalty.curvature for penalty in penalties] == [0, 6, 6]
    doubled = [np.float64(2) * penalty for penalty in penalties]
    assert doubled == [L1(4), L2(6), ElasticNet(4, 6)]


@pytest.mark.parametrize("penalty", [L1(2), L2(3), ElasticNet(2, 3)], ids=repr)
@pytest.mark.parametrize("w", [-4.0, 0.3, 1.5])
def test_the_proximal_step_minimises_its_objective(penalty, w):
    best = minimize_scalar(lambda v: (v - w) ** 2 / 2 + 0.5 * penalty(v), tol=1e-12)
    assert penalty.proximal(w, 0.5) == pytest.approx(best.x, abs=1e-7)


@pytest.mark.parametrize("bad", [-1, np.nan, np.inf, "1", [1, 2]])
def test_a_bad_strength_is_refused_by_name(bad):
    for make, name in (L1, "lam"), (L2, "lam"), (lambda l2: ElasticNet(1, l2), "l2"):
        with pytest.raises(ValueError, match=f"^{name} "):
            make(bad)
