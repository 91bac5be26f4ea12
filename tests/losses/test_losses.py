import mpmath as mp
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from riskmin import losses


def huber(delta):
    return lambda r: r**2 / 2 if abs(r) <= delta else delta * (abs(r) - delta / 2)


DEFINITIONS = {
    losses.squared: lambda r: r**2,
    losses.absolute: abs,
    losses.Pinball(0.75): lambda r: max(0.75 * r, -0.25 * r),
    losses.Huber(): huber(1.345),
    losses.Huber(0.25): huber(0.25),
    losses.log: lambda m: mp.log(1 + mp.exp(-m)),
    losses.zero_one: lambda m: mp.mpf(int(m <= 0)),
    losses.hinge: lambda m: max(0, 1 - m),
    losses.exponential: lambda m: mp.exp(-m),
    losses.squared_margin: lambda m: (1 - m) ** 2,
}
POINTS = [-50.0, -3.0, -1.3, -0.2, -1e-9, 1e-9, 0.1, 0.9, 1.1, 1.4, 7.0, 50.0]
every_loss = pytest.mark.parametrize("loss", DEFINITIONS, ids=repr)


def orders(loss):
    return [loss, loss.derivative, loss.second_derivative]


@every_loss
@pytest.mark.parametrize("order", [0, 1, 2])
def test_value_and_derivatives_match_the_definition(loss, order):
    with mp.workdps(60):
        expected = [float(mp.diff(DEFINITIONS[loss], v, order)) for v in POINTS]
    assert_allclose(orders(loss)[order](POINTS), expected, rtol=1e-14, atol=1e-40)


@every_loss
def test_shape_is_kept_and_integers_do_not_overflow(loss):
    values = np.array([[-128, 100, 3], [0, 1, 127]], dtype=np.int8)
    for function in orders(loss):
        assert_array_equal(function(values), function(values * 1.0), strict=True)
        assert function(values).shape == (2, 3)
        assert float(function(3)) == function(values)[0, 2]


@pytest.mark.parametrize(
    "loss", [loss for loss in DEFINITIONS if loss != losses.zero_one], ids=repr
)
def test_tangent_lies_below_the_loss_even_at_kinks(loss):
    grid = np.array([*POINTS, -1.345, -0.25, 0.0, 0.25, 1.0, 1.345])
    at = grid[:, None]
    tangent = loss(at) + loss.derivative(at) * (grid - at)
    assert np.all(tangent <= loss(grid) + 1e-12 * (1 + loss(grid)))


def test_zero_margin_is_a_mistake():
    assert losses.zero_one(0.0) == 1


def test_log_loss_and_sigmoid_survive_huge_arguments():
    huge = [-1e300, -800.0, 800.0, 1e300]
    assert_array_equal(losses.log(huge), [1e300, 800, 0, 0])
    assert_array_equal(losses.log.derivative(huge), [-1, -1, 0, 0])
    assert_array_equal(losses.log.second_derivative(huge), 0)
    assert_array_equal(losses.sigmoid(huge), [0, 0, 1, 1])


def test_sigmoid_has_full_relative_precision():
    points = [-700.0, *POINTS]
    expected = [float(1 / (1 + mp.exp(-z))) for z in points]
    assert_allclose(losses.sigmoid(points), expected, rtol=1e-15)


def test_bernoulli_loss_is_the_log_loss_in_the_other_coding():
    scores = np.linspace(-5, 5, 11)
    p = losses.sigmoid(scores)
    assert_allclose(losses.bernoulli_loss(1, p), losses.log(scores))
    assert_allclose(losses.bernoulli_loss(0, p), losses.log(-scores))
    certain = losses.bernoulli_loss([0, 1, 0, 1], [0, 1, 1, 0])
    assert_array_equal(certain, [0, 0, np.inf, np.inf])


@pytest.mark.parametrize(("y", "p", "culprit"), [(-1, 0.5, "y"), (1, 1.5, "p")])
def test_bernoulli_loss_refuses_values_outside_the_unit_interval(y, p, culprit):
    with pytest.raises(ValueError, match=f"^{culprit} must lie"):
        losses.bernoulli_loss(y, p)


def test_huber_weight_turns_the_residual_into_the_derivative():
    loss = losses.Huber(1.2)
    assert_allclose(loss.weight(POINTS) * POINTS, loss.derivative(POINTS))
    assert loss.weight(0.0) == 1


@pytest.mark.parametrize("delta", [0, -1.0, np.nan, np.inf, "1"])
def test_bad_delta_is_refused(delta):
    with pytest.raises(ValueError, match="delta"):
        losses.Huber(delta)


@pytest.mark.parametrize("loss", [*DEFINITIONS, losses.poisson], ids=repr)
@pytest.mark.parametrize("y", [-1, 1])
def test_as_a_function_of_target_and_score(loss, y):
    def definition(f):
        if loss == losses.poisson:
            return mp.exp(f) - y * f
        is_margin = isinstance(loss, losses.MarginLoss)
        return DEFINITIONS[loss](y * f if is_margin else y - f)

    f = np.array([-3.0, -0.4, 0.3, 1.7])
    for order, method in enumerate([loss.value, loss.slope, loss.curvature]):
        with mp.workdps(60):
            expected = [float(mp.diff(definition, v, order)) for v in f]
        assert_allclose(method(np.full(4, y * 1.0), f), expected, 1e-14, 1e-40)


@pytest.mark.parametrize("scores", [[0.3, -1, 2], [60, 0, -20], [0, 900, 870]])
def test_softmax_keeps_its_digits_when_confident(scores):
    def definition(*f):
        return mp.log(mp.fsum(map(mp.exp, f))) - f[0]

    E, y, f = np.eye(3, dtype=int), np.zeros(1), np.array(scores, dtype=float)[:, None]
    with mp.workdps(450):
        value = float(definition(*scores))
        slope = [float(mp.diff(definition, scores, e.tolist())) for e in E]
        bends = [float(mp.diff(definition, scores, (e + E[1]).tolist())) for e in E]
    assert_allclose(losses.softmax.value(y, f), value, rtol=1e-14)
    assert_allclose(losses.softmax.slope(y, f)[:, 0], slope, rtol=1e-14)
    assert_allclose(losses.softmax.curvature(y, f)[1, :, 0], bends, rtol=1e-14)


@pytest.mark.parametrize("tau", [0, 1, 90, np.nan, "0.5"])
def test_bad_tau_is_refused(tau):
    with pytest.raises(ValueError, match="tau"):
        losses.Pinball(tau)
