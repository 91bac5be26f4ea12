"""From a caller's arguments to a checked problem, and the kind of fit that it gets."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from numpy.typing import ArrayLike, NDArray

from riskmin import losses
from riskmin.inputs.arrays import as_flag
from riskmin.inputs.data import Data, check_class_data, check_data, check_labelled_data
from riskmin.linear.result import ClassifierFit, Fit
from riskmin.losses.poisson_loss import require_counts, require_poisson
from riskmin.penalties import L1, L2, ElasticNet, Penalty
from riskmin.solvers.base import Estimate, FitProblem

NO_PENALTY = L2(0)

# What a loss is called, under any penalty or under the one beside it.
TITLES: dict[tuple[str, type[Penalty] | None], str] = {
    ("squared", None): "Least squares",
    ("squared", L2): "Ridge",
    ("squared", L1): "Lasso",
    ("squared", ElasticNet): "Elastic net",
    ("absolute", None): "Least absolute deviations",
    ("pinball", None): "Quantile regression",
    ("huber", None): "Huber",
    ("poisson", None): "Poisson regression",
    ("log", None): "Logistic regression",
    ("softmax", None): "Softmax regression",
    ("hinge", None): "Support vector machine",
}


class Posed(NamedTuple):
    """A problem, a maker of its fits, and the sorted labels if y holds labels."""

    problem: FitProblem
    make_fit: Callable[..., Fit]
    classes: NDArray[Any] | None

    def fit(self, estimate: Estimate, penalty: Penalty | None) -> Fit:
        """Turn a solver's estimate into a result, and warn of dependent columns."""
        if estimate.dependence is not None:
            estimate.dependence.warn(self.problem.data.names)
        return self.make_fit(
            coef=estimate.coef,
            intercept=estimate.intercept,
            stderr=estimate.stderr,
            intercept_stderr=estimate.intercept_stderr,
            penalty=penalty,
        )


def pose(
    X: ArrayLike,
    y: ArrayLike,
    loss: str | losses.Loss,
    penalty: Penalty | None,
    weights: ArrayLike | None,
    offset: ArrayLike | None,
    intercept: bool,
    standardize: bool,
) -> Posed:
    """Check the arguments that ``fit``, ``fit_path`` and ``fit_cv`` share."""
    loss = losses.by_name(loss)
    if penalty is not None and not isinstance(penalty, Penalty):
        raise ValueError(
            "penalty must be None or one of riskmin.penalties, such as L2(1.0), "
            f"but is {penalty!r}"
        )
    data, classes = _check_rows(X, y, loss, weights, offset)
    problem = FitProblem(
        data,
        loss,
        penalty or NO_PENALTY,
        as_flag(intercept, "intercept"),
        as_flag(standardize, "standardize"),
    )
    labels: dict[str, Any] = {} if classes is None else {"classes": classes}
    make_fit = partial(
        _fit_type(type(loss)),
        model=_title(loss, penalty),
        names=data.names,
        loss=loss,
        has_intercept=problem.intercept,
        **labels,
    )
    return Posed(problem, make_fit, classes)


def _check_rows(
    X: ArrayLike,
    y: ArrayLike,
    loss: losses.Loss,
    weights: ArrayLike | None,
    offset: ArrayLike | None,
) -> tuple[Data, NDArray[Any] | None]:
    """Read y as the loss requires: as counts, labels or numbers."""
    if offset is not None:
        require_poisson(loss)
    if isinstance(loss, losses.MarginLoss):
        return check_labelled_data(X, y, weights)
    if isinstance(loss, losses.Softmax):
        return check_class_data(X, y, weights)
    data = check_data(X, y, weights, offset)
    if isinstance(loss, losses.Poisson):
        require_counts(data.y)
    return data, None


@cache
def _fit_type(kind: type[losses.Loss]) -> type[Fit]:
    # Each model's file calls fit, so its result type can be imported only now.
    from riskmin.linear.logistic import LogisticFit
    from riskmin.linear.poisson import PoissonFit
    from riskmin.linear.softmax import SoftmaxFit

    fit_types: dict[type, type[Fit]] = {
        type(losses.log): LogisticFit,
        losses.MarginLoss: ClassifierFit,
        losses.Poisson: PoissonFit,
        losses.Softmax: SoftmaxFit,
    }
    return next((fit_types[base] for base in kind.__mro__ if base in fit_types), Fit)


def _title(loss: losses.Loss, penalty: Penalty | None) -> str:
    kind = None if penalty is None else type(penalty)
    if kind is not None and (loss.name, kind) in TITLES:
        return TITLES[loss.name, kind]
    title = TITLES.get((loss.name, None), f"Linear model, {loss.name} loss")
    if isinstance(loss, losses.Pinball):
        title += f", τ = {loss.tau:g}"
    return f"{title}, ℓ1 penalty" if kind is L1 else title
