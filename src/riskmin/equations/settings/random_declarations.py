"""The calls by which a setting declares its random variables."""

from collections.abc import Sequence

from riskmin.equations.evaluation import entries
from riskmin.equations.settings.declarations import Declarations, Latex, listed, one
from riskmin.equations.syntax.parser import parse_list


def _subject(size: Latex | None) -> str:
    return "each independent entry of {} " if size else "{} "


class RandomDeclarations(Declarations):
    """The declarations, with those that expectations average over."""

    def random(
        self,
        names: str,
        members: Sequence[Latex] | str,
        chances: Sequence[Latex] | str = (),
        *,
        size: Latex | None = None,
        says: str = "",
    ) -> None:
        """Declare discrete random variables, uniform unless their chances are given."""
        support = members if isinstance(members, str) else rf"\{{{listed(members)}\}}"
        each = chances if isinstance(chances, str) else listed(chances)
        law = f"with chances ${each}$" if chances else "with equal chances"
        says = says or f"takes values in ${support}$, {law}"
        self._add(
            entries.Law,
            names,
            _subject(size) + says,
            support=one(support),
            formula=one(chances) if isinstance(chances, str) else None,
            weights=() if isinstance(chances, str) else tuple(map(one, chances)),
            size=one(size) if size else None,
            is_listed=not isinstance(members, str),
        )

    def noise(
        self,
        names: str,
        *,
        mean: Latex = 0,
        sd: Latex = 1,
        size: Latex | None = None,
        gaussian: bool = False,
    ) -> None:
        """Declare random variables with these moments: of any law, or Gaussian."""
        moments = f"mean ${mean}$ and standard deviation ${sd}$"
        needs = f"is Gaussian, with {moments}" if gaussian else f"has {moments}"
        self._add(
            entries.Noise,
            names,
            "",
            _subject(size) + needs,
            mean=one(mean),
            sd=one(sd),
            size=one(size) if size else None,
            is_gaussian=gaussian,
        )

    def density(
        self,
        names: str,
        formula: str,
        *,
        low: Latex = r"-\infty",
        high: Latex = r"\infty",
    ) -> None:
        """Declare a continuous random variable."""
        fields = {"support": one(f"[{low}, {high}]"), "formula": one(formula)}
        self._add(entries.Law, names, "", f"{{}} has density ${formula}$", **fields)

    def subset(self, names: str, size: Latex, of: Latex) -> None:
        """Declare a uniformly random set of ``size`` of the numbers 1 to ``of``."""
        says = f"{{}} is a random set of ${size}$ of the numbers 1 to ${of}$"
        support = one(rf"\{{1, \dots, {of}\}}")
        self._add(entries.Law, names, "", says, support=support, subset_size=one(size))

    def group(self, name: str, members: str) -> None:
        """Name several random variables together, as a training set does."""
        self._add(entries.Group, name, "", members=parse_list(members))
