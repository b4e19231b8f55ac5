"""A kernel is a pure function from columns and numbers to new ones.

Given arrays, it runs as numpy. Given symbols, it yields the graph that becomes WebAssembly.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from .graph import Value, refusals

Floats = NDArray[np.float32]

# In a kernel over pairs, this starts the names of the other particle's columns.
OTHER = "q:"


class Source(Protocol):
    """Where a kernel reads."""

    def column(self, name: str) -> Value:
        """A value for each particle."""

    def number(self, name: str) -> Value:
        """One value for all particles, named "block.entry"."""

    def lookup(self, name: str, index: Value) -> Value:
        """Entries of a whole column, or of a block from the named number on."""

    def python(self, name: str) -> Any:
        """An object that is kept with a block. Only numpy can use one."""


class Results(NamedTuple):
    # New values for columns.
    columns: Mapping[str, Value] = {}
    # New values for numbers, which cannot depend on a column.
    numbers: Mapping[str, Value] = {}
    # Summed over particles into numbers or, in a kernel over pairs, over neighbours into columns.
    sums: Mapping[str, Value] = {}
    # For each array, the index of an entry and the amount to add to it.
    deposits: Mapping[str, tuple[Value, Value]] = {}


class Kernel(NamedTuple):
    """`function(source, *settings)`. Equal kernels share their compiled code."""

    function: Callable[..., Results]
    settings: tuple[Hashable, ...] = ()

    def __call__(self, source: Source) -> Results:
        return self.function(source, *self.settings)

    def __repr__(self) -> str:
        return f"{self.function.__name__}({', '.join(map(repr, self.settings))})"


def kernel(function: Callable[..., Results], *settings: Hashable) -> Kernel:
    return Kernel(function, settings)


def is_tracing() -> bool:
    return refusals.get() is not None


def whole_index(index: Value, length: Value) -> Value:
    """Rounded down and held within an array, also if it is NaN, so that no lookup can stray."""
    return np.floor(np.minimum(np.where(index > 0, index, np.float32(0)), length - 1))
