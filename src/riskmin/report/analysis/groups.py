"""Which columns mark groups of rows that are alike, and what each is to be used for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import stdtrit

from riskmin.inputs.arrays import Indices, Matrix
from riskmin.report.analysis.columnwise import means_by, shares_by, tame, unit_columns
from riskmin.report.analysis.likeness import (
    have_a_trend,
    likeness_within,
    within,
    zigzags,
)
from riskmin.report.analysis.past import Series
from riskmin.report.analysis.residuals import Residuals
from riskmin.report.analysis.series import persistence
from riskmin.report.analysis.slopes import find_splits
from riskmin.report.analysis.structure import (
    MIN_SPARE_GROUPS,
    Crossing,
    Structure,
    steady_within,
)
from riskmin.report.limits import MIN_GROUPS
from riskmin.report.table.prepared import Grouping, Prepared, Timeline

# The p-value at which residuals show that a column of labels marks groups.
GROUPS_LEVEL = 0.01
# A likely identifier needs little to bear it out: to miss it costs more than to add it.
IDENTIFIER_LEVEL = 0.25
# In a long table, the effect of any measurement is a little uneven.
SLIGHT_LIKENESS, STRONG_LIKENESS = 0.02, 0.1
# With fewer, flipping the signs of whole groups can hardly reach the 5% level.
MIN_FLIPPED = 7
MAX_GROUPINGS, ROUNDS = 3, 3
# So many other columns are asked whether they zigzag too.
WITNESSES = 2
# The persistence, and its standard errors, from which a group runs on into the next.
RUNS_ON, RUNS_ON_ERRORS = 0.3, 2.5


class GroupSearch:
    """Tries a table's possible groupings against its residuals.

    ``units`` gives the same label to rows that repeat one another.
    """

    def __init__(
        self, data: Prepared, X: Matrix, Y: Matrix, residuals: Residuals, units: Indices
    ) -> None:
        self._data, self._X, self._residuals = data, X, residuals
        self._Y, self._units = Y, units
        self._doubtful = sum(each.may_measure for each in data.groupings)

    def borne_out(self, candidates: Sequence[Grouping]) -> list[Grouping]:
        """Take the groupings one by one, each for what it adds to those before it."""
        found: list[Grouping] = []
        while len(found) < MAX_GROUPINGS:
            rest = [each for each in candidates if each not in found]
            rest.sort(key=lambda each: self._promise(each, found), reverse=True)
            if not (best := next((g for g in rest if self._counts(g, found)), None)):
                break
            found.append(best)
        return found

    def arrange(self, structure: Structure, found: Sequence[Grouping]) -> Structure:
        """Count one grouping's groups once each, and allow for the other groupings."""
        if not found:
            return structure
        many = [each for each in found if self._are_enough(each)]
        few = [each for each in found if each not in many]
        # Whole hospitals take their patients with them.
        many = [
            g for g in many if not any(h.count < g.count and _nests(g, h) for h in many)
        ]
        likeness = {g: self._likeness(g, [*many, *few]) for g in many or few}
        # Of groupings that cross, the test can flip only one: more groups, more power.
        main = max(likeness, key=lambda each: (each.certain, each.count))
        return replace(
            structure,
            grouping=main,
            likeness=likeness[main],
            has_intercepts=not many,
            units=main.labels if many else structure.units,
            crossings=tuple(_crossing(g, likeness[g]) for g in many if g is not main),
            blocks=tuple(each for each in few if each is not main),
        )

    def merely_numbers(self, grouping: Grouping, found: Sequence[Grouping]) -> bool:
        """Tell whether one of the groupings found has numbers that mean nothing."""
        if grouping.named or not grouping.looks_numbered:
            return grouping.named
        others = [each.labels for each in found if not _nests(each, grouping)]
        R = self._residuals.leaving(grouping.name)
        labels, left = _beyond(others, grouping.labels, R)
        signs = [left, *self._alike_columns(grouping, others)]
        return not self._has_a_trend(grouping, labels, left) and _any_zigzags(
            labels, signs
        )

    def _are_enough(self, grouping: Grouping) -> bool:
        # Intercepts would leave nothing of columns that are all steady.
        return grouping.count >= MIN_GROUPS or (
            grouping.count >= MIN_FLIPPED
            and bool(steady_within(grouping.labels, self._X).all())
        )

    def _likeness(self, grouping: Grouping, all_found: list[Grouping]) -> float:
        """Measure it with the others' levels taken out, by fitting all in turns."""
        labels, R = grouping.labels, self._residuals.given(grouping.name)
        others = [each.labels for each in all_found if not _nests(each, grouping)]
        left = R
        for k in range(ROUNDS if others else 0):
            own = (left - within(labels, left)) * (k > 0)
            left = own + _beyond(others, labels, R - own)[1]
        return likeness_within(labels, left)[0]

    def _promise(self, grouping: Grouping, found: list[Grouping]) -> tuple[float, ...]:
        """Put identifiers first, and then the columns along which most is explained."""
        known, R = [each.labels for each in found], self._residuals.given(None)
        labels, R = _beyond(known, grouping.labels, R)
        mates = len(labels) / grouping.count - 1
        excess = likeness_within(labels, R)[0] * mates
        promise = round(excess * grouping.count**0.5, 6)
        return grouping.certain, promise, grouping.named, grouping.looks_numbered

    def _counts(self, grouping: Grouping, found: list[Grouping]) -> bool:
        if not found and (grouping.certain or self._are_treated_whole(grouping)):
            return True
        if (
            found
            and grouping.may_measure
            and not (grouping.looks_numbered and grouping.count >= MIN_GROUPS)
        ):
            return False
        known = [each.labels for each in found]
        if grouping.may_measure and self._units.max() + 1 < len(self._units):
            known.append(self._units)
        if self._are_alike(grouping, known, self._residuals.given(None)):
            if grouping.may_measure:
                return self._is_no_measurement(grouping, known)
            curved = grouping.name if grouping.count >= MIN_GROUPS else None
            return self._are_alike(grouping, known, self._residuals.given(curved))
        return not found and self._hides_behind_a_column(grouping)

    def _are_alike(self, grouping: Grouping, known: list[Indices], R: Matrix) -> bool:
        likeness, p = likeness_within(*_beyond(known, grouping.labels, R))
        if grouping.may_measure:
            return likeness > SLIGHT_LIKENESS and p * self._doubtful < GROUPS_LEVEL
        likely = grouping.certain or (grouping.named and grouping.count >= MIN_GROUPS)
        return p < (IDENTIFIER_LEVEL if likely else GROUPS_LEVEL)

    def _are_treated_whole(self, grouping: Grouping) -> bool:
        """Tell whether a few numbered cages, say, each have one diet.

        So few could hardly show that their rows are alike.
        """
        if not (grouping.named and grouping.looks_numbered):
            return False
        if not MIN_SPARE_GROUPS + 2 <= grouping.count < MIN_GROUPS:
            return False
        others = self._data.X.columns != grouping.name
        return bool(steady_within(grouping.labels, self._X)[others].any())

    def _is_no_measurement(self, grouping: Grouping, known: list[Indices]) -> bool:
        R = self._residuals.leaving(grouping.name)
        labels, left = _beyond(known, grouping.labels, R)
        # A few codes are as often treatments, which leave the other columns alone.
        many = grouping.count >= MIN_GROUPS
        columns = self._alike_columns(grouping, known)
        if not _any_zigzags(labels, [left, *columns] if many or columns else []):
            return False
        curved = self._residuals.given(grouping.name)
        if any(_runs_on(grouping, t, curved) for t in self._data.timelines):
            return False
        # Intercepts would cost a measurement its effect, where whole groups do not.
        return not self._has_a_trend(grouping, labels, left) or (
            many and likeness_within(grouping.labels, curved)[0] > STRONG_LIKENESS
        )

    def _has_a_trend(self, grouping: Grouping, labels: Indices, left: Matrix) -> bool:
        """Ask the target too: other columns can bend a few means into a line."""
        Y = self._residuals.target
        return have_a_trend(labels, left) and have_a_trend(grouping.labels, Y)

    def _alike_columns(self, grouping: Grouping, known: list[Indices]) -> list[Matrix]:
        """Return the other columns, if any, that are most alike within groups."""
        X = self._X[:, self._data.X.columns != grouping.name]
        if not X.size:
            return []
        labels, Z = _beyond(known, grouping.labels, unit_columns(tame(X)))
        most = (Z[:, [j]] for j in np.argsort(-shares_by(labels, Z))[:WITNESSES])
        return [z for z in most if _are_clearly_alike(labels, z)]

    def _hides_behind_a_column(self, grouping: Grouping) -> bool:
        """Tell whether a slope over all rows stands in for the groups' differences."""
        labels, Y = grouping.labels, self._residuals.target
        if not _are_clearly_alike(labels, Y):
            return False
        if grouping.may_measure and not _any_zigzags(
            labels, [Y, *self._alike_columns(grouping, [])]
        ):
            return False
        if any(_runs_on(grouping, each, Y) for each in self._data.timelines):
            return False
        no_controls = np.empty((len(Y), 0))
        return bool(find_splits(grouping, self._X, self._Y, no_controls, self._units))


def _are_clearly_alike(labels: Indices, M: Matrix) -> bool:
    likeness, p = likeness_within(labels, M)
    return likeness > STRONG_LIKENESS and p < GROUPS_LEVEL


def _any_zigzags(labels: Indices, signs: list[Matrix]) -> bool:
    return any(zigzags(labels, each) for each in signs)


def _nests(inner: Grouping, outer: Grouping) -> bool:
    return bool(steady_within(inner.labels, outer.labels[:, np.newaxis])[0])


def _beyond(
    known: Sequence[Indices], labels: Indices, R: Matrix
) -> tuple[Indices, Matrix]:
    """Take from R what other groupings explain, and return it with its rows' labels.

    Groups that lie wholly within the new ones become one row each: a hospital's rows
    are alike if only because each patient's are.
    """
    inner = [k for k in known if steady_within(k, labels[:, np.newaxis])[0]]
    for other in known:
        if not any(other is each for each in inner):
            R = within(other, R)
    if not inner:
        return labels, R
    largest = min(inner, key=np.max)
    means = means_by(largest, R)
    return labels[np.unique(largest, return_index=True)[1]], means - means.mean(axis=0)


def _runs_on(grouping: Grouping, timeline: Timeline, R: Matrix) -> bool:
    """Tell whether the groups are alike only as the rows of a series are.

    A slow column comes back to the same value on days that are close. Then the
    residuals persist where its value changes, as they would not between two people.
    """
    ranks, labels = timeline.ranks, grouping.labels
    if timeline.name == grouping.name or timeline.guessed:
        return False
    times = unit_columns(ranks[:, np.newaxis].astype(float))
    if likeness_within(labels, times)[1] > GROUPS_LEVEL:
        # Groups that take turns are a panel, unless no two rows share a date.
        if timeline.name is None or ranks.max() + 1 < len(ranks):
            return False
        R = within(labels, R)
    previous = Series(timeline, np.zeros_like(ranks)).previous
    previous = np.where(labels[previous] != labels, previous, -1)
    changes = max(int(np.sum(previous >= 0)), 1)
    return persistence(R, previous) > max(RUNS_ON, RUNS_ON_ERRORS / changes**0.5)


def _crossing(grouping: Grouping, likeness: float) -> Crossing:
    """Enlarge the groups' variance as Student's t does, since it is only estimated."""
    margin = (stdtrit(grouping.count - 2, 0.975) / stdtrit(np.inf, 0.975)) ** 2
    return Crossing(grouping, float(margin * likeness / (1 + (margin - 1) * likeness)))
