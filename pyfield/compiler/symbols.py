"""Stand-ins for numpy's arrays and scalars. Arithmetic on them records an expression graph.

A symbol either does what the real value would do, or refuses.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

import numpy as np

from .components import Components
from .dtypes import BOOL, FLOAT32, FLOAT64, Typed, cast, choose, operate, to_float32, typed_constant
from .graph import Expression, NotTraceable, Value, apply, constant, refusals, variable

_Result = TypeVar("_Result")
_WHOLE_ARRAY = "it needs a whole array"
_MOST_KNOTS = 256


def trace(function: Callable[..., _Result], *args: Any) -> _Result:
    """Call it, and raise NotTraceable if anything was refused, even if it caught the refusal."""
    reasons: list[str] = []
    token = refusals.set(reasons)
    try:
        with np.errstate(all="ignore"):
            result = function(*args)
    except NotTraceable as refusal:
        reasons.append(str(refusal))
    except Exception:
        if not reasons:
            raise
    finally:
        refusals.reset(token)
    if reasons:
        raise NotTraceable(reasons[0])
    return result


def column(name: str) -> Symbol:
    """Behaves as a float32 array with one value for each particle."""
    return _Array(Typed(variable(name)), 1)


def number(name: str) -> Symbol:
    """Behaves as an np.float32."""
    return from_node(variable(name))


def from_node(node: Expression) -> Symbol:
    return Symbol(Typed(node), 0)


def primitive(op: str, *args: Value, value: Any = None) -> Symbol:
    """The float32 result of an operation that is no numpy function."""
    return _result(Typed(apply(op, *map(node_of, args), value=value)), args)


def node_of(value: Value) -> Expression:
    """The value that storing a symbol or a number in a float32 array would give."""
    typed = _typed(value)
    if typed.node.op == "constant":
        return constant(to_float32(typed.node.value))
    return cast(typed, FLOAT32).node if typed.dtype == BOOL else typed.node


def _operator(ufunc: np.ufunc) -> Callable[..., Any]:
    return lambda *args: _call(ufunc, *args)


def _operators(ufunc: np.ufunc) -> tuple[Callable[..., Any], Callable[..., Any]]:
    return _operator(ufunc), lambda self, other: _call(ufunc, other, self)


def _in_place(ufunc: np.ufunc) -> Callable[..., Any]:
    return lambda self, other: _store(self, _call(ufunc, self, other))


def _refusal(reason: str) -> Callable[..., NoReturn]:
    def method(*_args: object, **_keywords: object) -> NoReturn:
        raise NotTraceable(reason)

    return method


class Symbol:
    """A numpy scalar, which never changes. Arrays are a subclass."""

    __slots__ = ("_typed", "ndim", "on_write")

    def __init__(self, typed: Typed, ndim: int) -> None:
        self._typed = typed
        self.ndim = ndim
        self.on_write: Callable[[Symbol], None] | None = None

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """`isinstance` and `np.isscalar` ask this, and so answer as for the real value."""
        return np.ndarray if type(self) is _Array else self.dtype.type

    @property
    def dtype(self) -> Any:
        return self._typed.dtype

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Value, **options: Any) -> Value:
        name = ufunc.__name__
        if _has_components(*args, *options.get("out", ())):
            return NotImplemented
        if method != "__call__" or ufunc.nout != 1 or ufunc.signature:
            raise NotTraceable(f"it uses np.{name} in a way that is not elementwise")
        if vars(np).get(name) is not ufunc:
            raise NotTraceable(f"it calls {name}, which is not one of numpy's functions")
        result = _call(ufunc, *args)
        if not options:
            return result
        if "out" not in options or options.keys() - {"out", "where"}:
            raise NotTraceable(f"it calls np.{name} with {'=, '.join(options)}=")
        return _store(options["out"][0], result, options.get("where", True))

    def __array_function__(
        self, function: Any, _types: object, args: tuple[Value, ...], keywords: dict[str, Value]
    ) -> Value:
        if _has_components(*args):
            return NotImplemented
        return _call_function(function.__name__, *args, **keywords)

    __add__, __radd__ = _operators(np.add)
    __sub__, __rsub__ = _operators(np.subtract)
    __mul__, __rmul__ = _operators(np.multiply)
    __truediv__, __rtruediv__ = _operators(np.divide)
    __floordiv__, __rfloordiv__ = _operators(np.floor_divide)
    __mod__, __rmod__ = _operators(np.remainder)
    __pow__, __rpow__ = _operators(np.power)
    __and__, __rand__ = _operators(np.bitwise_and)
    __or__, __ror__ = _operators(np.bitwise_or)
    __xor__, __rxor__ = _operators(np.bitwise_xor)
    __lshift__, __rlshift__ = _operators(np.left_shift)
    __rshift__, __rrshift__ = _operators(np.right_shift)
    __neg__ = _operator(np.negative)
    __pos__ = _operator(np.positive)
    __abs__ = _operator(np.absolute)
    __invert__ = _operator(np.invert)
    __lt__ = _operator(np.less)
    __le__ = _operator(np.less_equal)
    __gt__ = _operator(np.greater)
    __ge__ = _operator(np.greater_equal)
    __eq__ = _operator(np.equal)
    __ne__ = _operator(np.not_equal)

    def __divmod__(self, other: Value) -> tuple[Value, Value]:
        return self // other, self % other

    def __rdivmod__(self, other: Value) -> tuple[Value, Value]:
        return other // self, other % self

    __bool__ = _refusal("it branches on data (if, and, or, min, max); np.where can be compiled")
    __float__ = __int__ = __index__ = __complex__ = __round__ = __trunc__ = _refusal(
        "it needs a plain number (math, float, round, an index); use numpy's functions or a Table"
    )
    __hash__ = _refusal("it looks data up in a dict or a set; np.where can be compiled")
    __getitem__ = _refusal("it indexes an array; np.where can be compiled")
    __array__ = __matmul__ = __rmatmul__ = __reduce_ex__ = _refusal(_WHOLE_ARRAY)
    __iter__: Any = None

    def __repr__(self) -> str:
        if refusals.get() is not None:
            raise NotTraceable("it turns data into text")
        return f"<symbol for {self._typed.node.op}>"

    def __format__(self, _specification: str) -> str:
        return repr(self)

    def clip(self, min: Value = None, max: Value = None, *args: Value, **keywords: Value) -> Value:
        return _call_function("clip", self, min, max, *args, **keywords)

    def round(self, *args: Value, **keywords: Value) -> Value:
        return _call_function("round", self, *args, **keywords)

    def astype(self, *args: Value, **keywords: Value) -> Value:
        return _call_function("astype", self, *args, **keywords)

    def copy(self, order: str = "C") -> Symbol:
        return type(self)(self._typed, self.ndim)

    __copy__ = copy

    def __deepcopy__(self, _memo: object) -> Symbol:
        return self.copy()

    def __getattr__(self, name: str) -> Any:
        if self.ndim == 0 and name in ("shape", "size"):
            return getattr(np.float32(0), name)
        if name.startswith("__array_") or not hasattr(self.__class__, name):
            raise AttributeError(f"'{self.__class__.__name__}' object has no attribute '{name}'")
        raise NotTraceable(f"it uses .{name}, which needs a whole array")


class _Array(Symbol):
    """Writing to it changes it for all who hold it. With no dimension, it is one number."""

    __slots__ = ()

    __iadd__ = _in_place(np.add)
    __isub__ = _in_place(np.subtract)
    __imul__ = _in_place(np.multiply)
    __itruediv__ = _in_place(np.divide)
    __ifloordiv__ = _in_place(np.floor_divide)
    __imod__ = _in_place(np.remainder)
    __ipow__ = _in_place(np.power)
    __iand__ = _in_place(np.bitwise_and)
    __ior__ = _in_place(np.bitwise_or)
    __ixor__ = _in_place(np.bitwise_xor)

    __setitem__ = Symbol.__getitem__
    __len__ = __iter__ = __contains__ = _refusal(_WHOLE_ARRAY)


def _typed(value: Value) -> Typed:
    return value._typed if isinstance(value, Symbol) else typed_constant(value)


def _ndim(*values: Value) -> int:
    return max([value.ndim for value in values if isinstance(value, Symbol)], default=0)


def _result(typed: Typed, args: tuple[Value, ...]) -> Symbol:
    return _Array(typed, 1) if _ndim(*args) else Symbol(typed, 0)


def _has_components(*args: Value) -> bool:
    return any(type(arg) is Components for arg in args)


def _call(ufunc: np.ufunc, *args: Value) -> Value:
    if _has_components(*args):
        return ufunc(*args)
    return _result(operate(ufunc, *map(_typed, args)), args)


def _store(target: Value, result: Symbol, where: Value = True) -> Symbol:
    if type(target) is not _Array or _ndim(result, where) > target.ndim:
        raise NotTraceable("it writes into an array of its own")
    if not np.can_cast(result.dtype, target.dtype, "same_kind") or _typed(where).dtype != BOOL:
        raise NotTraceable(f"it writes {result.dtype} into an array of {target.dtype}")
    if target.on_write:
        target.on_write(target)
    stored = cast(result._typed, target.dtype)
    target._typed = stored if where is True else choose(_typed(where), stored, target._typed)
    return target


def _call_function(name: str, /, *args: Value, out: Value = None, **keywords: Value) -> Value:
    if name not in _FUNCTIONS:
        raise NotTraceable(f"it calls np.{name}")
    try:
        result = _FUNCTIONS[name](*args, **keywords)
    except NotTraceable:
        raise
    except TypeError:
        raise NotTraceable(f"it calls np.{name} with arguments that kernels lack") from None
    return result if out is None else _store(out, result)


def _where(condition: Value, yes: Value, no: Value, /) -> Symbol:
    return _Array(choose(_typed(condition), _typed(yes), _typed(no)), _ndim(condition, yes, no))


def _clip(a: Value, a_min: Value, a_max: Value) -> Value:
    clipped = a
    for limit, bound in ((np.maximum, a_min), (np.minimum, a_max)):
        if bound is not None:
            clipped = limit(clipped, bound)
    return +a if clipped is a else clipped


def _clip_either_way(a: Value, *bounds: Value, **named: Value) -> Value:
    """np.clip takes both bounds, or else any of `min` and `max` by name."""
    if bounds or named.keys() - {"min", "max"}:
        return _clip(a, *bounds, **named)
    return _clip(a, named.get("min"), named.get("max"))


def _round(a: Value, decimals: int = 0) -> Value:
    if a.dtype.kind != "f":
        raise NotTraceable(f"it rounds values of type {a.dtype}")
    if decimals == 0:
        return np.rint(a)
    scale = 10.0 ** abs(decimals)
    return np.rint(a * scale) / scale if decimals > 0 else np.rint(a / scale) * scale


def _astype(x: Symbol, dtype: Any, *, copy: bool = True) -> Symbol:
    wanted = np.dtype(dtype)
    if wanted == x.dtype:
        return x.copy() if copy else x
    if wanted == FLOAT64 and x.dtype == FLOAT32:
        raise NotTraceable("it asks for float64, and kernels compute in float32")
    return type(x)(cast(x._typed, wanted), x.ndim)


def _nan_to_num(x: Value, *, nan: float = 0.0, posinf: Value = None, neginf: Value = None) -> Value:
    if x.dtype.kind != "f":
        return x.copy()
    largest = np.finfo(np.float32).max
    finite = _clip(x, -largest, largest)
    for found, instead in ((x != x, nan), (x == np.inf, posinf), (x == -np.inf, neginf)):
        if instead is not None:
            finite = _where(found, instead, finite)
    return _result(cast(finite._typed, x.dtype), (x,))


def _full_like(a: Symbol, fill_value: Value, dtype: Any = None) -> Symbol:
    wanted = a.dtype if dtype is None else np.dtype(dtype)
    if _ndim(fill_value) > a.ndim:
        raise NotTraceable("it fills one number with a whole array")
    return _Array(cast(_typed(fill_value), wanted), a.ndim)


def _common_type(*values: Value) -> np.dtype[Any]:
    """A Python number adapts to the others."""
    return np.result_type(*(v if type(v) in (int, float) else _typed(v).dtype for v in values))


def _select(condlist: Value, choicelist: Value, default: Value = 0) -> Value:
    if not (type(condlist) in (list, tuple) and len(condlist) == len(choicelist) > 0):
        raise NotTraceable("it calls np.select without a list of conditions, and as many choices")
    if any(_typed(condition).dtype != BOOL for condition in condlist):
        raise NotTraceable("it calls np.select with a condition that is no mask")
    dtype = _common_type(*choicelist, default)
    found = cast(_typed(default), dtype)
    for condition, choice in zip(condlist[::-1], choicelist[::-1], strict=True):
        found = choose(_typed(condition), cast(_typed(choice), dtype), found)
    return _Array(found, _ndim(*condlist, *choicelist, default))


def _interp(x: Value, xp: Value, fp: Value, left: Value = None, right: Value = None) -> Value:
    """`xp` is plain numbers. `fp` may have the body's too."""
    knots = np.asarray(xp, float)
    if knots.ndim != 1 or not 0 < len(knots) == len(fp) or not (np.diff(knots) >= 0).all():
        raise NotTraceable("it calls np.interp without points in order, and a value for each")
    if len(knots) > _MOST_KNOTS:
        raise NotTraceable(f"it calls np.interp with over {_MOST_KNOTS} points; use a Table")
    ends = [fp[0] if left is None else left, fp[-1] if right is None else right]
    if _ndim(*fp, *ends):
        raise NotTraceable("it calls np.interp with a value for each particle among its points")
    *values, before, after = (np.float64(1) * value for value in (*fp, *ends))
    x = np.float64(1) * x
    found = _where(x < knots[0], before, x)
    for i in np.flatnonzero(np.diff(knots)):
        slope = (values[i + 1] - values[i]) / (knots[i + 1] - knots[i])
        found = _where(x >= knots[i], slope * (x - knots[i]) + values[i], found)
    found = _where(x > knots[-1], after, _where(x == knots[-1], values[-1], found))
    return _result(found._typed, (x,))


def _stack(arrays: Value, axis: int = 0) -> Components:
    if axis != 0 or any(type(part) is not _Array or not part.ndim for part in arrays):
        raise NotTraceable("it calls np.stack on other than arrays, one above another")
    dtype = _common_type(*arrays)
    return Components([_Array(cast(part._typed, dtype), 1) for part in arrays])


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "where": _where,
    "select": _select,
    "interp": _interp,
    "stack": _stack,
    "clip": _clip_either_way,
    "round": _round,
    "around": _round,
    "astype": _astype,
    "nan_to_num": _nan_to_num,
    "copy": lambda a: _Array(a._typed, a.ndim),
    "zeros_like": lambda a, dtype=None: _full_like(a, 0, dtype),
    "ones_like": lambda a, dtype=None: _full_like(a, 1, dtype),
    "full_like": _full_like,
    "ndim": _ndim,
    "shape": lambda a: a.shape,
    "size": lambda a: a.size,
}
