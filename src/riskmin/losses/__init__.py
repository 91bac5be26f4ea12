"""Losses, their derivatives, and the noise laws they stand for.

A regression loss is a function of the residual y − f(x). A classification loss is a
function of the margin y·f(x), with y in {−1, +1}.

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
from riskmin.losses.base import Loss
from riskmin.losses.exponential_loss import exponential
from riskmin.losses.hinge_loss import hinge
from riskmin.losses.huber_loss import HUBER_DELTA, Huber, HuberNoise
from riskmin.losses.log_loss import bernoulli_loss, log, sigmoid
from riskmin.losses.margin import MarginLoss
from riskmin.losses.names import by_name
from riskmin.losses.noise import Noise
from riskmin.losses.residual import ResidualLoss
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
    "ResidualLoss",
    "Squared",
    "absolute",
    "bernoulli_loss",
    "by_name",
    "exponential",
    "hinge",
    "log",
    "sigmoid",
    "squared",
    "squared_margin",
    "zero_one",
]
