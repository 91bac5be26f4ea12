"""Kinds of table whose truth is known, each with and without a relation.

Each maker takes a generator and a size of effect, which is 0 or the kind's own.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import signal, special, stats


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    # The true weight of each column; with many classes, a row for each class.
    weights: np.ndarray | None
    # The textbook test's p-value. Its own false alarms show whether it is valid.
    textbook: Callable[[], float] | None = None
    model: str | None = None  # whose intervals to check, if not the plainest's
    is_series: bool = False


@dataclass(frozen=True)
class TableKind:
    make: Callable[[np.random.Generator, float], Table]
    effect: float


def frame_of(X, y, **others):
    return pd.DataFrame(X).add_prefix("x").assign(**others, y=y)


def f_test(X, y):
    return lambda: sm.OLS(y, sm.add_constant(X)).fit().f_pvalue


def ratio_test(model, X, y):
    return lambda: (
        model(y, sm.add_constant(X)).fit(disp=0, warn_convergence=False).llr_pvalue
    )


def spread_over(d, effect, active):
    """Share an effect among the first few of d columns."""
    return effect * (np.arange(d) < active) / np.sqrt(active)


def normal(rng, *shape):
    return rng.normal(size=shape)


def linear(n, d, noise=None, *, active=1, columns=normal):
    def make(rng, effect):
        X, w = columns(rng, n, d), spread_over(d, effect, active)
        y = X @ w + (noise(rng, X) if noise else normal(rng, n))
        return Table(frame_of(X, y), w, f_test(X, y) if d < n else None)

    return make


def correlated(rng, n, d):
    return 0.8 * normal(rng, n, 1) + 0.6 * normal(rng, n, d)


def ratings(rng, effect):
    X = normal(rng, 150, 3)
    y = 1 + np.floor(4 * special.ndtr(effect * X[:, 0] + normal(rng, 150))).clip(0, 3)
    # By Stein's lemma, the best linear weight is the mean slope.
    cuts = special.ndtri([0.25, 0.5, 0.75])
    slope = effect * stats.norm.pdf(cuts, scale=np.hypot(1, effect)).sum()
    return Table(frame_of(X, y), np.array([slope, 0, 0]), f_test(X, y))


def counts(n, log_mean, dispersion=0.0):
    def make(rng, effect):
        X, w = normal(rng, n, 3), spread_over(3, effect, 1)
        mean = np.exp(log_mean + X @ w)
        if dispersion:
            mean *= rng.gamma(1 / dispersion, dispersion, n)
        y = rng.poisson(mean)
        return Table(frame_of(X, y), w, ratio_test(sm.Poisson, X, y), model="poisson")

    return make


def two_classes(n, d, intercept=0.0, active=1):
    def make(rng, effect):
        X, w = normal(rng, n, d), spread_over(d, effect, active)
        y = 1 * (rng.random(n) < special.expit(intercept + X @ w))
        textbook = ratio_test(sm.Logit, X, y) if n >= 20 * d else None
        return Table(frame_of(X, y), w, textbook)

    return make


def four_classes(rng, effect):
    X, w = normal(rng, 300, 3), np.zeros((4, 3))
    w[:, 0] = effect * np.array([0, 1, -1, 0.5])
    y = np.argmax(X @ w.T + [1, 0.5, 0, -0.5] + rng.gumbel(size=(300, 4)), axis=1)
    frame = frame_of(X, np.array(["ash", "beech", "cedar", "elm"])[y])
    return Table(frame, w, ratio_test(sm.MNLogit, X, y))


def rare_levels(rng, effect):
    x = normal(rng, 300, 1)
    town = rng.choice(list("ABCDEF"), 300, p=[0.55, 0.3, 0.1, 0.03, 0.015, 0.005])
    y = 1 * (rng.random(300) < special.expit(-1.5 + effect * x[:, 0]))
    w = spread_over(len(set(town)), effect, 1)
    return Table(frame_of(x, y, town=town), w)


def pure_level(rng, effect):
    """With a relation, the commonest town has no event at all."""
    x, town = normal(rng, 300, 1), rng.choice(list("ABC"), 300, p=[0.5, 0.3, 0.2])
    y = (rng.random(300) < special.expit(effect * x[:, 0])) & ~(
        effect * (town == "A") > 0
    )
    return Table(frame_of(x, 1 * y, town=town), np.array([effect, 0, 0]))


def curve(rng, effect):
    X = normal(rng, 150, 3)
    y = effect * X[:, 0] ** 2 + normal(rng, 150)
    return Table(frame_of(X, y), np.zeros(3))


def wave(rng, effect):
    X = rng.uniform(-3, 3, (200, 3))
    y = effect * np.cos(3 * X[:, 0]) + normal(rng, 200)
    return Table(frame_of(X, y), np.zeros(3))


def product(rng, effect):
    X = normal(rng, 200, 6)
    y = effect * X[:, 1] * X[:, 4] + normal(rng, 200)
    return Table(frame_of(X, y), np.zeros(6))


def doses(rng, effect):
    """An experiment, typed in order, whose response levels off."""
    dose, repeat = np.repeat([0, 1, 3, 10, 30, 100], 6), np.tile(np.arange(1, 7), 6)
    X, mean = np.c_[dose, repeat], effect * dose / (dose + 5)
    y = mean + normal(rng, 36)
    return Table(frame_of(X, y), np.array([np.polyfit(dose, mean, 1)[0], 0]))


def gaps(rng, effect):
    X, w = normal(rng, 200, 4), spread_over(4, effect, 2)
    y = X @ w + normal(rng, 200)
    # Whether a value is missing depends on another column.
    lost = rng.random((200, 4)) < 0.12 * special.expit(2 * X[:, ::-1])
    whole = ~lost.any(axis=1)
    frame = frame_of(np.where(lost, "..", X.astype(str)), y)
    return Table(frame, w, f_test(X[whole], y[whole]))


def groups(sizes, d, *, between, two_valued=False):
    """Give each group its own level of the target, and of each column."""

    def make(rng, effect):
        rows = sizes(rng) if callable(sizes) else sizes
        who = np.repeat(np.arange(len(rows)), rows)
        n, w = len(who), spread_over(d, effect, 1)
        X = between * normal(rng, len(rows), d)[who]
        X += np.sqrt(1 - between**2) * normal(rng, n, d)
        noise = normal(rng, len(rows))[who] + 0.7 * normal(rng, n)
        if two_valued:
            # With logistic noise in each row, w is the true log odds ratio.
            noise = special.logit(special.ndtr(noise / np.hypot(1, 0.7)))
            return Table(frame_of(X, 1 * (X @ w + noise > 0), patient_id=who + 500), w)
        y = X @ w + noise
        frame = frame_of(X, y, patient_id=who + 500)

        def textbook():
            """Generalised least squares, told the true covariance."""
            covariance = (who[:, None] == who) + 0.49 * np.eye(n)
            return sm.GLS(y, sm.add_constant(X), covariance).fit().f_pvalue

        return Table(frame, w, textbook)

    return make


def unnamed(count, size):
    """Groups that only their repeated numbers mark, in a shuffled table."""

    def make(rng, effect):
        table = groups([size] * count, 2, between=0.9)(rng, effect)
        frame = table.frame.rename(columns={"patient_id": "maus"})
        frame = frame.iloc[rng.permutation(len(frame))].reset_index(drop=True)
        return Table(frame, np.append(table.weights, 0), table.textbook)

    return make


def whole_measures(rng, effect):
    """A count of rooms, an age and a rating, which must not be taken for groups."""
    X, w = rng.integers([1, 18, 1], [13, 81, 6], (300, 3)), spread_over(3, effect, 1)
    y = X @ w + normal(rng, 300)
    return Table(frame_of(X, y), w, f_test(X, y))


def before_and_after(rng, effect):
    """Each patient is measured twice, and every other one is treated in between."""
    who, after = np.divmod(np.arange(80), 2)
    X = np.c_[after * (who % 2), after]
    y = effect * X[:, 0] + 3 * normal(rng, 40)[who] + normal(rng, 80)
    covariance = 9 * (who[:, None] == who) + np.eye(80)
    return Table(
        frame_of(X, y, patient_id=who + 500),
        np.array([effect, 0]),
        lambda: sm.GLS(y, sm.add_constant(X), covariance).fit().f_pvalue,
    )


def cages(rng, effect):
    """Half of six numbered cages get a diet. The textbook compares their means."""
    cage = np.repeat(np.arange(6), 8)
    diet = 1.0 * (cage > 2)
    y = effect * diet + normal(rng, 6)[cage] + normal(rng, 48)
    frame = frame_of(diet[:, None], y, cage=cage + 1)
    means = y.reshape(6, 8).mean(axis=1)
    return Table(frame, np.array([effect, 0]), f_test(diet[::8], means))


def crossed(rng, effect):
    """Every subject answers every item, and each has a column of its own."""
    subject, item = np.divmod(np.arange(480), 16)
    X = np.c_[normal(rng, 16)[item], normal(rng, 30)[subject]]
    noise = normal(rng, 30)[subject] + 0.7 * normal(rng, 16)[item] + normal(rng, 480)
    w = spread_over(2, effect, 1)
    y = X @ w + noise
    frame = frame_of(X, y, subject_id=subject + 500, item_id=item + 700)

    def textbook():
        same_subject, same_item = subject[:, None] == subject, item[:, None] == item
        covariance = same_subject + 0.49 * same_item + np.eye(480)
        return sm.GLS(y, sm.add_constant(X), covariance).fit().f_pvalue

    return Table(frame, w, textbook)


def nested(rng, effect):
    """Four visits by each patient, in five hospitals."""
    patient = np.arange(320) // 4
    x, noise = normal(rng, 2, 5)[:, patient % 5] + normal(rng, 2, 80)[:, patient]
    y = effect * x + noise + 0.5 * normal(rng, 320)
    frame = frame_of(x[:, None], y, patient_id=patient, hospital_id=patient % 5)
    return Table(frame, np.array([effect]))


def persistent(rng, rho, *shape):
    steps = normal(rng, *shape)
    steps[0] /= np.sqrt(1 - rho**2) if rho < 1 else 1
    return signal.lfilter([1], [1, -rho], steps, axis=0)


def series(n, d, rho, *, drift=0.0, dated=True, two_valued=False):
    def make(rng, effect):
        trend = drift * np.arange(n)
        X, w = persistent(rng, rho, n, d) + trend[:, None], spread_over(d, effect, 1)
        noise = persistent(rng, rho, n) + trend
        dates = pd.date_range("2020-01-01", periods=n).strftime("%Y-%m-%d")
        others = {"date": dates} if dated else {}
        if two_valued:
            noise = special.logit(special.ndtr(noise * np.sqrt(1 - rho**2)))
            return Table(
                frame_of(X, 1 * (X @ w + noise > 0), **others), w, is_series=True
            )
        y = X @ w + noise
        # The textbook test is told the true persistence, and removes it.
        textbook = f_test(X[1:] - rho * X[:-1], y[1:] - rho * y[:-1])
        return Table(frame_of(X, y, **others), w, textbook, is_series=True)

    return make


def split_dates(rng, effect):
    """Random walks in a shuffled table, with the date in three columns."""
    table = series(200, 1, 1, dated=False)(rng, effect)
    days = pd.date_range("2020-10-01", periods=200)
    frame = table.frame.assign(Jahr=days.year, Monat=days.month, Tag=days.day)
    frame = frame.iloc[rng.permutation(200)].reset_index(drop=True)
    return Table(frame, table.weights, table.textbook, is_series=True)


def smooth(rng, effect):
    """Running totals of random walks, which are as smooth as populations are."""
    x, noise = normal(rng, 2, 120).cumsum(axis=1).cumsum(axis=1)
    y, dates = effect * x + noise, pd.date_range("2020-01-01", periods=120)
    frame = frame_of(x[:, None], y, date=dates)
    return Table(
        frame, np.array([effect]), f_test(np.diff(x, 2), np.diff(y, 2)), is_series=True
    )


def growth(years):
    """The column and the noise each grow by a few percent a year."""

    def make(rng, effect):
        rates = rng.uniform(0.02, 0.05, (2, 1)) + 0.015 * normal(rng, 2, years)
        x, noise = np.exp(rates.cumsum(axis=1))
        dates = pd.date_range(end="2019-01-01", periods=years, freq="YS")
        frame = frame_of(x[:, None], effect * x + noise, date=dates)
        return Table(frame, np.array([effect]), is_series=True)

    return make


def odometer(rng, effect):
    """Random walks with no date, beside a column that rises by fits and starts."""
    table = series(120, 1, 1, dated=False)(rng, effect)
    frame = table.frame.assign(km=rng.exponential(size=120).cumsum())
    return Table(frame, np.append(table.weights, 0), is_series=True)


def cycles(rng, effect):
    """Autoregressions of order 2, which swing with a period of about ten rows."""
    lags = [1, -1.4, 0.8]
    X, noise = np.hsplit(signal.lfilter([1], lags, normal(rng, 250, 3), 0)[100:], [2])
    w = spread_over(2, effect, 1)
    y = X @ w + noise[:, 0]
    frame = frame_of(X, y, date=pd.date_range("2020-01-01", periods=150))
    # The textbook test is told the true filter.
    textbook = f_test(*(signal.lfilter(lags, [1], M, 0)[2:] for M in (X, y)))
    return Table(frame, w, textbook, is_series=True)


def drifting_counts(rng, effect):
    x, level = normal(rng, 2, 120).cumsum(axis=1)
    y = rng.poisson(np.exp(1.5 + effect * x + 0.1 * level))
    frame = frame_of(x[:, None], y, date=pd.date_range("2020-01-01", periods=120))
    return Table(frame, np.array([effect]), model="poisson", is_series=True)


def monthly(x, y, effect, textbook=None):
    dates = pd.date_range("2010-01-01", periods=len(y), freq="MS")
    frame = frame_of(x[:, None], y, date=dates)
    return Table(frame, np.array([effect]), textbook, is_series=True)


def seasonal(rng, effect):
    """The column and the noise each have a level of their own for every month."""
    months = np.eye(12)[np.arange(120) % 12]
    x, noise = normal(rng, 2, 12) @ months.T + normal(rng, 2, 120)
    y = effect * x + noise
    # The textbook test is told the season.
    return monthly(x, y, effect, lambda: sm.OLS(y, np.c_[x, months]).fit().pvalues[0])


def campaign(trend):
    """A column tells after from before, and the target rises by so much a month."""

    def make(rng, effect):
        x = 1.0 * (np.arange(120) >= 60)
        y = effect * x + trend * np.arange(120) + normal(rng, 120)
        return monthly(x, y, effect, f_test(x, y))

    return make


def own_past(rng, effect):
    """The column is last month's target."""
    y = persistent(rng, effect, 121)
    return monthly(y[:-1], y[1:], effect, f_test(y[:-1], y[1:]))


def changing_season(rng, effect):
    """Each month resembles the same month a year before, so the season wanders."""
    lags = np.r_[1, np.zeros(11), -0.8]
    x, noise = signal.lfilter([1], lags, normal(rng, 2, 384))[:, 240:]
    return monthly(x, effect * x + noise, effect)


def drifting_column(drift):
    """A random walk for a column, and noise that drifts by so much or not at all."""

    def make(rng, effect):
        x, level = normal(rng, 2, 100).cumsum(axis=1)
        y = effect * x + drift * level + normal(rng, 100)
        return monthly(x, y, effect, f_test(x, y))

    return make


def shops(common):
    """Twenty shops share a level that wanders, and so does some or all of a column."""

    def make(rng, effect):
        shop, month = np.divmod(np.arange(720), 36)
        x, level = normal(rng, 2, 36).cumsum(axis=1)[:, month]
        x = x if common else x + normal(rng, 720)
        y = effect * x + level + normal(rng, 20)[shop] + normal(rng, 720)
        dates = pd.date_range("2020-01-01", periods=36, freq="MS")[month]
        frame = frame_of(x[:, None], y, date=dates, shop_id=shop + 500)
        return Table(frame, np.array([effect]), is_series=True)

    return make


def yearly(rho):
    def make(rng, effect):
        year = np.arange(1960, 2020)
        y = effect * (year - 1960) + persistent(rng, rho, 60)
        return Table(
            pd.DataFrame({"year": year, "y": y}), np.array([effect]), is_series=True
        )

    return make


def panel(rng, effect):
    X, noise = persistent(rng, 1, 40, 5, 2), persistent(rng, 1, 40, 5)
    X, w = X.reshape(200, 2), spread_over(2, effect, 1)
    dates = pd.date_range("2020-01-01", periods=40, freq="MS").repeat(5)
    frame = frame_of(
        X, X @ w + noise.ravel(), date=dates, shop_id=[3, 5, 8, 9, 12] * 40
    )
    return Table(frame, w, is_series=True)


def pasted(rng, effect):
    table = linear(60, 5)(rng, effect)
    frame = pd.concat([table.frame] * 3, ignore_index=True)
    return Table(frame, table.weights, table.textbook)


def lognormal(rng, *shape):
    return rng.lognormal(size=shape)


KINDS = {
    "Gaussian noise, 100 × 1": TableKind(linear(100, 1), 0.3),
    "Gaussian noise, 25 × 2": TableKind(linear(25, 2), 0.7),
    "Gaussian noise, 300 × 10, all matter": TableKind(linear(300, 10, active=10), 0.24),
    "Correlated columns, 300 × 6": TableKind(linear(300, 6, columns=correlated), 0.22),
    "Skewed noise, 100 × 3": TableKind(
        linear(100, 3, lambda r, X: lognormal(r, len(X))), 0.6
    ),
    "Skewed columns, 100 × 3": TableKind(linear(100, 3, columns=lognormal), 0.2),
    "A skewed column, 40 × 1": TableKind(linear(40, 1, columns=lognormal), 0.3),
    "Heavy tails, 100 × 3": TableKind(
        linear(100, 3, lambda r, X: r.standard_t(2, len(X))), 0.6
    ),
    "Unequal noise, 100 × 3": TableKind(
        linear(100, 3, lambda r, X: X[:, 0] * normal(r, len(X))), 0.5
    ),
    "Skewed columns and unequal noise, 100 × 2": TableKind(
        linear(
            100,
            2,
            lambda r, X: X[:, 0] * normal(r, len(X)),
            columns=lognormal,
        ),
        0.8,
    ),
    "Ratings from 1 to 4, 150 × 3": TableKind(ratings, 0.3),
    "A parabola, 150 × 3": TableKind(curve, 0.4),
    "A wave, 200 × 3": TableKind(wave, 0.6),
    "A product of two columns, 200 × 6": TableKind(product, 0.4),
    "Six doses in order, 36 × 2": TableKind(doses, 2),
    "Gaps, 200 × 4": TableKind(gaps, 0.3),
    "Wide, 60 × 40": TableKind(linear(60, 40, active=3), 1.2),
    "Wider than tall, 40 × 80": TableKind(linear(40, 80, active=2), 1.5),
    "Pasted three times, 60 × 5": TableKind(pasted, 0.5),
    "Counts, 200 × 3": TableKind(counts(200, np.log(0.7)), 0.28),
    "Sparse counts, 300 × 3": TableKind(counts(300, -1.5), 0.4),
    "Overdispersed counts, 300 × 3": TableKind(counts(300, 1, dispersion=1), 0.22),
    "Two classes, 100 × 2": TableKind(two_classes(100, 2), 0.7),
    "A rare class (4%), 400 × 3": TableKind(two_classes(400, 3, -3.2), 0.8),
    "Two classes, 200 × 40": TableKind(two_classes(200, 40, active=4), 1.2),
    "Two classes, 400 × 40": TableKind(two_classes(400, 40, active=2), 2),
    "Two classes and rare levels, 300 rows": TableKind(rare_levels, 0.6),
    "Two classes and a pure commonest level, 300 rows": TableKind(pure_level, 0.6),
    "Four classes, 300 × 3": TableKind(four_classes, 0.4),
    "25 groups of 20, steady columns": TableKind(
        groups([20] * 25, 8, between=0.97), 0.5
    ),
    "60 groups of 1 to 15": TableKind(
        groups(lambda r: r.integers(1, 16, 60), 3, between=0.6), 0.16
    ),
    "5 groups of 40": TableKind(groups([40] * 5, 3, between=0.8), 0.3),
    "40 groups of 10, two classes": TableKind(
        groups([10] * 40, 3, between=0.8, two_valued=True), 0.6
    ),
    "25 groups of 12, by unnamed numbers": TableKind(unnamed(25, 12), 0.3),
    "8 groups of 25, by unnamed numbers": TableKind(unnamed(8, 25), 0.4),
    "Measurements in whole numbers, 300 × 3": TableKind(whole_measures, 0.055),
    "40 patients, before and after": TableKind(before_and_after, 1),
    "6 groups of 8, treated whole": TableKind(cages, 3.3),
    "Crossed groups, 30 by 16": TableKind(crossed, 0.65),
    "Nested groups, 80 in 5": TableKind(nested, 0.35),
    "Random walks with a split date, 200 × 1": TableKind(split_dates, 0.22),
    "Random walks, 100 × 1": TableKind(series(100, 1, 1), 0.3),
    "Short random walks, 25 × 1": TableKind(series(25, 1, 1), 0.65),
    "Random walks with drift, 150 × 3": TableKind(series(150, 3, 1, drift=0.3), 0.3),
    "Random walks with no date, 150 × 2": TableKind(
        series(150, 2, 1, dated=False), 0.28
    ),
    "Short random walks with no date, 40 × 1": TableKind(
        series(40, 1, 1, dated=False), 0.5
    ),
    "Random walks with an odometer, 120 × 2": TableKind(odometer, 0.3),
    "Persistent series (0.7), 300 × 3": TableKind(series(300, 3, 0.7), 0.2),
    "Persistent series, two classes, 300 × 2": TableKind(
        series(300, 2, 0.8, two_valued=True), 0.4
    ),
    "A trend in 60 years, persistent noise": TableKind(yearly(0.6), 0.1),
    "A trend in 60 years, a random walk": TableKind(yearly(1), 0.4),
    "Smooth series, 120 × 1": TableKind(smooth, 0.3),
    "Compound growth, 50 years": TableKind(growth(50), 0.7),
    "Compound growth, 150 years": TableKind(growth(150), 0.7),
    "Cyclic series, 150 × 2": TableKind(cycles, 0.26),
    "Counts that drift, 120 × 1": TableKind(drifting_counts, 0.15),
    "5 random walks of 40 months": TableKind(panel, 0.25),
    "Seasons, 120 months": TableKind(seasonal, 0.28),
    "A season that changes, 144 months": TableKind(changing_season, 0.28),
    "The target's own past, 120 months": TableKind(own_past, 0.27),
    "A drifting column, steady noise": TableKind(drifting_column(0), 0.09),
    "A drifting column, faintly drifting noise": TableKind(drifting_column(0.09), 0.25),
    "Before and after a date": TableKind(campaign(0), 0.55),
    "Before and after a date, with a trend": TableKind(campaign(0.017), 1.2),
    "20 shops with shared shocks": TableKind(shops(common=False), 0.13),
    "20 shops and one price for all": TableKind(shops(common=True), 0.6),
}
