"""Run kernels in CPython, through wasmtime.

Each field has a machine and a memory of its own. So fields step side by side in threads, and all
that one has used goes back to the system with it.
"""

from __future__ import annotations

import ctypes
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import wasmtime
from numpy.typing import NDArray

from ..compiler.table import Table
from .driver import driver_module
from .heap import Heap
from .machine import compiler

# The driver compares addresses as signed numbers.
MOST_BYTES = 2**31
_PAGE, _PAGES_AT_ONCE = 2**16, 16


@cache
def _engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    # numpy's arrays point into the memory.
    config.memory_may_move = False
    # Each of these would start threads, which a forked process waits for in vain.
    config.parallel_compilation = config.macos_use_mach_ports = False
    return wasmtime.Engine(config)


@lru_cache(maxsize=1024)
def _compiled(code: bytes) -> wasmtime.Module:
    compiler.compiled += 1
    return wasmtime.Module(_engine(), code)


@cache
def _driver() -> wasmtime.Module:
    return wasmtime.Module(_engine(), driver_module())


def _extend(store: wasmtime.Store, memory: wasmtime.Memory, size: int) -> None:
    if size > MOST_BYTES:
        raise MemoryError(f"kernels reach {MOST_BYTES / 2**30:g} GB, and this field needs more")
    if (missing := size - memory.data_len(store)) > 0:
        try:
            memory.grow(store, missing // _PAGE + _PAGES_AT_ONCE)
        except wasmtime.WasmtimeError as error:
            raise MemoryError(f"wasmtime has no more memory ({error})") from None


class _Loaded(NamedTuple):
    slot: int


class NativeMachine:
    def __init__(self) -> None:
        """Raises MemoryError if the system will not reserve the addresses."""
        store = self._store = wasmtime.Store(_engine())
        store.set_limits(instances=2**31 - 1)
        any_size = wasmtime.Limits(1, None)
        try:
            memory = wasmtime.Memory(store, wasmtime.MemoryType(any_size))
            driver = _driver()
        except wasmtime.WasmtimeError as error:
            reason = str(error).partition("\n")[0]
            raise MemoryError(f"wasmtime could not start ({reason})") from None
        functions = wasmtime.TableType(wasmtime.ValType.funcref(), any_size)
        self._functions = wasmtime.Table(store, functions, None)
        self._imports = memory, self._functions
        base = ctypes.addressof(memory.data_ptr(store).contents)
        self.heap = Heap(base, partial(_extend, store, memory))
        self._drive = self._exports(driver)["drive"]
        self._loaded: dict[bytes, Any] = {}
        # A table serves any number of fields, so each has a copy, and the revision that it is of.
        self._copies: WeakKeyDictionary[Table, list[Any]] = WeakKeyDictionary()

    def _exports(self, module: wasmtime.Module) -> Any:
        return wasmtime.Instance(self._store, module, self._imports).exports(self._store)

    def load(self, code: bytes) -> Any:
        if code not in self._loaded:
            exports = self._exports(_compiled(code))
            slot = self._functions.grow(self._store, 3, None)
            for offset, name in enumerate(("prepare", "run", "finish")):
                self._functions.set(self._store, slot + offset, exports[name])
            self._loaded[code] = _Loaded(slot)
        return self._loaded[code]

    def entries(self, table: Table) -> NDArray[Any]:
        if table not in self._copies:
            self._copies[table] = [self.heap.zeros(table.entries.size), None]
        copy: NDArray[Any] = self._copies[table][0]
        return copy

    def drive(self, *arguments: int) -> None:
        for table, copy in self._copies.items():
            if table.revision is None or table.revision != copy[1]:
                copy[1], copy[0][:] = table.revision, table.entries
        self._drive(self._store, *arguments)
