"""Checking that a loss of one's own is convex, and has the slope that it claims.

Newton's method reads only derivatives. With a slip in one, it would find the minimum of
some other function, and find nothing amiss.
"""

import numpy as np

from riskmin.inputs.arrays import Vector
from riskmin.losses import Loss, ResidualLoss

# The loss's own scale is unknown, so it is probed on both sides at sizes far apart.
_SIZES = np.geomspace(1.1e-12, 21, 150)
PROBES = np.concatenate([-_SIZES[::-1], _SIZES])
# Two difference quotients are taken, over these shares of each probe. Where they agree
# to the first fraction below, neither rounding nor a bend has spoilt them, and the
# slope must then match them to the second.
WIDTHS = 1e-4, 0.618e-4
RELIABLE, MATCHING = 1e-5, 1e-3
# Beside the slope one unit away, a smaller error may be a formula's own cancellation.
NEGLIGIBLE = 1e-7


@np.errstate(all="ignore")  # where a formula overflows, its NaN fails every comparison
def audit(loss: Loss, targets: Vector) -> None:
    """Refuse a loss that is not convex, or whose slope is not that of its values.

    A loss of the residual is probed in units of the targets' range, and any other
    along the score, at the largest target.
    """
    unit, y = 1.0, np.full(len(PROBES), targets.max())
    if isinstance(loss, ResidualLoss):
        unit, y = float(np.ptp(targets)) or 1.0, np.zeros(len(PROBES))
    f = unit * PROBES
    for method in (loss.value, loss.slope, loss.curvature):
        if np.shape(method(y, f)) != f.shape:
            raise ValueError(
                f"loss {loss.name!r} and its derivatives must each return an array "
                "with one value for each that they are given"
            )

    def quotients(width: float) -> Vector:
        above, below = f * (1 + width), f * (1 - width)
        rise = loss.value(y, above) - loss.value(y, below)
        return np.asarray(rise / (above - below))

    slopes, (first, second) = loss.slope(y, f), map(quotients, WIDTHS)
    slack = NEGLIGIBLE * np.abs(loss.slope(y[:2], np.array([-unit, unit]))).max()
    reliable = np.abs(first - second) < RELIABLE * np.abs(first)
    wrong = reliable & (np.abs(slopes - first) > MATCHING * np.abs(first) + slack)
    if wrong.any():
        at = np.flatnonzero(wrong)[np.abs(np.log(np.abs(f[wrong]))).argmin()]
        raise ValueError(
            f"loss {loss.name!r} has the wrong derivative: at y = {y[at]:g} and "
            f"f = {f[at]:.3g} it gives ∂L/∂f = {slopes[at]:.4g}, but its values "
            f"change at the rate {first[at]:.4g}"
        )
    falls = np.diff(slopes) < -RELIABLE * np.abs(slopes[1:]) - slack
    if falls.any():
        raise ValueError(
            f"loss {loss.name!r} cannot be fitted, since it is not convex: at y = "
            f"{y[0]:g} its slope falls as f passes {f[falls.argmax()]:.3g}"
        )
