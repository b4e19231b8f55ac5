"""What runs kernels: a browser's WebAssembly engine, wasmtime, or nothing."""

from __future__ import annotations

import sys
from typing import Any, Protocol

from numpy.typing import NDArray

from ..compiler.table import Table


class Loaded(Protocol):
    """A module whose `prepare`, `run` and `finish` are in three table slots while it is held."""

    slot: int


class Machine(Protocol):
    """Runs WebAssembly in the memory that a store's arrays live in."""

    def load(self, code: bytes) -> Loaded: ...

    def entries(self, table: Table) -> NDArray[Any]:
        """The array in which kernels find the table's values."""

    def drive(self, *arguments: int) -> None:
        """`routines.drive`"""


class Compiler:
    def __init__(self) -> None:
        # In a page, all fields share this one.
        self.machine: Machine | None = None
        self.why_absent = "kernels are not turned on in this runtime"
        # Elsewhere, each field has a machine of its own.
        self.uses_wasmtime = sys.platform != "emscripten"
        self.compiled = 0


compiler = Compiler()
