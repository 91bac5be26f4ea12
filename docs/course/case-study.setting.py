import numpy as np

from riskmin.equations import Setting

residuals = Setting()
residuals.dimensions(n=(4, 5), d=2)
residuals.index("i", "n")
residuals.matrix("X", "n", "d")
residuals.vector(r"w^\star", "d")
residuals.real(r"b^\star")
residuals.positive(r"\sigma")
residuals.noise(r"\varepsilon", sd=r"\sigma", size="n")
residuals.let(r"y := X w^\star + b^\star \mathbf{1} + \varepsilon")
residuals.bind("H", "riskmin.hat_matrix", "X")
residuals.bind(
    "r",
    "riskmin.least_squares",
    "X, y",
    lambda least_squares, X, y: y - least_squares(X, y).predict(X),
)

sample = Setting()
sample.dimensions(m=(3, 4))
sample.index("i", "m")
sample.positive("B, L", size="m")
sample.bind(
    r"\operatorname{SE}",
    "riskmin.validation.curve.standard_error",
    "B, L",
    lambda standard_error, B, L: float(standard_error(np.subtract(B, L))),
)

independent = sample.variant("the rows' losses are independent draws")
independent.noise("B", mean=5, sd=1, size="m")
independent.noise("L", mean=4, sd=0.5, size="m")

paired = Setting()
paired.positive("a, c")
paired.noise("U, V", sd=1)
paired.let("B := 9 + U", "L := 8 + a U + c V")

longer = Setting()
longer.integer("m", 20, 40)
longer.integer("M", 20, 400, edges=[20, 30, 45, 70, 100, 150, 250, 400])
longer.positive(r"\bar{g}, \operatorname{SE}", 0.8, 3, edges=[2, 3])

level = Setting()
level.dimensions(m=(3, 4))
level.index("i", "m")
level.vector("t", "m")
level.real("c")
level.let(r"\bar{t} := \frac{1}{m} \sum_i t_i")

neighbours = Setting()
neighbours.dimensions(m=(3, 4), N=5)
neighbours.index("i", "m")
neighbours.real("a")
neighbours.noise("u", sd=1, size="N")
neighbours.let(
    "g_i := u_i + a u_{i+1}",
    r"\bar{g} := \frac{1}{m} \sum_i g_i",
    "v := 1 + a^2",
    r"\rho := a / v",
)
