"""From syntax trees to numbers. Importing a module here registers its rules."""

from riskmin.equations.evaluation import (
    arithmetic,
    calculus,
    derivatives,
    extrema,
    fences,
    functions,
    probability,
    sums,
    symbols,
)

__all__ = [
    "arithmetic",
    "calculus",
    "derivatives",
    "extrema",
    "fences",
    "functions",
    "probability",
    "sums",
    "symbols",
]
