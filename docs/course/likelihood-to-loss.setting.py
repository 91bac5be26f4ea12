from riskmin.equations import Setting

main = Setting()
main.dimensions(n=(5, 6))
main.index("i", "n")
main.vector("x, y", "n")
main.real(r"w, b, \varepsilon")
main.positive(r"\sigma")
main.let(
    # A skewed law, so that the sign of a residual matters.
    r"p_{\text{noise}}(\varepsilon) := \exp(-\varepsilon - e^{-\varepsilon})",
    r"\hat{R}(w, b) := \frac{1}{n} \sum_{i=1}^n \ell(y_i - w x_i - b)",
)

population = Setting()
population.dimensions(n=(2, 3))
population.real("w, b")
population.random("x", [-1, 2], size="n")
population.random("x_0", [-1, 2])
population.noise(r"\varepsilon", sd=1, size="n")
population.noise(r"\varepsilon_0", sd=1)
population.let(
    r"y := 2 x + \varepsilon",
    r"y_0 := 2 x_0 + \varepsilon_0",
    r"\ell(r) := r^2 + \lvert r - 1 \rvert",
)


def with_noise(says, law, fitter):
    """Return a variant whose density and fitted line come from the library."""
    setting = main.variant(says)
    setting.bind(
        r"p_{\text{noise}}(\varepsilon)",
        law,
        r"\varepsilon, \sigma",
        lambda law, noise, scale: law(scale).density(noise),
    )
    setting.bind(r"\hat{w}", fitter, "x, y", lambda fit, x, y: fit(x, y).coef[0])
    setting.bind(r"\hat{b}", fitter, "x, y", lambda fit, x, y: fit(x, y).intercept)
    return setting


gaussian = with_noise(
    "the noise is Gaussian", "riskmin.losses.Gaussian", "riskmin.least_squares"
)
laplace = with_noise(
    "the noise is Laplace", "riskmin.losses.Laplace", "riskmin.least_absolute"
)
laplace.let(r"\ell(r) := \lvert r \rvert")

fanning = main.variant("the feature is positive")
fanning.positive("x", size="n")

laplace_noise = Setting()
laplace_noise.positive(r"\sigma")
laplace_noise.density(
    r"\varepsilon", r"\frac{1}{2 \sigma} e^{-\lvert \varepsilon \rvert / \sigma}"
)

labels = Setting()
labels.choice("y", [0, 1])
labels.probability("q")
labels.bind(r"\ell(y, q)", "riskmin.losses.bernoulli_loss", "y, q")

by_hand = Setting()
by_hand.let("r := (6, 0, 0, 0)")

counts = Setting()
counts.integer("y", 0)
counts.positive(r"\mu")

ratio = Setting()
ratio.positive("a", 0.3, 2, edges=[1.52, 1.521])
ratio.positive("s", 0.5, 2, edges=[2])
