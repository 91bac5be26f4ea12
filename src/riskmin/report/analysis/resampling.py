"""The folds of a report, and a learning curve over the same folds."""

from collections.abc import Iterator, Sequence

import numpy as np

from riskmin.generalization import LearningCurve
from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.linear.result import Fit
from riskmin.progress import progress
from riskmin.report.analysis.kinds import MEASURES, Kind
from riskmin.report.analysis.structure import Structure
from riskmin.validation.folds import Folds, Splits, make_folds
from riskmin.validation.splitting import forward_folds, group_folds, stratified_folds

# From this many cells, half the folds give ample precision in half the time.
LARGE = 500_000
FORWARD_FOLDS = 5
# Sharing out this many bundles of groups is as even as sharing out each, and quicker.
MAX_BUNDLES = 1000
SHARES = (1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)
HALF = SHARES.index(1 / 2)


def outer_folds(
    kind: Kind, X: Matrix, y: Vector, structure: Structure
) -> tuple[str, Folds]:
    """Make the folds on which errors are reported, and say how they were made."""
    count, rows = 10 if X.size < LARGE else 5, np.arange(len(y))
    # Two rows of a class are the fewest from which the inner folds can be made.
    return _first_usable(kind, y, _schemes(kind, y, structure, rows, count), least=2)


def inner_folds(
    kind: Kind, X: Matrix, y: Vector, structure: Structure, rows: Indices
) -> Folds:
    """Make the folds on which λ is chosen, within some training rows."""
    count = 5 if len(rows) * X.shape[1] < LARGE else 3
    schemes = _schemes(kind, y[rows], structure, rows, count)
    return _first_usable(kind, y[rows], schemes, least=1)[1]


def _schemes(
    kind: Kind, y: Vector, structure: Structure, rows: Indices, count: int
) -> Iterator[tuple[str, Folds]]:
    """Yield ways to split the rows, from the one that best respects the structure."""
    together = {}
    if structure.series:
        times = structure.series.timeline.ranks[rows]
        tested = min(count, FORWARD_FOLDS)
        if (steps := min(2 * tested, len(np.unique(times))) - 1) >= 2:
            # Only the later half is tested: fits to the first few rows say little.
            yield "forward", Splits(tuple(forward_folds(times, steps))[-tested:])
        together["stretches"] = structure.units[rows]
    if structure.grouping:
        together = {"groups": structure.grouping.labels[rows]} | together
    if structure.repeats.size:
        together["repeats"] = structure.origins[rows]
    if kind.classes:
        count = min(count, max(int(np.bincount(y.astype(np.intp)).min()), 2))
    for name, labels in together.items():
        groups = np.unique(labels, return_inverse=True)[1] % MAX_BUNDLES
        if (parts := min(count, int(groups.max()) + 1)) < 2:
            continue
        if kind.classes:
            yield name, stratified_folds(y, parts, groups=groups)
        else:
            yield name, group_folds(groups, parts)
    count = min(count, len(y))
    yield "rows", stratified_folds(y, count) if kind.classes else make_folds(count, y)


def _first_usable(
    kind: Kind, y: Vector, schemes: Iterator[tuple[str, Folds]], *, least: int
) -> tuple[str, Folds]:
    """Drop the folds that train on too few rows of some class, if two folds remain."""
    strata = y.astype(np.intp) if kind.classes else np.zeros(len(y), dtype=np.intp)
    for name, folds in schemes:
        usable = tuple(
            (train, test)
            for train, test in folds
            if np.bincount(strata[train], minlength=kind.classes).min() >= least
        )
        if len(usable) >= 2:
            return name, folds if len(usable) == len(folds) else Splits(usable)
    raise ValueError("the rows are too few to split into folds")


def learning_curve_at(
    fits: Sequence[Fit],
    kind: Kind,
    X: Matrix,
    y: Vector,
    structure: Structure,
    folds: Folds,
) -> LearningCurve:
    """Refit on growing shares of each fold's training rows, at that fold's own λ.

    The objective is a sum, so λ is the weight of a prior and suits any number of
    rows. One λ for all folds would have seen the held-out rows.
    """
    model = kind.models[kind.penalised]
    error = MEASURES[model.measure].error
    turns = _turns(structure)
    sizes, on_train, on_test = np.empty((3, len(SHARES), len(folds)))
    for fold, (train, test) in enumerate(progress(folds, "Learning curve")):
        order = train[np.argsort(turns[train], kind="stable")]
        strata = [order[y[order] == c] for c in range(kind.classes)] or [order]
        held_out = X[test]
        for k, share in enumerate(SHARES):
            parts = [each[: max(int(np.ceil(share * len(each))), 2)] for each in strata]
            rows = np.sort(np.concatenate(parts))
            seen = X[rows]
            fit = fits[fold]
            if share < 1:
                fit = model.fitter(seen, y[rows], fit.lam, standardize=True)
            sizes[k, fold] = len(rows)
            on_train[k, fold] = error(y[rows], model.predict(fit, seen)).mean()
            on_test[k, fold] = error(y[test], model.predict(fit, held_out)).mean()
    typical = sizes.mean(axis=1).round().astype(np.intp)
    return LearningCurve(sizes=typical, fold_train=on_train, fold_test=on_test)


def _turns(structure: Structure) -> Indices:
    """Order the rows as a smaller table would have them: recent, or in whole groups."""
    if structure.series:
        return -structure.series.timeline.ranks
    return np.random.default_rng(0).permutation(len(structure.units))[structure.units]
