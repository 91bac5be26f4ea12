"""Readable, accurate linear models, for the course Risk Minimization.

Examples
--------
>>> import riskmin as rm
>>> X, y = rm.datasets.engel()
>>> rm.least_absolute(X, y).coef.round(5)
array([0.56018])
"""

from riskmin import datasets, generalization, likelihood, losses, norms, optimize
from riskmin.errors import ConvergenceError, DependentColumnsWarning
from riskmin.generalization import bias_variance, learning_curve
from riskmin.linear.huber import huber
from riskmin.linear.lasso import lasso, lasso_lam_max, lasso_path
from riskmin.linear.least_absolute import least_absolute
from riskmin.linear.least_squares import least_squares
from riskmin.linear.logistic import logistic
from riskmin.linear.ridge import ridge, ridge_path
from riskmin.linear.smoother import degrees_of_freedom, hat_matrix
from riskmin.solvers.smooth.separation import SeparationError
from riskmin.validation.cross_validation import cross_validate
from riskmin.validation.lasso import lasso_cv
from riskmin.validation.logistic import logistic_cv
from riskmin.validation.ridge import ridge_cv
from riskmin.validation.splitting import forward_folds, group_folds, stratified_folds

__all__ = [
    "ConvergenceError",
    "DependentColumnsWarning",
    "SeparationError",
    "bias_variance",
    "cross_validate",
    "datasets",
    "degrees_of_freedom",
    "forward_folds",
    "generalization",
    "group_folds",
    "hat_matrix",
    "huber",
    "lasso",
    "lasso_cv",
    "lasso_lam_max",
    "lasso_path",
    "learning_curve",
    "least_absolute",
    "least_squares",
    "likelihood",
    "logistic",
    "logistic_cv",
    "losses",
    "norms",
    "optimize",
    "ridge",
    "ridge_cv",
    "ridge_path",
    "stratified_folds",
]
