"""The names by which a ``loss`` argument can choose a loss."""

from riskmin.losses.absolute_loss import absolute
from riskmin.losses.base import Loss
from riskmin.losses.huber_loss import Huber
from riskmin.losses.log_loss import log
from riskmin.losses.squared_loss import squared
from riskmin.losses.zero_one_loss import zero_one

_LOSSES = {loss.name: loss for loss in (squared, absolute, Huber(), log, zero_one)}


def by_name(loss: str | Loss) -> Loss:
    """Look up a loss that can score a fitted model.

    Parameters
    ----------
    loss : {"squared", "absolute", "huber", "log", "zero_one"} or Loss
        A name, or a loss such as ``Huber(delta=2.0)``, which is returned as it is.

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
    names = ", ".join(map(repr, _LOSSES))
    raise ValueError(f"loss must be one of {names} or a Loss, but is {loss!r}")
