"""The names by which a ``loss`` argument can choose a loss."""

from riskmin.losses.absolute_loss import absolute
from riskmin.losses.base import Loss
from riskmin.losses.exponential_loss import exponential
from riskmin.losses.hinge_loss import hinge
from riskmin.losses.huber_loss import Huber
from riskmin.losses.log_loss import log
from riskmin.losses.poisson_loss import poisson
from riskmin.losses.softmax_loss import softmax
from riskmin.losses.squared_loss import squared
from riskmin.losses.squared_margin_loss import squared_margin
from riskmin.losses.zero_one_loss import zero_one

_FOR_NUMBERS = squared, absolute, Huber(), poisson
_FOR_LABELS = log, softmax, hinge, exponential, squared_margin, zero_one
_LOSSES = {loss.name: loss for loss in (*_FOR_NUMBERS, *_FOR_LABELS)}


def by_name(loss: str | Loss) -> Loss:
    """Look up a loss by its name.

    Parameters
    ----------
    loss : str or Loss
        ``"huber"``, the name of a ready-made loss, or a loss such as ``Pinball(0.9)``,
        which is returned as it is.

    Examples
    --------
    >>> from riskmin import losses
    >>> losses.by_name("huber")
    Huber(delta=1.345)
    """
    if isinstance(loss, Loss):
        return loss
    if isinstance(loss, str) and loss in _LOSSES:
        return _LOSSES[loss]
    if isinstance(loss, type):
        raise ValueError(
            f"loss is a class: pass an instance, such as {loss.__name__}()"
        )
    names = ", ".join(map(repr, _LOSSES))
    raise ValueError(
        f"loss must be one of {names} or a Loss, such as Pinball(0.9), but is {loss!r}"
    )
