"""The value of each kind of entry: a size, a draw, a formula or a Python function.

A definition is a formula, not a value. It runs in the scope of its use, so a gradient
or an expectation reaches the variables inside it.
"""

import warnings

import numpy as np

from riskmin.equations.errors import RefusalError, UndecidedError, UndefinedError
from riskmin.equations.evaluation import entries, laws, names, values
from riskmin.equations.evaluation.compiler import Compiler
from riskmin.equations.evaluation.entries import Entry
from riskmin.equations.evaluation.meter import meter
from riskmin.equations.evaluation.namespace import Namespace
from riskmin.equations.evaluation.scope import (
    Reads,
    Run,
    Scope,
    Term,
    Trait,
    remembered,
)
from riskmin.equations.evaluation.values import Value, fingerprint, mp
from riskmin.equations.syntax.tree import Node

MAX_RECURRENCE = 40
_SHAKE = 1e-12
_WORK_OF_PYTHON = 500


def local(key: str) -> Run:
    """Return the expression that reads a bound name."""
    return lambda scope: scope.local[key]


def require_exact(reads: Reads, node: Node) -> None:
    """Refuse to difference what is only known to 16 digits."""
    if Trait.FLOAT in reads.traits:
        message = "a function bound to Python has no derivative: define it with := too"
        raise RefusalError(message, node.start)


def use(compiler: Compiler, entry: Entry, given: dict[str, Run]) -> Run:
    """Compile one use of an entry, with values for its parameters."""
    run, reads = meaning(compiler.namespace, entry)
    compiler.reads.include(reads, frozenset(given))
    compiler.named[entry] = None
    if given:
        return lambda scope: run(scope.bind({k: v(scope) for k, v in given.items()}))
    # Whatever binds the name, such as a gradient or an argmin, overrides its entry.
    key = names.symbol(entry.head).key
    compiler.reads.free.add(key)
    return lambda scope: scope.local[key] if key in scope.local else run(scope)


def recurrence(compiler: Compiler, entry: Entry, given: dict[str, Run]) -> Run:
    """Compile w^{(t)}, where w^{(t+1)} is defined from it and w^{(0)} is known."""
    namespace, head = compiler.namespace, compiler.namespace.heads[entry]
    position, index = next(s for s in head.slots if head.symbol.slots[s[0]] is not s[1])
    slots = [slot.text for slot in head.symbol.slots]
    slots[position] = "0"
    first = namespace.values.get(head.symbol.spelled(slots))
    if first is None:
        raise RefusalError(f"{head.symbol.spelled(slots)} is unknown", entry.head.start)
    start = use(compiler, first, {})
    if namespace.terms.get(entry, True) is not None:  # not inside its own definition
        compiler.reads.include(meaning(namespace, entry).reads, frozenset(given))

    def run(scope: Scope) -> Value:
        actual = {key: value(scope) for key, value in given.items()}
        step = values.whole(actual[index.text])
        if not 0 <= step <= MAX_RECURRENCE:
            raise UndefinedError(
                f"a recurrence runs from 0 to {MAX_RECURRENCE} at most"
            )
        if step == 0:
            return start(scope)
        actual[index.text] -= 1
        return meaning(namespace, entry).run(scope.bind(actual))

    return run


def meaning(namespace: Namespace, entry: Entry) -> Term:
    """Compile an entry, once for each namespace."""
    if entry not in namespace.terms:
        namespace.terms[entry] = None
        try:
            namespace.terms[entry] = compile_entry(Compiler(namespace), entry)
        except RefusalError as error:
            del namespace.terms[entry]
            # The position is in the entry's own source, not in the display at hand.
            error.args, error.at = (f"in {entry.head.text}: {error}",), None
            raise
    if (term := namespace.terms[entry]) is None:
        raise RefusalError(f"{entry.head.text} is defined by itself: use a new name")
    return term


def _defined(compiler: Compiler, entry: entries.Definition) -> Term:
    """Compile the right side of a definition, with its parameters bound."""
    compiler.bound = compiler.namespace.heads[entry].parameter_keys
    body = compiler.read(entry.body)
    if not compiler.bound:
        compiler.whole_arguments.add(body)  # g := f names the function f
    return compiler.side(body)


def compile_entry(compiler: Compiler, entry: Entry) -> Term:
    """Compile an entry with a fresh compiler."""
    namespace, reads = compiler.namespace, compiler.reads
    match entry:
        case entries.Dimension(size=size):
            reads.entries.add(entry)
            return Term(lambda s: mp.mpf(size(s.instance.number)), reads)
        case entries.Index():
            compiler.compile(entry.support)
            run = _unbound_index(entry)
        case entries.Variable():
            run = _drawn(compiler, entry)
        case entries.Random():
            run = laws.one_outcome(compiler, entry)
        case entries.Definition():
            run, reads = _defined(compiler, entry)
        case entries.Binding():
            compiler.bound = namespace.heads[entry].parameter_keys
            run = _computed(compiler, entry)
    reads.entries.add(entry)
    return Term(remembered(run, reads, entry), reads)


def _unbound_index(entry: Entry) -> Run:
    def run(scope: Scope) -> Value:
        raise RefusalError(f"the index {entry.head.text} has no value here")

    return run


def _drawn(compiler: Compiler, entry: entries.Variable) -> Run:
    key = names.symbol(entry.head).key
    with compiler.binding() as inner:
        given = [compiler.compile(node) for node in (*entry.given, *entry.edges)]
    del given[len(entry.given) :]  # the edges are read, but are the trial's to choose
    compiler.reads.free -= inner.free  # a draw is made once, whatever is bound later

    def run(scope: Scope) -> Value:
        instance = scope.instance
        if key in instance.chosen:
            return instance.chosen[key]
        with mp.workdps(values.INPUT_DIGITS):
            actual = [value(Scope(instance)) for value in given]
            name = entry, *map(fingerprint, actual)
            if name not in instance.draws:
                domain = entry.domain(*actual)
                instance.draws[name] = domain.draw(instance.rng(key), instance.reach)
        return instance.draws[name]

    return run


def _computed(compiler: Compiler, entry: entries.Binding) -> Run:
    given = [compiler.compile(node) for node in entry.given]
    compiler.reads.traits.add(Trait.FLOAT)

    def run(scope: Scope) -> Value:
        meter.spend(_WORK_OF_PYTHON)
        arguments = [_shaken(values.to_numpy(value(scope))) for value in given]
        try:
            with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
                result = entry.function(*arguments)
            if np.isinf(np.asarray(result, dtype=float)).any():
                raise OverflowError("the result is beyond the range of float64")
            return values.from_numpy(_shaken(result, unevenly=True))
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise UndecidedError(
                f"Python fails on {entry.head.text}: {cause}"
            ) from error

    return run


def _shaken(data: Value, *, unevenly: bool = False) -> Value:
    """Move floats a little while ``meter.shakes``, so that their rounding shows."""
    array = np.asarray(data)
    if not meter.shakes or array.dtype.kind != "f" or np.all(array == np.round(array)):
        return data
    pattern = np.cos(np.arange(array.size)).reshape(array.shape) if unevenly else 1
    return data * (1 + _SHAKE * pattern)
