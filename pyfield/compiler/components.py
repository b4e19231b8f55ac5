"""What `np.stack` gives while a law is traced: a few arrays, one above another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from .graph import NotTraceable, Value

_ACROSS: dict[str, np.ufunc] = {"sum": np.add, "max": np.maximum, "min": np.minimum}


def _refuse(*_args: object, **_keywords: object) -> NoReturn:
    raise NotTraceable("it needs the whole array that np.stack made")


class Components(NDArrayOperatorsMixin):
    """It does what is elementwise, and sums, lengths and indices along its first axis."""

    ndim = 2

    def __init__(self, parts: Sequence[Value]) -> None:
        self._parts = list(parts)

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        return np.ndarray

    def __len__(self) -> int:
        return len(self._parts)

    def __iter__(self) -> Iterator[Value]:
        return iter(self._parts)

    def __getitem__(self, index: object) -> Value:
        return self._parts[index] if type(index) is int else _refuse()

    __array__ = __bool__ = __contains__ = __format__ = __repr__ = __setitem__ = _refuse
    __reduce_ex__ = _refuse

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Value, **options: Any) -> Any:
        if method != "__call__" or ufunc.signature or ufunc.nout != 1:
            _refuse()
        return self._each(ufunc, args, options)

    def __array_function__(
        self, function: Any, _types: object, args: tuple[Value, ...], keywords: dict[str, Value]
    ) -> Value:
        if function in (np.where, np.clip):
            return self._each(function, args, keywords)
        if function is np.linalg.norm and len(args) == 1 and keywords == {"axis": 0}:
            return np.sqrt((1.0 * self * self).sum(axis=0))
        if function.__name__ not in _ACROSS or args[0] is not self:
            _refuse()
        return getattr(self, function.__name__)(*args[1:], **keywords)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__array_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"'numpy.ndarray' object has no attribute '{name}'")

        def across(axis: object = None, *others: object, **keywords: object) -> Value:
            is_plain = type(axis) is int and axis == 0 and not (others or keywords)
            if not is_plain or self._parts[0].dtype.kind != "f":
                _refuse()
            return +reduce(_ACROSS[name], self._parts)

        return across if name in _ACROSS else _refuse()

    def _each(self, function: Any, args: Sequence[Value], options: dict[str, Any]) -> Components:
        out = options.pop("out", None)
        given = [*args, *(out if isinstance(out, tuple) else ())]
        if options or any(type(one) is Components and len(one) != len(self) for one in given):
            _refuse()
        rows = [[a[i] if type(a) is Components else a for a in args] for i in range(len(self))]
        found = Components([function(*row) for row in rows])
        if out is None:
            return found
        if not isinstance(out, tuple) or type(target := out[0]) is not Components:
            _refuse()
        for part, value in zip(target, found, strict=True):
            np.positive(value, out=part)
        return target
