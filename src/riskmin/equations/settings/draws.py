"""The values that each kind of variable may take, as short exact decimals.

A symbol without bounds means any value. So beside plain draws, which are near 1 in
size, each kind has wide ones, of any scale and conditioning, and special values.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from riskmin.equations.errors import ShapeError, UndefinedError
from riskmin.equations.evaluation import matrices, values
from riskmin.equations.evaluation.entries import Domain
from riskmin.equations.evaluation.values import Value, mp

Rng = np.random.Generator


def _scale(rng: Rng, reach: int) -> Value:
    """Draw a power of ten."""
    return mp.mpf(10) ** int(rng.integers(-reach, reach + 1))


def _magnitude(rng: Rng, reach: int) -> Value:
    """Draw a positive number, evenly on a logarithmic scale."""
    return _scale(rng, reach) * round(10 ** rng.uniform(2.5, 3.5)) / 1000


@dataclass(frozen=True)
class Numbers(Domain):
    """The numbers from ``low`` to ``high``, either of which may be infinite."""

    low: Value
    high: Value
    is_positive: bool = False

    def draw(self, rng: Rng, reach: int) -> Value:
        """Draw evenly, or else near 0, near an end, or far out."""
        if self.low > self.high:
            raise UndefinedError("a symbol's lower bound lies above its upper bound")
        for _ in range(20 if reach else 0):
            origin = (mp.zero, self.low, self.high)[rng.integers(3)]
            value = origin + rng.choice([-1, 1]) * _magnitude(rng, reach)
            if self.low < value < self.high:
                return value
        low, high = self.low, self.high
        if mp.isinf(low) and mp.isinf(high):
            low, high = mp.mpf(-2), mp.mpf(2)
        elif mp.isinf(high):
            low, high = low + mp.one / 5, low + 3
        elif mp.isinf(low):
            low, high = high - 3, high - mp.one / 5
        return low + (high - low) * int(rng.integers(1, 1000)) / 1000

    def fit(self, value: Value) -> Value | None:
        """Return a number that lies between the bounds."""
        if not values.is_number(value) or not mp.isfinite(value):
            return None
        is_inside = self.low <= value <= self.high
        return value if is_inside and (value > 0 or not self.is_positive) else None

    def special(self, numbers: Iterable[Value]) -> Iterable[Value]:
        """Propose the ends, these numbers, and the middle."""
        return (self.low, self.high, *numbers, (self.low + self.high) / 2)


class WholeNumbers(Numbers):
    """The whole numbers from ``low`` to ``high``."""

    def draw(self, rng: Rng, reach: int) -> Value:
        """Draw evenly, or else as other numbers are drawn."""
        if reach:
            return max(mp.nint(super().draw(rng, reach)), self.low)
        low = self.low if mp.isfinite(self.low) else min(self.high - 6, -3)
        high = self.high if mp.isfinite(self.high) else low + 6
        return mp.mpf(int(rng.integers(values.whole(low), values.whole(high) + 1)))

    def fit(self, value: Value) -> Value | None:
        """Round a number that lies between the bounds."""
        return super().fit(mp.nint(value)) if values.is_number(value) else None


@dataclass(frozen=True)
class Members(Domain):
    """The members of a list."""

    members: tuple[Value, ...]

    def draw(self, rng: Rng, reach: int) -> Value:
        """Draw any one."""
        return self.members[rng.integers(len(self.members))]

    def fit(self, value: Value) -> Value | None:
        """Return a value that is in the list."""
        return value if values.is_number(value) and value in self.members else None

    def special(self, numbers: Iterable[Value]) -> Iterable[Value]:
        """Propose each."""
        return self.members


@dataclass(frozen=True)
class Repeated(Domain):
    """Columns, each of whose entries lies in one domain."""

    entry: Domain
    size: Value

    def draw(self, rng: Rng, reach: int) -> Value:
        """Draw each entry."""
        return values.stack(
            [self.entry.draw(rng, reach) for _ in values.span(mp.one, self.size)]
        )

    def fit(self, value: Value) -> Value | None:
        """Fit each entry."""
        array = values.as_array(value)
        fitted = [self.entry.fit(entry) for entry in array.flat]
        is_fit = array.shape == (self.size, 1) and None not in fitted
        return values.stack(fitted) if is_fit else None

    def special(self, numbers: Iterable[Value]) -> Iterator[Value]:
        """Propose constant columns, and those in which one entry differs."""
        fitted = map(self.entry.fit, self.entry.special(numbers))
        found = list(dict.fromkeys(x for x in fitted if x is not None))[:5]
        pairs = [(x, x) for x in found] + list(pairwise(found))
        for first, others in pairs:
            yield values.stack([first, *[others] * (values.whole(self.size) - 1)])


@dataclass(frozen=True)
class Matrices(Domain):
    """All matrices of one shape. Its subclasses are kinds of matrix."""

    rows: Value
    columns: Value = 1

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns."""
        shape = values.whole(self.rows), values.whole(mp.mpf(self.columns))
        values.require_room(*shape)
        return shape

    def _any(self, rng: Rng, reach: int) -> Value:
        """Draw entries of either sign, and then perhaps make the matrix awkward."""
        shape, columns = self.shape, self.shape[1]
        thousandths = rng.choice([-1, 1], shape) * rng.integers(100, 2000, shape)
        array = values.entrywise(lambda k: mp.mpf(int(k)) / 1000, thousandths)
        if not reach:
            return array
        match rng.integers(5):
            case 0:  # entries of one sign
                array = abs(array) * int(rng.choice([-1, 1]))
            case 1:  # columns, or else entries, in very different units
                units = [_scale(rng, min(reach, 2)) for _ in range(max(shape))]
                array *= np.array(
                    units[:columns] if columns > 1 else [[u] for u in units]
                )
            case 2:  # nearly dependent columns, or else nearly equal entries
                common = array[:, :1] if columns > 1 else array[:1]
                array = common + array / 10 ** int(rng.integers(1, min(reach, 3) + 1))
        return array * _scale(rng, reach)

    def _of_this_kind(self, array: Value) -> Value | None:
        return array

    def draw(self, rng: Rng, reach: int) -> Value:
        """Draw any matrix, and make it one of this kind."""
        found = self.fit(self._any(rng, reach))
        return self.draw(rng, 0) if found is None else found

    def fit(self, value: Value) -> Value | None:
        """Make a matrix of the right shape into one of this kind, if that can be."""
        array = values.as_array(value)
        fitted = self._of_this_kind(array) if array.shape == self.shape else None
        return None if fitted is None else values.collapse(fitted)

    def special(self, numbers: Iterable[Value]) -> Iterator[Value]:
        """Propose zero, ones, the identity, and others that are sparse or singular."""
        ones, eye = np.ones(self.shape), np.eye(*self.shape)
        i, j = np.indices(self.shape)
        patterns = (
            *(0 * ones, ones, eye, -ones, eye[::-1], -eye),
            *(
                i + j == 0,
                (-1) ** (i + j),
                (i + 1) * (j + 1),
                eye * (j + 1),
                i == j + 1,
                i <= j,
            ),
        )
        return map(values.from_numpy, patterns)


class Symmetric(Matrices):
    """Symmetric matrices."""

    def _of_this_kind(self, array: Value) -> Value | None:
        upper = np.triu(np.ones(matrices.square(array).shape, dtype=bool))
        return np.where(upper, array, array.T)


class PositiveSemidefinite(Symmetric):
    """Symmetric matrices with no negative eigenvalue."""

    _LEAST = -1e-35  # what the smallest eigenvalue must exceed, beside the entries

    def draw(self, rng: Rng, reach: int) -> Value:
        """Multiply a matrix by its transpose. A plain draw is far from singular."""
        root = matrices.square(self._any(rng, reach))
        shift = values.identity(len(root)) / 2 * (not reach)
        return values.collapse(root.T @ root + shift)

    def _of_this_kind(self, array: Value) -> Value | None:
        array = super()._of_this_kind(array)
        with mp.workdps(values.DIGITS):
            lowest = matrices.eigen(array)[0][0] / (matrices.largest(array) or 1)
        return array if lowest > self._LEAST else None


class PositiveDefinite(PositiveSemidefinite):
    """Symmetric matrices whose eigenvalues are all positive."""

    _LEAST = 1e-35


class Orthonormal(Matrices):
    """Matrices with orthonormal columns."""

    def _of_this_kind(self, array: Value) -> Value | None:
        if array.shape[1] > len(array):
            raise ShapeError("orthonormal columns cannot outnumber the rows")
        basis = array.copy()
        for j, column in enumerate(basis.T):  # Gram–Schmidt
            for earlier in basis.T[:j]:
                column -= earlier * mp.fdot(column, earlier)
            if (length := matrices.norm(column[:, None], 2)) < 1e-20:
                return None
            column /= length
        return basis


class Centred(Matrices):
    """Matrices each of whose columns sums to zero."""

    def _of_this_kind(self, array: Value) -> Value | None:
        return array - array.sum(axis=0) / len(array)


class Simplex(Matrices):
    """Columns of positive entries that sum to 1."""

    def _of_this_kind(self, array: Value) -> Value | None:
        return abs(array) / mp.fsum(abs(array).flat) if all(array.flat) else None


@dataclass(frozen=True)
class OfRank(Matrices):
    """Matrices of one rank."""

    rank: Value = 1

    def draw(self, rng: Rng, reach: int) -> Value:
        """Multiply a tall matrix by a wide one, unless the rank is full."""
        if self.rank > min(self.shape):
            raise ShapeError("a rank cannot exceed the number of rows or columns")
        if self.rank == min(self.shape):
            return Matrices(self.rows, self.columns).draw(rng, reach)
        tall = Matrices(self.rows, self.rank).draw(rng, reach)
        return values.multiply(tall, Matrices(self.rank, self.columns).draw(rng, 0))

    def _of_this_kind(self, array: Value) -> Value | None:
        with mp.workdps(values.DIGITS):
            return array if len(matrices.svd(array)[1]) == self.rank else None


@dataclass(frozen=True)
class Drawn(Domain):
    """Whatever a setting's own function draws."""

    function: Callable[[Rng], Value]

    def draw(self, rng: Rng, reach: int) -> Value:
        """Call the function."""
        return self.function(rng)


# Each kind's domain, and what a claim that relies on it needs of the matrix.
MATRIX_KINDS: dict[str, tuple[type[Matrices], str]] = {
    "": (Matrices, ""),
    "symmetric": (Symmetric, "{} is symmetric"),
    "positive definite": (PositiveDefinite, "{} is positive definite"),
    "positive semidefinite": (PositiveSemidefinite, "{} is positive semidefinite"),
    "orthonormal": (Orthonormal, "{} has orthonormal columns"),
    "centred": (Centred, "each column of {} has mean zero"),
}
