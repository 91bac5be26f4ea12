"""Values and counterexamples, as short plain text."""

import re

from riskmin.equations.evaluation import entries, meanings, names, values
from riskmin.equations.evaluation.namespace import Namespace
from riskmin.equations.evaluation.scope import Reads, Scope
from riskmin.equations.evaluation.values import Identity, Interval, Region, Value, mp

_GIVEN = entries.Dimension | entries.Variable | entries.Random | entries.Index


def show(value: Value, digits: int = 6) -> str:
    """Write a value on one line. Under 30 digits, a rounding error shows as 0."""
    if values.is_number(value):
        tidy = value if abs(value) > 1e-28 or digits >= 30 else mp.zero
        return re.sub(r"\.0$", "", mp.nstr(tidy, digits))
    if values.is_array(value):
        rows = [", ".join(show(entry, digits) for entry in row) for row in value]
        return f"({', '.join(rows)})" if value.shape[1] == 1 else f"[{'; '.join(rows)}]"
    match value:
        case tuple():
            return f"the set of {', '.join(show(member, digits) for member in value)}"
        case Interval():
            low, high = show(value.low, digits), show(value.high, digits)
            return f"the interval from {low} to {high}"
        case Identity():
            return f"{show(value.scale, digits)} times the identity"
        case Region():
            return value.description
    return str(value)


def show_both(left: Value, right: Value) -> tuple[str, str]:
    """Write two values with enough digits to tell them apart."""
    digits = next((k for k in (6, 12, 30) if show(left, k) != show(right, k)), 6)
    return show(left, digits), show(right, digits)


def instance_values(
    scope: Scope, reads: Reads, namespace: Namespace
) -> list[tuple[str, str]]:
    """List the symbols that a link read, with their values on this instance."""
    listed = {}
    for entry in namespace.entries:
        if isinstance(entry, _GIVEN) and entry in reads.entries:
            key = names.symbol(entry.head).key
            if key in scope.local:
                listed[key] = show(scope.local[key])
            elif key in reads.free and not isinstance(entry, entries.Index):
                listed[key] = show(meanings.meaning(namespace, entry).run(scope))
    return list(listed.items())
