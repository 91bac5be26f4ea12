from riskmin.equations import Setting

main = Setting()
main.dimensions(d=(3, 2), m=4)
main.index("i", "m")
main.index("j, k, l", "d")
main.vector("x, v, a", "d")
main.vector("c", "m")
main.real("t")
main.matrix("A", "d", "d")
main.matrix("B, W", "m", "d")
main.let(
    r"f(x) := \sin(a^\top x) + x_1^2 x_2",
    r"g(x) := (B x) \odot (W x + c)",
    r"F(u) := \sin(c^\top u) + u_1 u_2^2",
    r"L(x) := \log \bigl( \sum_k \exp(x_k) \bigr)",
    r"\rho(x) := \frac{x^\top A x}{x^\top x}",
)
main.bind(
    r"\hat{g}",
    "riskmin.optimize.numerical_gradient",
    "A, x",
    lambda gradient, A, x: gradient(lambda x: x @ A @ x, x, step=0.5),
)

oblong = main.variant("the matrix is not square")
oblong.matrix("A", "d", "m")

counts = Setting()
counts.dimensions(n=(4, 5), d=(2, 3))
counts.index("i", "n")
counts.matrix("X", "n", "d")
counts.vector("w", "d")
counts.integer("y", 0, size="n")
counts.let(r"\mu_i := \exp((X w)_i)")

by_matrix = Setting()
by_matrix.dimensions(m=4, d=(2, 3))
by_matrix.index("i", "m")
by_matrix.index("j", "d")
by_matrix.matrix("X", "m", "d")
by_matrix.vector("a", "m")
by_matrix.vector("b", "d")

transposed = by_matrix.variant("the two vectors exchange lengths")
transposed.vector("a", "d")
transposed.vector("b", "m")

square = by_matrix.variant("the matrix is square")
square.matrix("X", "m", "m")

line = Setting()
line.real("a, b")
line.positive("h")
line.real("t")
line.let(r"\phi(t) := \exp(a t) + \sin(t + b)")

polynomial = Setting()
polynomial.vector("x", 2)
