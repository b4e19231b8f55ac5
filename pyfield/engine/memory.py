"""A store's arrays in numpy, and the order in which a reader sees the particles."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.program import Program
from ..core.store import Store


class Memory(Store):
    def __init__(self, program: Program) -> None:
        self.engine_order: NDArray[np.intp] | None = None
        self._by_id: tuple[object, NDArray[np.intp]] | None = None
        super().__init__(program)

    def allocate(self, length: int) -> NDArray[np.float32]:
        return np.zeros(length, np.float32)

    def bits(self, array: NDArray[Any]) -> NDArray[np.uint32]:
        return array.view(np.uint32)

    def address(self, array: NDArray[Any]) -> int:
        return int(array.__array_interface__["data"][0]) % 2**32

    def in_order(self, name: str) -> NDArray[Any]:
        order = self.by_id()
        return np.array(self[name] if order is None else self[name][order])

    def extremes(self, name: str) -> tuple[float, float]:
        return float(np.nanmin(self[name])), float(np.nanmax(self[name]))

    @property
    def ids(self) -> NDArray[np.uint32]:
        return self.bits(self["id"])

    def reorder(self, order: NDArray[np.intp]) -> None:
        for array in self.kept.values():
            array[: len(order)] = array.take(order, mode="clip")

    def by_id(self) -> NDArray[np.intp] | None:
        """The rows in order of creation, or None if that is how they are."""
        if not self.field["sorted"] or self.engine_order is not None:
            return None
        state = self.field["sorted"], self.count, self.field.bits[self.field.index["created"]]
        if self._by_id is None or self._by_id[0] != state:
            self._by_id = state, np.argsort(self.ids)
        return self._by_id[1]

    def show_in_order(self) -> None:
        """Arrange by id, for a reader. The engine keeps neighbours together instead."""
        if (order := self.by_id()) is not None:
            self.reorder(order)
            self.engine_order = np.empty_like(order)
            self.engine_order[order] = np.arange(len(order))

    def resume_order(self) -> None:
        """Looking at a run must not change it."""
        if self.engine_order is not None:
            self.reorder(self.engine_order)
            self.engine_order = None
