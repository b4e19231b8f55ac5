"""Hand out numpy arrays from one stretch of memory, and take each back when its last view goes."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

# A cache line. Nothing starts at 0, which a record takes for no address.
_ALIGNMENT = 64


class Heap:
    def __init__(self, base: int, extend: Callable[[int], None]) -> None:
        """`extend(size)` makes that many bytes from `base` usable, or raises MemoryError.

        Every array holds on to it, and so to the memory.
        """
        self.base, self._extend = base, extend
        # Past this, all is still zero.
        self.end = _ALIGNMENT
        # The start and end of each, in order.
        self._gaps: list[tuple[int, int]] = []
        # An array may go in any thread and at any moment, so it only adds itself here.
        self.released: list[tuple[int, int]] = []

    def zeros(self, length: int) -> NDArray[np.float32]:
        size = (4 * length // _ALIGNMENT + 1) * _ALIGNMENT
        while self.released:
            self._add_gap(*self.released.pop())
        for place, (start, end) in enumerate(self._gaps):
            if end - start >= size:
                self._gaps[place : place + 1] = [(start + size, end)] * (end - start > size)
                array = np.asarray(_Piece(self, start, size))
                array.fill(0)
                return array[:length]
        self._extend(self.end + size)
        self.end += size
        return np.asarray(_Piece(self, self.end - size, size))[:length]

    def _add_gap(self, start: int, end: int) -> None:
        gaps = self._gaps
        first = last = bisect(gaps, (start, end))
        if last < len(gaps) and gaps[last][0] == end:
            end, last = gaps[last][1], last + 1
        if first and gaps[first - 1][1] == start:
            start, first = gaps[first - 1][0], first - 1
        gaps[first:last] = [(start, end)]


class _Piece:
    """numpy keeps this as the base of an array and of all its views."""

    def __init__(self, heap: Heap, start: int, size: int) -> None:
        self._heap, self._span = heap, (start, start + size)
        self.__array_interface__ = {
            "version": 3,
            "shape": (size // 4,),
            "typestr": "<f4",
            "data": (heap.base + start, False),
        }

    def __del__(self) -> None:
        self._heap.released.append(self._span)
