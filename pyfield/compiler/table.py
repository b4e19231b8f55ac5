"""`Table`: an array of your own that a compiled law can look things up in."""

from __future__ import annotations

from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import PyfieldError
from ..limits import MAX_TABLE_ENTRIES, check_limit
from .graph import NotTraceable, Value
from .kernel import Floats, is_tracing, whole_index
from .symbols import Symbol, primitive

_serials = count(1)


class Table:
    """`table[i, j]` takes an index for each particle, and `table.sample(u, v)` interpolates.

    Axes that are left over come back as a tuple, so a table of colours gives red, green and blue.
    Assigning to it takes effect at the next step, and compiles nothing.
    """

    is_constant_input = True

    def __init__(self, values: ArrayLike) -> None:
        try:
            given = np.asarray(values)
            check_limit(given.size, MAX_TABLE_ENTRIES, "entries in a table")
            self._values: Floats = given.astype(np.float32, order="C")
        except (TypeError, ValueError) as error:
            if isinstance(error, PyfieldError):
                raise
            raise PyfieldError("a Table is made of numbers, in rows of equal length") from None
        if self._values.ndim == 0 or self._values.size == 0:
            raise PyfieldError("a Table needs a list or an array with at least one number")
        self._serial = next(_serials)
        # Goes up with each assignment. It is None once `values` has let anyone write unseen.
        self.revision: int | None = 0

    def __repr__(self) -> str:
        return f"<Table {self._serial}, {' by '.join(map(str, self.shape))}>"

    def __len__(self) -> int:
        return len(self._values)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._values.shape

    @property
    def values(self) -> Floats:
        """The float32 array itself."""
        values, self.revision = self._whole(), None
        return values

    @property
    def entries(self) -> Floats:
        """The same in one row, for the engine to read."""
        return self._whole().ravel()

    def _whole(self) -> Floats:
        if is_tracing():
            raise NotTraceable("it uses a table's whole array; index the table itself")
        return self._values

    def __setitem__(self, index: Any, value: ArrayLike) -> None:
        self._whole()[index] = value
        self.revision = None if self.revision is None else self.revision + 1

    def __iter__(self) -> Any:
        return (self[row] for row in range(len(self)))

    def __getitem__(self, index: Value) -> Value:
        """Indices are rounded down and count from the end if negative. Past an end is that end."""
        indices = [_as_float(i) for i in (index if isinstance(index, tuple) else (index,))]
        if len(indices) > len(self.shape):
            raise IndexError(f"{len(indices)} indices for a table with {len(self.shape)} axes")
        flat: Value = np.float32(0)
        for axis, (at, length) in enumerate(zip(indices, self.shape, strict=False)):
            at = whole_index(at + np.where(at <= -1, np.float32(length), np.float32(0)), length)
            flat = flat * length + at if axis else at
        return self._entries(flat, self.shape[len(indices) :])

    def sample(self, u: Value, v: Value = None) -> Value:
        """`u` runs from the first column to the last as it goes from 0 to 1; `v`, down the rows."""
        places = [_as_float(u)] if v is None else [_as_float(v), _as_float(u)]
        if len(places) > len(self.shape):
            raise IndexError("a table with one axis is sampled with u alone")
        corners: list[tuple[Value, Value]] = [(np.float32(0), np.float32(1))]
        for place, length in zip(places, self.shape, strict=False):
            position = np.clip(place, 0, 1) * (length - 1)
            low = whole_index(position, length)
            ends = (low, 1 - (position - low)), (np.minimum(low + 1, length - 1), position - low)
            corners = [(at * length + i, share * part) for at, share in corners for i, part in ends]
        rest = self.shape[len(places) :]
        return _blend([self._entries(at, rest) for at, _ in corners], [s for _, s in corners])

    def _entries(self, flat: Value, rest: tuple[int, ...]) -> Value:
        if rest:
            return tuple(self._entries(flat * rest[0] + i, rest[1:]) for i in range(rest[0]))
        if is_tracing():
            return primitive("gather", flat, value=self)
        return self._values.take(flat.astype(np.intp))


def _as_float(index: Value) -> Value:
    if isinstance(index, slice):
        raise IndexError("a table takes numbers as indices; slice its .values instead")
    return (index if isinstance(index, Symbol) else np.asarray(index)).astype(np.float32)


def _blend(values: list[Value], shares: list[Value]) -> Value:
    if isinstance(values[0], tuple):
        return tuple(_blend(list(parts), shares) for parts in zip(*values, strict=True))
    first, *others = (value * share for value, share in zip(values, shares, strict=True))
    return sum(others, first)
