import numpy as np

from riskmin.equations import Setting
from riskmin.optimize import Lasso, trace


def updated_weight(descent, X, y, w, lam, j):
    # A run starts at the first column, so bring column j to the front.
    X, w = np.roll(X, 1 - j, axis=1), np.roll(w, 1 - j)
    return trace(descent(Lasso(X, y, lam), w), steps=1)[1, 0]


main = Setting()
main.dimensions(n=(4, 5), d=(2, 3))
main.index("i", "n")
main.index("j, k", "d")
main.matrix("X", "n", "d", rows="x")
main.vector("y", "n")
main.vector("w, v", "d")
main.positive(r"\lambda")

update = main.variant()
update.real("t")
update.let(r"r^{(j)} := y - \sum_{k \ne j} w_k X_{:k}")
update.bind(
    "w'_j",
    "riskmin.optimize.coordinate_descent",
    r"X, y, w, \lambda, j",
    updated_weight,
)

fitted = main.variant("the weights are the library's lasso fit")
fitted.bind(
    r"\hat{w}",
    "riskmin.lasso",
    r"X, y, \lambda",
    lambda lasso, X, y, lam: lasso(X, y, lam, intercept=False).coef,
)
fitted.let(r"r := y - X \hat{w}")

orthonormal = fitted.variant("the columns are orthonormal")
orthonormal.matrix("X", "n", "d", kind="orthonormal")
orthonormal.let(r"z := X^\top y")

largest = fitted.variant()
largest.bind(
    r"\lambda_{\max}",
    "riskmin.lasso_lam_max",
    "X, y",
    lambda lam_max, X, y: lam_max(X, y, intercept=False),
)

prior = main.variant("the penalty is set by the noise and the prior")
prior.positive(r"\sigma, \tau")
prior.let(r"\lambda := 2 \sigma^2 / \tau")

midpoint = main.variant("$m$ lies halfway between two weight vectors")
midpoint.let("m := (w + v) / 2")

one = Setting()
one.positive(r"a, \lambda, \mu")
one.real("t")
one.real("c")
one.bind(r"S_\lambda(c)", "riskmin.optimize.soft_threshold", r"c, \lambda")

tangent = Setting()
tangent.real("t, u")
tangent.let(r"f(u) := \lvert u \rvert", r"s := \operatorname{sign}(t)")

powers = Setting()
powers.positive("t")
powers.real("p", 1)

ones = Setting()
ones.real("t")
ones.let("x := 1", "y := 1", r"\lambda := 1")

by_hand = Setting()
by_hand.real("t")
by_hand.positive(r"\lambda")
by_hand.let("x := (-1, 0, 1)", "y := (-3, 1, 2)")

pattern = Setting()
pattern.dimensions(n=(4, 5), d=(2, 3))
pattern.matrix("A", "n", "d")
pattern.vector("y", "n")
pattern.vector("v", "d")
pattern.choice("s", [-1, 1], size="d")
pattern.positive(r"\lambda")
