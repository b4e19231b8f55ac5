"""Expression graphs: what tracing records, and what kernels are made from."""

from __future__ import annotations

from collections.abc import Iterable
from contextvars import ContextVar
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

# What a law computes with: a numpy array, a number, or a Symbol while it is traced.
Value: TypeAlias = Any

# The reasons given during the current trace, which a law's own `except` cannot hide.
refusals: ContextVar[list[str] | None] = ContextVar("refusals", default=None)


class NotTraceable(TypeError):  # noqa: N818 - reads as a state, like NotImplemented
    """The code did something that a kernel would not do in the same way."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        if (reasons := refusals.get()) is not None:
            reasons.append(reason)


class Expression:
    """One operation. `op` is "variable", "constant", a numpy function or a primitive.

    Equal expressions are the same object, so a common subexpression is computed once.
    """

    __slots__ = ("__weakref__", "args", "op", "value")

    def __init__(self, op: str, args: tuple[Expression, ...], value: Any) -> None:
        self.op = op
        self.args = args
        self.value = value


_interned: WeakValueDictionary[tuple[object, ...], Expression] = WeakValueDictionary()


def apply(op: str, *args: Expression | float, value: Any = None) -> Expression:
    """The node for `op` on `args`. Numbers become constants."""
    nodes = tuple([arg if type(arg) is Expression else constant(arg) for arg in args])
    # repr tells 0.0 from -0.0 and True from 1.0, and finds NaN again.
    key = (op, repr(value), *map(id, nodes))
    node = _interned.get(key)
    if node is None:
        node = _interned[key] = Expression(op, nodes, value)
    return node


def variable(name: str) -> Expression:
    return apply("variable", value=name)


def constant(number: Any) -> Expression:
    return apply("constant", value=number if isinstance(number, bool) else float(number))


def in_order(roots: Iterable[Expression]) -> list[Expression]:
    """Every node under `roots` once, each after its arguments. A long sum needs no recursion."""
    ordered: dict[Expression, None] = {}
    pending = [(root, False) for root in reversed(list(roots))]
    while pending:
        node, ready = pending.pop()
        if ready:
            ordered[node] = None
        elif node not in ordered:
            pending.append((node, True))
            pending.extend((arg, False) for arg in reversed(node.args))
    return list(ordered)
