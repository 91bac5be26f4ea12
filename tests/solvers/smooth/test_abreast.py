import numpy as np
import pytest
from numpy.testing import assert_allclose

import riskmin as rm
from riskmin import losses
from riskmin.penalties import L1, L2, ElasticNet
from riskmin.solvers.smooth import abreast, dense, sparse
from smooth_reference import sample


@pytest.mark.parametrize("loss", [losses.log, losses.poisson], ids=repr)
@pytest.mark.parametrize("penalty", [L2(), L1(), ElasticNet(1, 1)], ids=repr)
@pytest.mark.parametrize("n", [100, 9_000])
def test_the_proposal_is_the_whole_path_on_plain_data(loss, penalty, n, monkeypatch):
    X, y = sample(loss, n, 5)
    offset = np.linspace(-1, 1, n) if loss == losses.poisson else None
    options = {"weights": np.linspace(0.5, 2, n), "offset": offset}
    with monkeypatch.context() as patch:
        patch.delattr(dense.Newton, "_minimise")
        patch.delattr(sparse.ProximalNewton, "_advance")
        proposed = rm.fit_path(X, y, loss, penalty, **options)
    monkeypatch.setattr(abreast, "MAX_ROUNDS", 0)
    one_by_one = rm.fit_path(X, y, loss, penalty, proposed.lams[::7], **options)
    assert_allclose(proposed.coefs[::7], one_by_one.coefs, atol=1e-8)
