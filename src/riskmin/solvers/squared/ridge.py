"""Squared loss with the L2 penalty: one linear system, or one SVD for every λ."""

from functools import cached_property

import numpy as np

from riskmin.inputs.arrays import Matrix, Vector
from riskmin.numerics.cholesky import cholesky, plus_diagonal, solve_factored
from riskmin.numerics.dependence import clearly_independent
from riskmin.numerics.design import Design
from riskmin.numerics.spectrum import Spectrum, factor_kernel, spectrum_of
from riskmin.numerics.tolerances import WELL_CONDITIONED
from riskmin.progress import progress
from riskmin.solvers.base import Estimate
from riskmin.solvers.squared.held_out import Fold, SquaredPathSolver
from riskmin.solvers.squared.leave_one_out import leave_one_out_errors
from riskmin.validation.folds import Folds, Partition

GRID_SIZE = 100
# The default grid runs from keeping this share of each direction to losing it.
SLIVER = 1e-3


def solve_normal_equations(gram: Matrix, xy: Vector, lam: float) -> Vector:
    """Solve (XᵀX + λI)w = Xᵀy, given ``gram`` = XᵀX and ``xy`` = Xᵀy.

    The matrix is factored as RᵀR with R triangular, and never inverted.
    """
    R = cholesky(plus_diagonal(gram, lam))
    return solve_factored(R, xy)


def shrink(singular_values: Vector, projections: Vector, lams: Vector) -> Matrix:
    """Return ridge's coefficient along each direction vⱼ, one row per λ.

    Least squares puts uⱼᵀy / sⱼ on direction vⱼ. Ridge keeps the fraction
    sⱼ² / (sⱼ² + λ) of it: nearly all where the data vary much, little elsewhere.
    """
    s, lam = singular_values, lams[:, np.newaxis]
    return s / (s**2 + lam) * projections


class RidgeSolver(SquaredPathSolver):
    """Minimises Σ sᵢ(yᵢ − xᵢᵀw − b)² + λ‖w‖²."""

    def solve(self) -> Estimate:
        """Solve one system, of size d or n, or use the SVD if that is too delicate."""
        design, lam = self.problem.design, self.problem.penalty.l2
        coef = _by_gram(design, lam) if design.tall else _by_kernel(design, lam)
        if coef is None:
            return super().solve()
        return Estimate(*design.restore_centered(coef))

    def default_lams(self) -> Vector:
        """Span the λ that matter, which are those near the squared singular values."""
        s = self._spectrum.singular_values
        squares = (s**2 if s.size else np.ones(1)) / self.problem.penalty.l2
        ends = np.log(squares.max() / SLIVER), np.log(squares.min() * SLIVER)
        return np.exp(np.linspace(*ends, GRID_SIZE))

    def fit(self, design: Design, lams: Vector) -> tuple[Matrix, Vector]:
        """Decompose once, and shrink by each λ."""
        whole = design is self.problem.design
        spectrum = self._spectrum if whole else spectrum_of(design)
        lams = self.problem.penalty.l2 * lams
        along = shrink(spectrum.singular_values, spectrum.projections, lams)
        return design.restore_centered(spectrum.to_coef(along))

    def fold_errors(self, folds: Folds, lams: Vector) -> Matrix:
        """Leave one row out at the cost of one fit, unless each fold is rescaled."""
        design = self.problem.design
        singly = folds.leaves_one_out and not design.standardize
        if not (singly and isinstance(folds, Partition)):
            return super().fold_errors(folds, lams)
        strengths = self.problem.penalty.l2 * lams
        errors, refit = leave_one_out_errors(design, self._spectrum, strengths)
        for row in progress(refit, "Rows"):
            errors[:, row] = self.errors_without(self.hold_out(np.array([row])), lams)
        in_order = (folds.labels[1:] > folds.labels[:-1]).all()
        return errors if in_order else errors[:, np.argsort(folds.labels)]

    def errors_without(self, fold: Fold, lams: Vector) -> Vector:
        """For wide data, cut the training rows' block out of XXᵀ, and never form w."""
        design, test = self.problem.design, fold.test
        if design.tall or design.standardize:
            return super().errors_without(fold, lams)
        train, roots = np.delete(np.arange(design.n), test), np.sqrt(design.weights)
        inner = design.kernel[np.ix_(train, train)]
        factors = factor_kernel(inner, roots[train] if design.intercept else None)
        if factors is None:
            return super().errors_without(fold, lams)
        s, U = factors
        y, cross = design.centered.y, design.kernel[np.ix_(train, test)]
        if design.intercept:  # move the origin to the training rows' mean
            averaging = roots[train] / design.weights[train].sum()
            y = y - (y[train] @ averaging) * roots
            cross -= np.outer(inner @ averaging, roots[test])
        along = shrink(s, y[train] @ U, self.problem.penalty.l2 * lams)
        residuals = y[test] - along / s @ (U.T @ cross)
        return np.asarray((residuals**2).sum(axis=1) / design.weights[test].sum())

    @cached_property
    def _spectrum(self) -> Spectrum:
        return spectrum_of(self.problem.design)


def _by_gram(design: Design, lam: float) -> Vector | None:
    gram, xy = design.products[:-1, :-1], design.products[-1, :-1]
    if clearly_independent(
        plus_diagonal(gram, lam), design.noise, margin=WELL_CONDITIONED
    ):
        return solve_normal_equations(gram, xy, lam)
    return None


def _by_kernel(design: Design, lam: float) -> Vector | None:
    """Use the identity (XᵀX + λI)⁻¹Xᵀy = Xᵀ(XXᵀ + λI)⁻¹y."""
    kernel, exact = design.kernel, np.zeros(design.n)
    if design.intercept:
        # Centring leaves a zero eigenvalue along the constant, where y has nothing.
        lift = kernel.trace() / design.n / design.data.total_weight
        roots = 1.0 if design.data.weights is None else np.sqrt(design.weights)
        kernel = kernel + np.outer(lift * roots, roots)
    if clearly_independent(plus_diagonal(kernel, lam), exact, margin=WELL_CONDITIONED):
        return (
            solve_normal_equations(kernel, design.centered.y, lam) @ design.centered.X
        )
    return None
