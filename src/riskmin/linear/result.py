"""What the fitters return: one fit, or a path of fits along λ."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from riskmin.inputs.arrays import Array, Matrix, Vector, read_only
from riskmin.inputs.data import check_new_features, check_new_offset
from riskmin.inputs.frames import Names, column_labels
from riskmin.losses import Loss
from riskmin.losses.poisson_loss import require_poisson
from riskmin.penalties import L1, L2, Penalty
from riskmin.tables import Table, Tabular


@dataclass(frozen=True, eq=False, repr=False)
class Result(Tabular):
    """An immutable result: it keeps read-only copies of its arrays."""

    def __post_init__(self) -> None:
        fields = vars(self)
        for name, value in fields.items():
            if isinstance(value, (np.ndarray, np.generic)):
                fields[name] = (
                    read_only(np.asarray(value)) if value.ndim else value.item()
                )

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()  # pickling and copying make arrays writeable again


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit(Result):
    """A fitted linear model, f(x) = xᵀw + b.

    Attributes
    ----------
    model : str
        The method's name, such as ``"Ridge"``.
    coef : ndarray of shape (d,)
        The weights w, in the units of the data.
    intercept : float
        The intercept b; zero if none was fitted.
    names : tuple of str, or None
        The column names, if X had any.
    loss : Loss or None
        The loss that was minimised.
    penalty : Penalty or None
        The penalty that was added to it.
    has_intercept : bool
        Whether b was fitted.
    stderr : ndarray of shape (d,), or None
        The standard error of each weight, where the method defines one.
    intercept_stderr : float or None
        The standard error of the intercept, likewise.

    Examples
    --------
    >>> import riskmin as rm
    >>> fit = rm.least_squares([0, 1, 2, 3], [1, 3, 4, 8])
    >>> fit
    Least squares
    term       estimate  std. error
    ---------  --------  ----------
    intercept       0.7    0.793725
    x0              2.2    0.424264
    >>> fit.predict([10]).round(6)
    array([22.7])
    """

    model: str
    coef: Vector
    intercept: float
    names: Names = None
    loss: Loss | None = None
    penalty: Penalty | None = None
    has_intercept: bool = True
    stderr: Vector | None = None
    intercept_stderr: float | None = None

    @property
    def lam(self) -> float | None:
        """The strength λ of the penalty, if that is ``L1`` or ``L2``."""
        return self.penalty.lam if isinstance(self.penalty, L1 | L2) else None

    def linear_predictor(self, X: ArrayLike) -> Vector:
        """Return the scores Xw + b, of shape (m,), for X of shape (m, d)."""
        features = check_new_features(X, self.names, self.coef.shape[-1])
        return features @ self.coef.T + self.intercept

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Predict one target per row of X. Named columns are matched by name."""
        return self._predict_from(self.linear_predictor(X))

    def _predict_from(self, scores: Array) -> NDArray[Any]:
        return scores

    def table(self) -> Table:
        """List the estimates, with their standard errors if there are any."""
        columns = [("estimate", self.intercept, self.coef)]
        if self.stderr is not None:
            columns.append(("std. error", self.intercept_stderr or 0.0, self.stderr))
        return self._table_of(columns)

    def _table_of(self, columns: list[tuple[str, float, Vector]]) -> Table:
        """Lay out columns, each with a heading, a number for b and one for each wⱼ."""
        terms = ["intercept", *column_labels(self.names, self.coef.shape[-1])]
        rows = list(zip(terms, *([b, *w] for _, b, w in columns), strict=True))
        title = self.model
        if self.lam is not None:
            title += f", λ = {self.lam:.6g}"
        elif self.penalty is not None:
            title += f", l1 = {self.penalty.l1:.6g}, l2 = {self.penalty.l2:.6g}"
        headings = ["term", *(heading for heading, _, _ in columns)]
        return Table(title, headings, rows[not self.has_intercept :])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ClassifierFit(Fit):
    """A fitted classifier for two classes: a positive score means ``classes[1]``.

    Attributes
    ----------
    classes : ndarray of shape (2,)
        The two labels, in sorted order.
    """

    classes: NDArray[Any]

    def _predict_from(self, scores: Array) -> NDArray[Any]:
        return self.classes[(scores > 0).astype(np.intp)]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Path(Result):
    """The fits of one penalised method along a grid of λ.

    ``path[i]`` is the fit at ``path.lams[i]``.

    Attributes
    ----------
    penalty : Penalty
        What each λ multiplies.
    lams : ndarray of shape (k,)
        The values of λ, in the order given.
    coefs : ndarray of shape (k, d)
        One row of weights per λ, in the units of the data; (k, K, d) for softmax.
    intercepts : ndarray of shape (k,)
        One intercept per λ.
    make_fit : callable
        Makes a fit of this model from a ``coef``, an ``intercept`` and a ``penalty``.

    Examples
    --------
    >>> import riskmin as rm
    >>> rm.ridge_path([0, 1, 2, 3], [1, 3, 4, 8], [0, 5])
    Ridge path
    λ  intercept  nonzero  ‖w‖₂
    -  ---------  -------  ----
    0        0.7        1   2.2
    5       2.35        1   1.1
    """

    penalty: Penalty
    lams: Vector
    coefs: Matrix
    intercepts: Vector
    make_fit: Callable[..., Fit]

    def __len__(self) -> int:
        return len(self.lams)

    def __getitem__(self, index: int) -> Fit:
        index = operator.index(index)  # a slice would make a Fit of many rows
        return self.make_fit(
            coef=self.coefs[index],
            intercept=self.intercepts[index],
            penalty=self.penalty * self.lams[index],
        )

    @property
    def model(self) -> str:
        """The method's name, such as ``"Ridge"``."""
        return self[0].model

    @property
    def names(self) -> Names:
        """The column names, if X had any."""
        return self[0].names

    def predict(self, X: ArrayLike, offset: ArrayLike | None = None) -> NDArray[Any]:
        """Predict for X of shape (m, d): one row of m predictions per λ.

        Under the Poisson loss, ``offset`` is added to each row's score.
        """
        features = check_new_features(X, self.names, self.coefs.shape[-1])
        scores = self.coefs @ features.T + self.intercepts[..., np.newaxis]
        if offset is not None:
            require_poisson(self[0].loss)
            scores += check_new_offset(X, offset)
        return self[0]._predict_from(np.moveaxis(scores, -1, 1))

    def table(self) -> Table:
        """List the intercept and the size of the weights at each λ."""
        coefs = self.coefs.reshape(len(self), -1)
        columns: dict[str, NDArray[Any]] = {"λ": self.lams}
        if self[0].has_intercept and self.intercepts.ndim == 1:
            columns["intercept"] = self.intercepts
        columns["nonzero"] = np.count_nonzero(coefs, axis=1)
        columns["‖w‖₂"] = np.linalg.norm(coefs, axis=1)
        rows = list(zip(*columns.values(), strict=True))
        return Table(f"{self.model} path", list(columns), rows)
