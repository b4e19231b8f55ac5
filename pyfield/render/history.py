"""The latest steps of a field, from which a saved picture draws its trails.

A page needs none, as its painter keeps the light of each step.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator

import numpy as np

from ..compiler.graph import Value
from ..compiler.kernel import Kernel
from ..engine.memory import Memory
from ..engine.rows import Names, Rows
from .film import FADES
from .lighting import trail_steps
from .particles import paths
from .sketch import Strokes, columns

# Past this many places in all, it keeps only some of the steps.
_MOST_PLACES = 1_500_000


class _Moment:
    """A source for kernels: the particles as they were, and the style as it is now."""

    def __init__(self, store: Memory, span: int) -> None:
        self._store, self.span = store, span
        self._numbers = store.field.array.copy()
        self._columns = {name: store[name].copy() for name in store.kept}
        self.step = self.number("field.step")

    def column(self, name: str) -> Value:
        if name in self._columns:
            return self._columns[name]
        return np.full(len(self._columns["x"]), self._store.declared(name).initial, np.float32)

    def number(self, name: str) -> Value:
        return self._from(name)[0]

    def lookup(self, name: str, index: Value) -> Value:
        return self._from(name).take(np.asarray(index).astype(np.intp), mode="clip")

    def strokes(self, appearance: Kernel) -> Strokes:
        kept = self._columns
        self._columns = kept | dict(appearance(self).columns)
        (found,) = paths.marks(self)
        self._columns = kept
        return Strokes(*columns(*found))

    def _from(self, name: str) -> Value:
        block, _, entry = name.partition(".")
        if block == "field":
            return self._numbers[self._store.field.index[entry] :]
        return self._store.find(name, {})


class History:
    def __init__(self, store: Memory) -> None:
        self._store = store
        self._moments: deque[_Moment] = deque()

    def runs(self, first: int, steps: int) -> Iterator[int]:
        """Cut steps into runs, for the caller to take. It records after those that it needs."""
        self._store.blocks["style"]["shows_ambient"] = 1
        trail = math.ceil(trail_steps(Rows(Names(self._store), slice(0))))
        span = max(math.ceil(trail * self._store.count / _MOST_PLACES), 1)
        now, end = first, first + steps
        while now < end:
            due = (max(now, end - trail) // span + 1) * span
            yield min(due, end) - now
            now = min(due, end)
            if now == due:
                self._moments.append(_Moment(self._store, span))
            while self._moments and self._moments[0].step <= now - trail:
                self._moments.popleft()

    def strokes(self, after: float, appearance: Kernel) -> Strokes | None:
        """Those of the steps after that one, faded as far as they have by now."""
        field, trail = self._store.field, self._store.blocks["style"]["trail_steps"]
        found = []
        for moment in self._moments:
            if moment.step > max(after, field["step"] - trail):
                x0, y0, x1, y1, width, color, alpha = moment.strokes(appearance)
                dx, dy = ((b - a) * ((moment.span - 1) / 2) for a, b in ((x0, x1), (y0, y1)))
                x, y = (field[n] - moment.number(f"field.{n}") for n in ("shifted_x", "shifted_y"))
                alpha = np.minimum(alpha, 1) * math.exp(
                    FADES * (moment.step - field["step"]) / trail
                )
                ends = x0 - dx + x, y0 - dy + y, x1 + dx + x, y1 + dy + y
                found.append(Strokes(*ends, width, color, alpha))
        return Strokes(*map(np.concatenate, zip(*found, strict=True))) if found else None
