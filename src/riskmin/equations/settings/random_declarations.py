"""The calls by which a setting declares its random variables."""

from collections.abc import Sequence

from riskmin.equations.evaluation import entries
from riskmin.equations.settings.declarations import Declarations, Latex, listed, one
from riskmin.equations.syntax.parser import parse_list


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
        says = says or f"is random on ${support}$"
        self._add(
            entries.Random,
            names,
            f"each of the ${size}$ independent entries of {{}} {says}"
            if size
            else "{} " + says,
            support=one(support),
            formula=one(chances) if isinstance(chances, str) else None,
            weights=() if isinstance(chances, str) else tuple(map(one, chances)),
            size=one(size) if size else None,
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
        """Declare random variables with this mean and standard deviation."""
        points, chances, law = ["-1/2", "2"], ["4/5", "1/5"], "a skewed two-point law"
        if gaussian:
            points, chances = [r"-\sqrt{3}", "0", r"\sqrt{3}"], ["1/6", "2/3", "1/6"]
            law = "a three-point law that mimics a Gaussian"
        members = [f"({mean}) + ({point}) ({sd})" for point in points]
        says = f"has {law}, with mean ${mean}$ and standard deviation ${sd}$"
        self.random(names, members, chances, size=size, says=says)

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
        self._add(
            entries.Random,
            names,
            f"{{}} has density ${formula}$",
            continuous=True,
            **fields,
        )

    def subset(self, names: str, size: Latex, of: Latex) -> None:
        """Declare a uniformly random set of ``size`` of the numbers 1 to ``of``."""
        says = f"{{}} is a random set of ${size}$ of the numbers 1 to ${of}$"
        support = one(rf"\{{1, \dots, {of}\}}")
        self._add(entries.Random, names, says, support=support, subset_size=one(size))

    def group(self, name: str, members: str) -> None:
        """Name several random variables together, as a training set does."""
        self._add(entries.Group, name, "", members=parse_list(members))
