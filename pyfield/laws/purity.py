"""Notice a user's law whose result depends on more than its arguments.

Compiling calls a law once, which would freeze a global variable, a clock or `random.random()`.
So the law is traced again now and then, and runs in numpy once its graph has changed.
"""

from __future__ import annotations

from collections.abc import Hashable
from weakref import WeakKeyDictionary, WeakSet

from ..compiler.graph import Node, variable
from .declarations import Declaration
from .recipe import BodyRecipe, Term
from .views import Moment

RECHECK_STEPS = 8

fickle: WeakSet[Declaration] = WeakSet()
# The graphs are kept so that their nodes stay interned, and can be compared by identity.
_first_traces: WeakKeyDictionary[Declaration, dict[Hashable, list[object]]] = WeakKeyDictionary()


class _Symbols:
    column = uniform = staticmethod(variable)


def has_changed(term: Term, *, engaged: bool) -> bool:
    try:
        trace = _leaves(BodyRecipe((), engaged).ask(term, Moment(_Symbols(), shaped=False)))
    # Whatever is wrong with it now, numpy will run it or report it.
    except Exception:
        trace = []
    first = _first_traces.setdefault(term.declaration, {}).setdefault((term.fixed, engaged), trace)
    if _marks(first) != _marks(trace):
        fickle.add(term.declaration)
    return term.declaration in fickle


def _leaves(result: object) -> list[object]:
    if isinstance(result, dict):
        result = list(result.items())
    if isinstance(result, tuple | list):
        return [leaf for part in result for leaf in _leaves(part)]
    return [result]


def _marks(leaves: list[object]) -> list[object]:
    return [id(leaf) if isinstance(leaf, Node) else repr(leaf) for leaf in leaves]
