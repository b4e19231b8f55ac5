"""A store's arrays in numpy, and the order in which a reader sees the particles."""

from __future__ import annotations

from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.program import Program
from ..core.store import Store
from .machine import Machine, compiler


class Memory(Store):
    def __init__(self, program: Program) -> None:
        self.engine_order: NDArray[np.intp] | None = None
        self._by_id: tuple[object, NDArray[np.intp] | None] | None = None
        self._native: Any = None
        self._why_not_native = ""
        if compiler.uses_wasmtime and not find_spec("wasmtime"):
            self._why_not_native = 'outside a browser, kernels need the extra "fast" (wasmtime)'
        elif compiler.uses_wasmtime:
            try:
                from .native import NativeMachine

                self._native = NativeMachine()
            # wasmtime raises any of these on a system that it has no build for.
            except (ImportError, MemoryError, OSError, RuntimeError) as error:
                self._why_not_native = str(error)
        super().__init__(program)

    @property
    def machine(self) -> Machine | None:
        return self._native or compiler.machine

    @property
    def why_no_machine(self) -> str:
        return self._why_not_native or compiler.why_absent

    def allocate(self, length: int) -> NDArray[np.float32]:
        if self._native:
            try:
                return self._native.heap.zeros(length)  # type: ignore[no-any-return]
            except MemoryError as error:
                # No kernel can reach the new array, so every plan is bound again, to numpy.
                self._native, self._why_not_native = None, str(error)
                self.version += 1
        return np.zeros(length, np.float32)

    def bits(self, array: NDArray[Any]) -> NDArray[np.uint32]:
        return array.view(np.uint32)

    def address(self, array: NDArray[Any]) -> int:
        base = self._native.heap.base if self._native else 0
        return int(array.__array_interface__["data"][0] - base) % 2**32

    def in_order(self, name: str) -> NDArray[Any]:
        order = self.by_id()
        return np.array(self[name] if order is None else self[name][order])

    def extremes_on_cpu(self, name: str) -> tuple[float, float]:
        return float(np.nanmin(self[name])), float(np.nanmax(self[name]))

    @property
    def ids(self) -> NDArray[np.uint32]:
        return self.bits(self["id"])

    def reorder(self, order: NDArray[np.intp]) -> None:
        for array in map(self.fetch, self.kept.values()):
            array[: len(order)] = array.take(order, mode="clip")

    def by_id(self) -> NDArray[np.intp] | None:
        """The rows in order of creation, or None if that is how they are."""
        if not self.field["sorted"] or self.engine_order is not None:
            return None
        state = self.field["sorted"], self.count, self.field.bits[self.field.index["created"]]
        if self._by_id is None or self._by_id[0] != state:
            ids = self.ids
            self._by_id = state, None if (ids[:-1] < ids[1:]).all() else np.argsort(ids)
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
