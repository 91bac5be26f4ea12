"""The kinds of target. Each is a list of models and measures for the one analysis."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import expit, log_softmax

import riskmin as rm
from riskmin.inputs.arrays import Array, Mask, Matrix, Vector
from riskmin.linear.result import Fit
from riskmin.penalties import L1, L2, Penalty

# With very many rows, λ matters little and each fit is slow.
GRID_SIZE, SHORT_GRID_SIZE, VERY_MANY_ROWS = 12, 6, 20_000
# exp of this can be squared and summed, however wild the row that it comes from.
LARGEST_LOG_MEAN = 200.0
# An amount that is this often zero behaves like a count, even if it has fractions.
MANY_ZEROS = 0.2
# So may one that comes near zero and is this skewed, as prices and incomes are.
LONG_TAIL = 1.0


@dataclass(frozen=True)
class Family:
    """How a target's mean and spread follow from a score f = xᵀw + b.

    Attributes
    ----------
    loss : str
        The loss whose minimiser is the maximum likelihood fit.
    mean, variance : callable
        The mean at a score; and the variance at a mean, up to a factor.
    edges : tuple of float
        The values of the target that the mean can approach but never reach.
    """

    loss: str
    mean: Callable[[Vector], Vector]
    variance: Callable[[Vector], Vector]
    edges: tuple[float, ...] = ()

    @property
    def multiplies(self) -> bool:
        """Whether exp(w) is a ratio: of odds, or of means."""
        return bool(self.edges)

    def at_an_edge(self, y: Vector) -> bool:
        """Tell whether these targets are all at one edge."""
        return any(bool((y == edge).all()) for edge in self.edges)


def _exp(scores: Vector) -> Vector:
    return np.exp(np.minimum(scores, LARGEST_LOG_MEAN))


GAUSSIAN = Family("squared", np.asarray, np.ones_like)
POISSON = Family("poisson", _exp, np.asarray, edges=(0,))
BINOMIAL = Family("log", expit, lambda p: p * (1 - p), edges=(0, 1))


@dataclass(frozen=True)
class Measure:
    """A way to score predictions: each row's error, and the constant to beat."""

    error: Callable[[Vector, Array], Vector]
    constant: Callable[[Vector, Vector], Array | float]  # from training and all targets


def _log_shares(train: Vector, _: Vector) -> Vector:
    return np.asarray(np.log(np.bincount(train.astype(np.intp)) / len(train)))


def _log_loss(y: Vector, log_probabilities: Matrix) -> Vector:
    return -log_probabilities[np.arange(len(y)), y.astype(np.intp)]


MEASURES = {
    "squared": Measure(lambda y, f: (y - f) ** 2, lambda train, _: train.mean()),
    # The median of all rows. If many values tie, that of the training rows jumps away
    # from whichever value a fold holds out, and then any model seems to beat it.
    "absolute": Measure(lambda y, f: np.abs(y - f), lambda _, y: np.median(y)),
    "log": Measure(_log_loss, _log_shares),
    "zero_one": Measure(lambda y, f: 1.0 * (f.argmax(axis=1) != y), _log_shares),
}


def _two_log_probabilities(scores: Vector) -> Matrix:
    return np.asarray(-np.logaddexp(0, np.column_stack([scores, -scores])))


def _log_probabilities(scores: Matrix) -> Matrix:
    return np.asarray(log_softmax(scores, axis=1))


@dataclass(frozen=True)
class Model:
    """One model of a report.

    Attributes
    ----------
    fitter : callable
        Takes X and y, and for a penalised model λ.
    measure : str
        The measure by which it is set against the constant.
    from_scores : callable
        Turns scores into predictions: means, or the log probabilities of classes.
    family : Family or None
        Given for a plain fit whose weights get intervals.
    search : (loss, penalty) or None
        Given for a model whose λ is chosen by cross-validation.
    """

    fitter: Callable[..., Fit]
    measure: str
    from_scores: Callable[[Array], Array] = np.asarray
    family: Family | None = None
    search: tuple[str, Penalty] | None = None

    def predict(self, fit: Fit, X: Matrix) -> Array:
        """Predict the rows of X."""
        return self.from_scores(X @ fit.coef.T + fit.intercept)


@dataclass(frozen=True)
class Kind:
    """A kind of target.

    Attributes
    ----------
    name : str
        As the JSON gives it.
    models : dict of str to Model
        The plainest first.
    measures : tuple of str
        The first is the one that chooses the best model.
    penalised : str
        The model with a squared penalty, whose learning curve is drawn.
    classes : int
        Their number, or 0 for a numeric target.
    """

    name: str
    models: dict[str, Model] = field(repr=False)
    measures: tuple[str, ...]
    penalised: str
    classes: int = 0

    @property
    def plain(self) -> str:
        """The first model, which has no penalty."""
        return next(iter(self.models))

    def lams(self, rows: int) -> Vector | None:
        """Give a classifier, which is slow to fit, a shorter grid than the default.

        It runs from a λ that flattens standardised weights to one that barely acts.
        """
        size = GRID_SIZE if rows < VERY_MANY_ROWS else SHORT_GRID_SIZE
        return np.geomspace(10 * rows, 0.01, size) if self.classes else None

    def columns(self, y: Vector) -> Matrix:
        """Return the target as columns of numbers: one, or one for each class."""
        if self.classes <= 2:
            return y[:, np.newaxis]
        indicators = y[:, np.newaxis] == np.arange(self.classes)
        return np.asarray(indicators / np.sqrt(indicators.mean(axis=0)))

    def contrasts(self, y: Vector) -> list[tuple[Mask, Vector]]:
        """List the rows and targets of the fits whose weights are reported.

        With many classes, each is set against the commonest in a logistic fit of
        their rows alone. That estimates the same odds ratios as softmax does.
        """
        if self.classes <= 2:
            return [(np.ones(len(y), dtype=bool), y)]
        return [((y == k) | (y == base), 1.0 * (y == k)) for k, base in self.pairs(y)]

    def pairs(self, y: Vector) -> list[tuple[int, int]]:
        """List each class with the one that it is compared with."""
        base = int(np.bincount(y.astype(np.intp)).argmax()) if self.classes > 2 else 0
        return [(k, base) for k in range(self.classes) if k != base]


NUMERIC = Kind(
    "numeric",
    {
        "least_squares": Model(rm.least_squares, "squared", family=GAUSSIAN),
        "least_absolute": Model(rm.least_absolute, "absolute"),
        "huber": Model(rm.huber, "absolute"),
        "ridge": Model(rm.ridge, "squared", search=("squared", L2())),
        "lasso": Model(rm.lasso, "squared", search=("squared", L1())),
    },
    measures=("squared", "absolute"),
    penalised="ridge",
)
COUNT = replace(
    NUMERIC,
    models=NUMERIC.models | {"poisson": Model(rm.poisson, "squared", _exp, POISSON)},
)
TWO_VALUED = Kind(
    "two_valued",
    {
        "logistic": Model(rm.logistic, "log", _two_log_probabilities, BINOMIAL),
        "logistic_cv": Model(
            rm.logistic, "log", _two_log_probabilities, search=("log", L2())
        ),
    },
    measures=("log", "zero_one"),
    penalised="logistic_cv",
    classes=2,
)
MANY_VALUED = Kind(
    "many_valued",
    {
        "softmax": Model(rm.softmax, "log", _log_probabilities, BINOMIAL),
        "softmax_cv": Model(
            rm.softmax, "log", _log_probabilities, search=("softmax", L2())
        ),
    },
    measures=("log", "zero_one"),
    penalised="softmax_cv",
)


def kind_of(y: Vector, classes: int) -> Kind:
    """Choose the kind for a target that holds numbers, or this many classes."""
    if classes:
        return TWO_VALUED if classes == 2 else replace(MANY_VALUED, classes=classes)
    if y.min() < 0:
        return NUMERIC
    like_a_count = (y == y.round()).all() or np.mean(y == 0) >= MANY_ZEROS
    multiplies = comes_near_zero(y) and skew(y) > LONG_TAIL
    return COUNT if like_a_count or multiplies else NUMERIC


def comes_near_zero(y: Vector) -> bool:
    """Tell whether a target's least value is small beside its mean."""
    return bool(3 * y.min() < y.mean())


def skew(y: Vector) -> float:
    """Return the mean cube of the standardised values."""
    return float(np.mean(((y - y.mean()) / y.std()) ** 3))
