"""Kernels that a WebAssembly host has loaded, and the records that bind them to arrays."""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from .emitter import ADDRESS_BYTES, HEADER_BYTES, VECTOR_BYTES, emit
from .stage import Floats, Recipe, Stage, padded


class Host(Protocol):
    """Runs WebAssembly in the memory that numpy's arrays live in."""

    def load(self, code: bytes) -> int:
        """Put `prepare` in a table slot and `run` in the next; give the first."""

    def unload(self, slot: int) -> None: ...

    def __hash__(self) -> int: ...

    def drive(self, entries: int, entries_end: int, x: int, y: int, column_bytes: int) -> None: ...


class Compiler:
    def __init__(self) -> None:
        self.host: Host | None = None
        self.why_absent = "kernels need WebAssembly, so they run in the browser only"
        self.compiled = 0

    def bind(self, stage: Stage) -> None:
        """Give the stage a record, or the reason why it must run in numpy."""
        kernel = _kernel(stage.recipe, self.host) if self.host else self.why_absent
        if isinstance(kernel, str):
            stage.why_numpy = kernel
        else:
            stage.record = Record(kernel, stage)


compiler = Compiler()


class Kernel:
    def __init__(self, recipe: Recipe, host: Host) -> None:
        self.layout = emit(recipe)
        self.slot = host.load(self.layout.code)
        weakref.finalize(self, host.unload, self.slot).atexit = False
        compiler.compiled += 1


@lru_cache(maxsize=256)
def _kernel(recipe: Recipe, host: Host) -> Kernel | str:
    try:
        return Kernel(recipe, host)
    # A user's law can fail in any way. If it is wrong and not just untraceable, numpy will say.
    except Exception as error:
        return str(error)


def address_of(array: NDArray[Any]) -> int:
    return int(array.__array_interface__["data"][0])


def _room_in(column: Floats) -> int:
    if column.dtype != np.float32 or column.ndim != 1 or not column.flags.c_contiguous:
        raise TypeError("a column must be a contiguous float32 array")
    return len(column)


class Record:
    """A kernel's arguments. It keeps alive every array whose address it holds."""

    def __init__(self, kernel: Kernel, stage: Stage) -> None:
        layout = kernel.layout
        self._kernel, self._reach = kernel, stage.reach
        self._arrays = [stage.columns(name) for name in layout.columns]
        self.room = min(map(_room_in, self._arrays), default=2**31)
        for name in layout.uniforms:
            block, entry = name.split(".", 1)
            uniforms = stage.uniforms[block]
            self._arrays.append(uniforms.array[uniforms.index[entry] :])

        self._words = np.zeros(layout.record_bytes // 4, np.uint32)
        moves = not layout.writes.isdisjoint(("x", "y"))
        self._words[:4] = kernel.slot, kernel.slot + 1, address_of(stage.reach), moves
        first = (HEADER_BYTES + VECTOR_BYTES * len(layout.sums)) // 4
        self._words[first : first + len(self._arrays)] = [*map(address_of, self._arrays)]
        self._lanes = self._words[HEADER_BYTES // 4 : first].view(np.float32).reshape(-1, 4)
        self.address = address_of(self._words)

    def sums(self) -> dict[str, float]:
        return dict(zip(self._kernel.layout.sums, map(sum, self._lanes.tolist()), strict=True))


class Batch:
    """Consecutive kernels, run by one call."""

    def __init__(self, records: Sequence[Record], x: Floats, y: Floats, host: Host) -> None:
        entries = np.array([record.address for record in records], np.uint32)
        self._kept_alive = (records, entries, x, y)
        self._room = min(_room_in(x), _room_in(y), *(record.room for record in records))
        self._drive = host.drive
        first = address_of(entries)
        self._arguments = (
            first,
            first + ADDRESS_BYTES * len(entries),
            address_of(x),
            address_of(y),
        )

    def run(self, count: int) -> None:
        if padded(count) > self._room:
            raise IndexError(f"{count} particles do not fit columns of {self._room}")
        self._drive(*self._arguments, 4 * count)
