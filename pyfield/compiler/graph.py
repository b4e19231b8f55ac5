"""Symbolic arrays. Doing numpy arithmetic on them records an expression graph."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NoReturn, TypeAlias
from weakref import WeakValueDictionary

import numpy as np

# What a law computes with: a numpy array, a number, or a Node while it is traced.
Value: TypeAlias = Any


class NotTraceable(TypeError):  # noqa: N818 - reads as a state, like NotImplemented
    """The code did something to a symbolic array that has no elementwise meaning."""


def _operator(name: str, *, reflected: bool = False) -> Callable[..., Any]:
    def method(self: Node, *other: Value) -> Node:
        return apply(name, *other, self) if reflected else apply(name, self, *other)

    return method


def _operators(name: str) -> tuple[Callable[..., Any], Callable[..., Any]]:
    return _operator(name), _operator(name, reflected=True)


def _refusal(reason: str) -> Callable[..., NoReturn]:
    def method(*_args: object, **_keywords: object) -> NoReturn:
        raise NotTraceable(reason)

    return method


class Node:
    """One operation. `op` is "variable", "constant", "where" or the name of a numpy ufunc.

    Equal expressions are the same object, so a common subexpression is computed once.
    """

    __slots__ = ("__weakref__", "args", "op", "value")

    def __init__(self, op: str, args: tuple[Node, ...], value: Any) -> None:
        self.op = op
        self.args = args
        self.value = value

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Value, **options: Any) -> Node:
        if method != "__call__" or options or ufunc.nout != 1 or ufunc.signature:
            raise NotTraceable(f"it uses np.{ufunc.__name__} in a way that is not elementwise")
        return apply(ufunc.__name__, *args)

    def __array_function__(
        self, function: Any, _types: object, args: tuple[Value, ...], keywords: dict[str, Value]
    ) -> Value:
        if function.__name__ not in _FUNCTIONS:
            raise NotTraceable(f"it calls np.{function.__name__}")
        return _FUNCTIONS[function.__name__](*args, **keywords)

    __add__, __radd__ = _operators("add")
    __sub__, __rsub__ = _operators("subtract")
    __mul__, __rmul__ = _operators("multiply")
    __truediv__, __rtruediv__ = _operators("divide")
    __floordiv__, __rfloordiv__ = _operators("floor_divide")
    __mod__, __rmod__ = _operators("remainder")
    __pow__, __rpow__ = _operators("power")
    __and__, __rand__ = _operators("bitwise_and")
    __or__, __ror__ = _operators("bitwise_or")
    __xor__, __rxor__ = _operators("bitwise_xor")
    __neg__ = _operator("negative")
    __pos__ = _operator("positive")
    __abs__ = _operator("absolute")
    __invert__ = _operator("invert")
    __lt__ = _operator("less")
    __le__ = _operator("less_equal")
    __gt__ = _operator("greater")
    __ge__ = _operator("greater_equal")
    __eq__ = _operator("equal")
    __ne__ = _operator("not_equal")
    __hash__ = object.__hash__

    __bool__ = _refusal("it branches on data (if, and, or, min, max); np.where can be compiled")
    __float__ = __index__ = _refusal("it needs a plain number (math, float, int); use numpy's")
    __getitem__ = __setitem__ = _refusal("it indexes an array; np.where can be compiled")
    __len__ = __iter__ = __array__ = _refusal("it needs a whole array")

    def clip(self, min: Value = None, max: Value = None) -> Value:
        return _clip(self, min, max)

    def round(self, decimals: int = 0) -> Value:
        return _round(self, decimals)

    def astype(self, dtype: Any) -> Value:
        kind = np.dtype(dtype).kind
        if kind == "b":
            return self != 0
        return self * 1.0 if kind == "f" else np.trunc(self * 1.0)

    def copy(self) -> Node:
        return self

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"it uses .{name}, which needs a whole array")


_interned: WeakValueDictionary[tuple[object, ...], Node] = WeakValueDictionary()


def apply(op: str, *args: Value, value: Any = None) -> Node:
    """The node for `op` on `args`. Numbers become constants."""
    nodes = tuple(map(as_node, args))
    # repr tells 0.0 from -0.0 and True from 1.0, and finds NaN again.
    key = (op, repr(value), *map(id, nodes))
    node = _interned.get(key)
    if node is None:
        node = _interned[key] = Node(op, nodes, value)
    return node


def variable(name: str) -> Node:
    return apply("variable", value=name)


def constant(number: float | bool) -> Node:
    return apply("constant", value=number if isinstance(number, bool) else float(number))


def as_node(value: Value) -> Node:
    if isinstance(value, Node):
        return value
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, int | float):
        return constant(value)
    raise NotTraceable(f"it mixes a {type(value).__name__} of its own into the arithmetic")


def in_order(roots: Iterable[Node]) -> list[Node]:
    """Every node under `roots` once, each after its arguments. A long sum needs no recursion."""
    ordered: dict[Node, None] = {}
    pending = [(root, False) for root in reversed(list(roots))]
    while pending:
        node, ready = pending.pop()
        if ready:
            ordered[node] = None
        elif node not in ordered:
            pending.append((node, True))
            pending.extend((arg, False) for arg in reversed(node.args))
    return list(ordered)


def evaluate(root: Node, variables: Mapping[str, Value]) -> Value:
    """Compute a graph with numpy. Variables that are nodes give a graph again."""
    values: dict[Node, Value] = {}
    for node in in_order([root]):
        if node.op == "variable":
            values[node] = variables[node.value]
        elif node.op == "constant":
            values[node] = node.value
        else:
            values[node] = getattr(np, node.op)(*(values[arg] for arg in node.args))
    return values[root]


def _clip(
    a: Value, a_min: Value = None, a_max: Value = None, *, min: Value = None, max: Value = None
) -> Value:
    for bound, limit in (
        (a_min, "maximum"),
        (min, "maximum"),
        (a_max, "minimum"),
        (max, "minimum"),
    ):
        if bound is not None:
            a = apply(limit, a, bound)
    return a


def _round(a: Value, decimals: int = 0) -> Value:
    scale = 10.0 ** abs(decimals)
    return np.rint(a * scale) / scale if decimals >= 0 else np.rint(a / scale) * scale


def _nan_to_num(x: Value, nan: float = 0.0) -> Value:
    largest = np.finfo(np.float32).max
    return np.where(np.isnan(x), nan, _clip(x, -largest, largest))


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "where": lambda condition, yes, no: apply("where", condition, yes, no),
    "clip": _clip,
    "round": _round,
    "around": _round,
    "nan_to_num": _nan_to_num,
    "copy": as_node,
    "zeros_like": lambda _: constant(0),
    "ones_like": lambda _: constant(1),
    "full_like": lambda _, fill_value: as_node(fill_value) * 1.0,
}
