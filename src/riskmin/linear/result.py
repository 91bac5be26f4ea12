"""What the fitters return: one fit, or a path of fits along λ."""

import operator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from riskmin.inputs.arrays import Matrix, Vector, read_only
from riskmin.inputs.data import Names, check_new_features, column_labels
from riskmin.tables import Table, Tabular


@dataclass(frozen=True, eq=False, repr=False)
class Result(Tabular):
    """An immutable result: it keeps read-only copies of its arrays."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray):
                object.__setattr__(self, name, read_only(value))
            elif isinstance(value, np.generic):
                object.__setattr__(self, name, value.item())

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
    lam : float or None
        The penalty λ, for a method that has one.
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
    lam: float | None = None
    stderr: Vector | None = None
    intercept_stderr: float | None = None

    def linear_predictor(self, X: ArrayLike) -> Vector:
        """Return Xw + b, of shape (m,), for X of shape (m, d)."""
        features = check_new_features(X, self.names, len(self.coef))
        return features @ self.coef + self.intercept

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Predict one target per row of X. Named columns are matched by name."""
        return self.linear_predictor(X)

    def table(self) -> Table:
        """List the estimates, with their standard errors if there are any."""
        terms = ["intercept", *column_labels(self.names, len(self.coef))]
        columns: dict[str, list[Any]] = {
            "term": terms,
            "estimate": [self.intercept, *self.coef],
        }
        if self.stderr is not None:
            first = "" if self.intercept_stderr is None else self.intercept_stderr
            columns["std. error"] = [first, *self.stderr]
        title = self.model if self.lam is None else f"{self.model}, λ = {self.lam:.6g}"
        return Table(title, list(columns), list(zip(*columns.values(), strict=True)))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Path(Result):
    """The fits of one penalised method along a grid of λ.

    ``path[i]`` is the fit at ``path.lams[i]``.

    Attributes
    ----------
    model : str
        The method's name, such as ``"Ridge"``.
    lams : ndarray of shape (k,)
        The penalties, in the order given.
    coefs : ndarray of shape (k, d)
        One row of weights per λ, in the units of the data.
    intercepts : ndarray of shape (k,)
        One intercept per λ.
    names : tuple of str, or None
        The column names, if X had any.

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

    model: str
    lams: Vector
    coefs: Matrix
    intercepts: Vector
    names: Names = None

    def __len__(self) -> int:
        return len(self.lams)

    def __getitem__(self, index: int) -> Fit:
        index = operator.index(index)  # a slice would make a Fit of many rows
        return Fit(
            model=self.model,
            coef=self.coefs[index],
            intercept=self.intercepts[index],
            names=self.names,
            lam=self.lams[index],
        )

    def predict(self, X: ArrayLike) -> Matrix:
        """Predict for X of shape (m, d): one row of m predictions per λ."""
        features = check_new_features(X, self.names, self.coefs.shape[1])
        return self.coefs @ features.T + self.intercepts[:, np.newaxis]

    def table(self) -> Table:
        """List the intercept and the size of the weights at each λ."""
        nonzero = np.count_nonzero(self.coefs, axis=1)
        sizes = np.linalg.norm(self.coefs, axis=1)
        rows = list(zip(self.lams, self.intercepts, nonzero, sizes, strict=True))
        return Table(f"{self.model} path", ["λ", "intercept", "nonzero", "‖w‖₂"], rows)
