"""numpy's types, on the float32 lanes that are all a kernel has.

numpy itself says what type a result has. A truth value is a mask. An integer is a whole float32,
with bounds that show that it neither rounds nor wraps around. A float64 that comes of promotion
is computed to float32 accuracy. What would differ from numpy by more than that is refused.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from .graph import Expression, NotTraceable, apply, constant

BOOL, FLOAT32, FLOAT64 = np.dtype(bool), np.dtype(np.float32), np.dtype(np.float64)
# A float32 holds every whole number up to this.
_LARGEST_WHOLE = 2**24
# Added to this, a float32 keeps only two decimals.
_LARGEST_OFFSET = 2**17
_SMALLEST, _LARGEST = float(np.finfo(np.float32).tiny), float(np.finfo(np.float32).max)

_ON_MASKS = {
    **dict.fromkeys(("bitwise_and", "multiply", "minimum"), "logical_and"),
    **dict.fromkeys(("bitwise_or", "add", "maximum"), "logical_or"),
    "bitwise_xor": "logical_xor",
    "invert": "logical_not",
}
# For `x <op> limit`: which way a limit between two float32 values can move and change no answer.
_SAFE_WAY = {"less": 1, "greater_equal": 1, "greater": -1, "less_equal": -1}
_COMPARISONS = (*_SAFE_WAY, "equal", "not_equal")
# Integer operations whose extremes lie at the extremes of their arguments.
_MONOTONIC: dict[str, Callable[..., int]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "floor_divide": operator.floordiv,
    "negative": operator.neg,
    "maximum": max,
    "minimum": min,
    "sign": lambda x: (x > 0) - (x < 0),
    **dict.fromkeys(("positive", "floor", "ceil", "trunc"), operator.pos),
}
_NEVER_ROUND = ("maximum", "minimum", "positive", "floor", "ceil", "trunc")
_MAY_GIVE_MINUS_ZERO = ("multiply", "floor_divide", "negative", "remainder")


class Typed(NamedTuple):
    """`dtype` is `int` or `float` for a Python number, which adapts to the other operand."""

    node: Expression
    dtype: Any = FLOAT32
    # The least and the greatest value of a mask or an integer.
    bounds: tuple[int, int] = (0, 1)


def typed_constant(value: object) -> Typed:
    if type(value) is float:
        return Typed(constant(value), float)
    if type(value) is int:
        return Typed(constant(value), int, (value, value))
    if isinstance(value, int | float | np.generic) or type(value) is np.ndarray:
        array = np.asarray(value)
        if array.ndim == 0 and array.dtype.kind in "biuf":
            number = array.item()
            return Typed(constant(number), array.dtype, (number, number))
    what = "an array" if isinstance(value, np.ndarray) else f"a {type(value).__name__}"
    raise NotTraceable(f"it mixes {what} of its own into the arithmetic")


def operate(ufunc: np.ufunc, *args: Typed) -> Typed:
    op, dtype = ufunc.__name__, _result_type(ufunc, *[arg.dtype for arg in args])
    nodes = [arg.node for arg in args]
    if dtype.kind in "iu":
        return _integer_result(op, args, dtype)
    if dtype == FLOAT64:
        _require_float32_accuracy(op, nodes)
    elif dtype == BOOL and op in _COMPARISONS:
        nodes = [_compared(op, *args, side=1), _compared(op, *args[::-1], side=-1)][::-1]
    elif dtype == BOOL:
        op = _ON_MASKS.get(op, op)
    return Typed(apply(op, *nodes), dtype)


def choose(condition: Typed, yes: Typed, no: Typed) -> Typed:
    dtype = _result_type(_choice, yes.dtype, no.dtype)
    node = apply("where", condition.node, yes.node, no.node)
    if dtype.kind not in "iu":
        return Typed(node, dtype)
    ends = (*cast(yes, dtype).bounds, *cast(no, dtype).bounds)
    return Typed(node, dtype, (min(ends), max(ends)))


def cast(value: Typed, dtype: np.dtype[Any]) -> Typed:
    node, kind = value.node, np.dtype(value.dtype).kind
    if dtype == BOOL:
        return Typed(node if kind == "b" else apply("not_equal", node, 0), dtype)
    _require_supported(dtype)
    if kind == "b":
        node = apply("positive", node)
    if dtype.kind == "f":
        return Typed(node, dtype)
    if kind == "f" and node.op == "constant" and math.isfinite(node.value):
        return cast(typed_constant(int(node.value)), dtype)
    if kind == "f":
        return _truncated(node, dtype)
    _require_within(value.bounds, dtype, exact=node.op == "constant")
    return Typed(node, dtype, value.bounds)


def _choice(yes: Any, no: Any) -> Any:
    return np.where(True, yes, no)


def _result_type(function: Callable[..., Any], *dtypes: Any) -> np.dtype[Any]:
    try:
        dtype = _type_of_sample(function, *dtypes)
    except TypeError as error:
        raise NotTraceable(f"numpy refuses it: {error}") from None
    if dtype is not FLOAT32:
        _require_supported(dtype)
    return dtype


@cache
def _type_of_sample(function: Callable[..., Any], *dtypes: Any) -> np.dtype[Any]:
    samples = [dtype(1) if isinstance(dtype, type) else np.ones(1, dtype) for dtype in dtypes]
    with np.errstate(all="ignore"):
        dtype: np.dtype[Any] = function(*samples).dtype
    return dtype


def _require_supported(dtype: np.dtype[Any]) -> None:
    if dtype.kind not in "biu" and dtype not in (FLOAT32, FLOAT64):
        raise NotTraceable(f"it computes in {dtype}, and kernels compute in float32")


def _require_float32_accuracy(op: str, nodes: list[Expression]) -> None:
    largest = _LARGEST_OFFSET if op in ("add", "subtract", "remainder", "fmod") else _LARGEST
    for node in nodes:
        size = abs(node.value) if node.op == "constant" else 0
        if 0 < size < _SMALLEST or largest < size < math.inf:
            raise NotTraceable(f"it uses {node.value:g} in float64, and kernels compute in float32")


def _compared(op: str, other: Typed, limit: Typed, *, side: int) -> Expression:
    """numpy compares a float32 with a float64 exactly, so the limit cannot simply be rounded."""
    node = limit.node
    if node.op != "constant" or other.dtype == FLOAT64:
        return node
    if _result_type(_choice, other.dtype, limit.dtype) == FLOAT32:
        return node
    rounded = to_float32(node.value)
    if rounded == node.value:
        return node
    if op not in _SAFE_WAY:
        return constant(math.nan)
    way = _SAFE_WAY[op] * side
    if (rounded - node.value) * way < 0:
        rounded = float(np.nextafter(np.float32(rounded), np.float32(way * math.inf)))
    return constant(rounded)


def to_float32(number: float) -> float:
    with np.errstate(over="ignore"):
        return float(np.float32(number))


def _integer_result(op: str, args: tuple[Typed, ...], dtype: np.dtype[Any]) -> Typed:
    ranges = [cast(arg, dtype).bounds for arg in args]
    (low, high), (least, greatest) = ranges[0], ranges[-1]
    if op in ("floor_divide", "remainder") and least <= 0 <= greatest:
        raise NotTraceable("it divides by an integer that may be 0")
    if op in _MONOTONIC:
        corners = [(a, b)[: len(args)] for a in (low, high) for b in (least, greatest)]
        ends = [_MONOTONIC[op](*corner) for corner in corners]
    elif op == "remainder":
        ends = [0, greatest - 1 if least > 0 else least + 1]
    elif op in ("absolute", "square"):
        ends = [0, max(-low, high) ** (2 if op == "square" else 1)]
    else:
        raise NotTraceable(f"it uses np.{op} on integers")
    bounds = min(ends), max(ends)
    _require_within(bounds, dtype, exact=op not in _NEVER_ROUND)
    node = apply(op, *(arg.node for arg in args))
    return Typed(apply("add", node, 0) if op in _MAY_GIVE_MINUS_ZERO else node, dtype, bounds)


def _require_within(bounds: tuple[int, int], dtype: np.dtype[Any], *, exact: bool) -> None:
    low, high = bounds
    limits = np.iinfo(dtype)
    if low < limits.min or high > limits.max or (exact and max(-low, high) > _LARGEST_WHOLE):
        raise NotTraceable(
            f"its {dtype} values may wrap around or outgrow float32; np.floor can be compiled"
        )


def _truncated(node: Expression, dtype: np.dtype[Any]) -> Typed:
    limits = np.iinfo(dtype)
    if limits.min > -(2**31):
        raise NotTraceable(f"it converts to {dtype}, which may wrap around")
    # What does not fit becomes a number that depends on the processor.
    with np.errstate(invalid="ignore"):
        nan, above, below = np.array([np.nan, np.inf, -np.inf], np.float32).astype(dtype).tolist()
    unfit = apply("where", apply("less", node, 0), below, nan)
    unfit = apply("where", apply("greater", node, 0), above, unfit)
    fits = apply("less", apply("absolute", node), -limits.min)
    whole = apply("add", apply("trunc", node), 0)
    return Typed(apply("where", fits, whole, unfit), dtype, (limits.min, limits.max))
