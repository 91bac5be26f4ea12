from functools import partial
from types import SimpleNamespace

import numpy as np

import riskmin as rm
from riskmin.equations import Setting
from riskmin.generalization import Fixed, Problem

EXACT = "riskmin.generalization.exact_bias_variance"
TRAIN, TEST = r"\operatorname{Err}_{\text{train}}", r"\operatorname{Err}_{\text{test}}"


def terms(exact, H, X, sigma):
    problem = Problem(np.sin, rm.losses.Gaussian(sigma), Fixed(X))
    return exact(
        lambda X, y: SimpleNamespace(predict=lambda X: H @ y), problem, n=len(X)
    )


def term(name, *arguments):
    return getattr(terms(*arguments), name)


main = Setting()
main.dimensions(n=(3, 4))
main.index("i", "n")
main.vector("X", "n")
main.matrix("H", "n", "n")
main.real("x")
main.positive(r"\sigma")
main.noise(r"\varepsilon, \varepsilon'", sd=r"\sigma", size="n")
main.let(r"f(x) := \sin(x)", r"\hat{y} := H y")
main.bind(TRAIN, EXACT, r"H, X, \sigma", partial(term, "train_error"))
main.bind(TEST, EXACT, r"H, X, \sigma", partial(term, "error"))

projection = main.variant("the learner is least squares on $p$ features")
projection.dimensions(n=4, p=(2, 3))
projection.matrix("A", "n", "p", rank="p")
projection.let("H := A A^{+}", r"B := \lVert H f(X) - f(X) \rVert_2 / \sqrt{n}")

square = projection.variant("there are as many parameters as rows")
square.dimensions(n=3, p=3)

memory = main.variant("each fitted value is its own target")
memory.let("H := I_n")

limit = Setting()
limit.positive(r"\sigma, B")
limit.integer("p", 1)
limit.positive("n")
limit.let(
    TEST + r" := \sigma^2 + B^2 + \sigma^2 p / n",
    TRAIN + r" := \sigma^2 + B^2 - \sigma^2 p / n",
)


def linear_truth(n, p):
    setting = Setting()
    setting.dimensions(n=n, p=p)
    setting.matrix("X", "n", "p")
    setting.vector(r"w^\star", "p")
    setting.positive(r"\sigma, B")
    setting.noise(r"\varepsilon", sd=r"\sqrt{\sigma^2 + B^2}", size="n")
    setting.let(r"y := X w^\star + \varepsilon")
    return setting


tall = linear_truth(n=4, p=(2, 3))
tall.noise("x_0", sd=1, size="p")
tall.noise(r"\varepsilon_0", sd=r"\sqrt{\sigma^2 + B^2}")
tall.let(r"y_0 := x_0^\top w^\star + \varepsilon_0")
tall.bind(
    r"\hat{w}",
    "riskmin.least_squares",
    "X, y",
    lambda fit, X, y: fit(X, y, intercept=False).coef,
)

wide = linear_truth(n=(2, 3), p=4)
wide.let(
    r"\tilde{\sigma}^2 := \sigma^2 + B^2",
    r"\hat{w} := X^\top (X X^\top)^{-1} y",
    "P := X^{+} X",
)

chi_squared = Setting()
chi_squared.dimensions(n=(8, 10), p=(3, 5))
chi_squared.positive(r"\tilde{\sigma}")
chi_squared.let("k := n - p + 1")
chi_squared.density(
    "Q", r"\frac{Q^{k/2 - 1} e^{-Q/2}}{2^{k/2} \Gamma(k/2)}", low=0, high=r"\infty"
)

by_hand = Setting()
by_hand.integer("n", 14, 300, edges=[119, 120, 132, 133])

weak = Setting()
weak.integer("p", 0, 18, edges=[0, 1, 18])
