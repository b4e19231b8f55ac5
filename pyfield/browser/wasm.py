"""Load kernels into the browser's WebAssembly engine, on Pyodide's own memory."""

from __future__ import annotations

import weakref
from functools import lru_cache
from typing import Any

import js
import pyodide_js
from pyodide.ffi import JsException, to_js

from ..compiler.table import Table
from ..engine.driver import driver_module
from ..engine.machine import compiler


def memory() -> Any:
    """The WebAssembly.Memory that holds numpy's arrays."""
    return pyodide_js._module.memory


def _object(**entries: object) -> Any:
    return to_js(entries, dict_converter=js.Object.fromEntries)


class _Loaded:
    def __init__(self, machine: BrowserMachine, code: bytes) -> None:
        self.slot = machine.fill_slots(code)
        weakref.finalize(self, machine.free_slots.append, self.slot).atexit = False
        compiler.compiled += 1


_load = lru_cache(maxsize=256)(_Loaded)


class BrowserMachine:
    def __init__(self) -> None:
        self._table = js.WebAssembly.Table.new(_object(element="anyfunc", initial=0))
        self._imports = _object(env=_object(memory=memory(), table=self._table))
        self.free_slots: list[int] = []
        self.drive = self._instantiate(driver_module()).drive

    def _instantiate(self, code: bytes) -> Any:
        module = js.WebAssembly.Module.new(to_js(code))
        return js.WebAssembly.Instance.new(module, self._imports).exports

    def load(self, code: bytes) -> _Loaded:
        return _load(self, code)

    def entries(self, table: Table) -> Any:
        return table.entries

    def fill_slots(self, code: bytes) -> int:
        exports = self._instantiate(code)
        slot: int = self.free_slots.pop() if self.free_slots else self._table.grow(3)
        for offset, function in enumerate((exports.prepare, exports.run, exports.finish)):
            self._table.set(slot + offset, function)
        return slot


def enable() -> None:
    """Turn kernels on, or record why this browser runs every force in numpy."""
    if compiler.machine is None:
        try:
            compiler.machine = BrowserMachine()
        except (JsException, AttributeError) as error:
            compiler.why_absent = f"this runtime cannot run WebAssembly SIMD kernels ({error})"
