"""Losses, their derivatives, and the noise laws they stand for.

A loss L(y, f) is the price of the score f when the target is y. Most regression losses
depend only on the residual y − f, and most classification losses on the margin y·f,
with y in {−1, +1}. Those can be called on that one number.

Examples
--------
>>> from riskmin import losses
>>> losses.squared([-3.0, 0.5])
array([9.  , 0.25])
>>> losses.Huber(delta=1.0).derivative([-3.0, 0.5])
array([-1. ,  0.5])
>>> losses.Laplace(scale=2.0).variance
8.0
"""

from riskmin.losses.absolute_loss import Absolute, Laplace, absolute
from riskmin.losses.base import Loss, ScalarLoss
from riskmin.losses.exponential_loss import exponential
from riskmin.losses.hinge_loss import hinge
from riskmin.losses.huber_loss import HUBER_DELTA, Huber, HuberNoise
from riskmin.losses.log_loss import bernoulli_loss, log, sigmoid
from riskmin.losses.margin import MarginLoss
from riskmin.losses.names import by_name
from riskmin.losses.noise import Noise
from riskmin.losses.pinball_loss import Pinball
from riskmin.losses.poisson_loss import Poisson, poisson
from riskmin.losses.residual import ResidualLoss
from riskmin.losses.softmax_loss import Softmax, softmax
from riskmin.losses.squared_loss import Gaussian, Squared, squared
from riskmin.losses.squared_margin_loss import squared_margin
from riskmin.losses.zero_one_loss import zero_one

__all__ = [
    "HUBER_DELTA",
    "Absolute",
    "Gaussian",
    "Huber",
    "HuberNoise",
    "Laplace",
    "Loss",
    "MarginLoss",
    "Noise",
    "Pinball",
    "Poisson",
    "ResidualLoss",
    "ScalarLoss",
    "Softmax",
    "Squared",
    "absolute",
    "bernoulli_loss",
    "by_name",
    "exponential",
    "hinge",
    "log",
    "poisson",
    "sigmoid",
    "softmax",
    "squared",
    "squared_margin",
    "zero_one",
]
