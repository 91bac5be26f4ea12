"""What acts on a factor from its right: entries, powers, transposes, factorials."""

from collections.abc import Callable, Sequence

from riskmin.equations.errors import RefusalError
from riskmin.equations.evaluation import elementary, matrices, names, values
from riskmin.equations.evaluation.compiler import Compiler
from riskmin.equations.evaluation.meter import meter
from riskmin.equations.evaluation.scope import Run, Scope, Trait
from riskmin.equations.evaluation.values import Value, mp
from riskmin.equations.syntax.tree import Node


def _pseudoinverse(value: Value) -> Value:
    if values.is_number(value):
        raise RefusalError("on a number, ^+ has two readings: write (z)_+ or 1/z")
    return matrices.pseudoinverse(value)


def _primed(value: Value) -> Value:
    if not values.is_array(value):
        fix = r"write \frac{d}{dx} for a derivative, or ^\top for a transpose"
        raise RefusalError(f"this prime has two readings: {fix}")
    return value.T


_MARKS: dict[str, Callable[[Value], Value]] = {
    r"\top": values.transpose,
    r"- \top": lambda matrix: values.transpose(matrices.power(matrix, -mp.one)),
    "+": _pseudoinverse,
    r"\dagger": matrices.pseudoinverse,
}


def mapped(function: Callable[..., Value], *runs: Run) -> Run:
    """Apply a function to the values of some expressions."""

    def apply(scope: Scope) -> Value:
        meter.work += 3
        return function(*[run(scope) for run in runs])

    return apply


def constant(value: Value) -> Run:
    """Return the expression that always has this value."""
    return lambda scope: value


def indexed(compiler: Compiler, run: Run, slots: Sequence[Node]) -> Run:
    """Take the entries that these subscripts name."""
    if not slots:
        return run
    axes = []
    for slot in slots:
        inner, dropped = names.without_minus(slot)
        is_all = slot.kind == "ALL"
        axes.append(
            (constant(()) if is_all else compiler.compile(inner), dropped or is_all)
        )
    return lambda scope: matrices.select(
        run(scope), [(index(scope), dropped) for index, dropped in axes]
    )


def is_entry_of_result(scripts: Sequence[Node]) -> bool:
    r"""Tell whether these are as in ``A^{-1}_{jk}``: an entry of the inverse."""
    if [script.kind for script in scripts] != ["sup", "sub"]:
        return False
    slots = names.subscripts(scripts[1])
    is_one_entry = len(slots) == 2 and all(slot.kind != "ALL" for slot in slots)
    return is_one_entry and only_item(scripts[0]).text in ("- 1", *_MARKS)


def with_scripts(compiler: Compiler, run: Run, scripts: Sequence[Node]) -> Run:
    """Apply a factor's scripts. A subscript acts before a superscript, as in x_i^2."""
    if not is_entry_of_result(scripts):
        scripts = sorted(scripts, key=lambda script: script.kind != "sub")
    for script in scripts:
        if script.kind == "PRIME":
            run = mapped(_primed, run)
        elif script.kind == "BANG":
            run = mapped(lambda n: elementary.gamma(values.number(n) + 1), run)
        elif script.kind == "sub" and script.text == "_ { + }":
            compiler.reads.traits.add(Trait.PIECEWISE)
            run = _positive_part(run)
        elif script.kind == "sub":
            run = indexed(compiler, run, names.subscripts(script))
        elif (exponent := only_item(script)).text in _MARKS:
            if r"\top" not in exponent.text:
                compiler.reads.traits.add(Trait.PIECEWISE)  # it jumps with the rank
            run = mapped(_MARKS[exponent.text], run)
        else:
            run = mapped(matrices.power, run, compiler.compile(exponent))
    return run


def only_item(node: Node) -> Node:
    """Return what a bracket or script holds, which must not be a list."""
    if len(node.items) > 1:
        raise RefusalError("a list cannot stand here", node.items[1].start)
    return node.items[0]


def _positive_part(run: Run) -> Run:
    return lambda scope: values.entrywise(
        lambda z: (z + scope.absolute(z)) / 2, run(scope)
    )
