"""A kernel is a pure function from columns and numbers to new ones.

Given arrays, it runs as numpy. Given symbols, it yields the graph that becomes WebAssembly.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from .graph import Value, refusals

Floats = NDArray[np.float32]

# In a kernel over pairs, this starts the names of the other particle's columns.
OTHER = "q:"
# The column that numbers the rows, from 0.
INDEX = "#"
# A sum whose name starts with this is added to what its number was.
RUNNING = "+"


class Source(Protocol):
    """Where a kernel reads."""

    def column(self, name: str) -> Value:
        """A value for each particle."""

    def number(self, name: str) -> Value:
        """One value for all particles, named "block.entry"."""

    def lookup(self, name: str, index: Value) -> Value:
        """Entries of a whole array, or of a block from the named number on."""


class Results(NamedTuple):
    # New values for columns.
    columns: Mapping[str, Value] = {}
    # New values for numbers, which cannot depend on a column.
    numbers: Mapping[str, Value] = {}
    # Summed over particles into numbers or, in a kernel over pairs, over neighbours into columns.
    sums: Mapping[str, Value] = {}
    # Each is an array, the index of an entry and the amount to add to it.
    deposits: Sequence[tuple[str, Value, Value]] = ()
    # Over pairs: nothing is summed, and all are taken from the neighbour with the least of this.
    least: str = ""


class Kernel(NamedTuple):
    """`function(source, *settings)`. Equal kernels share their compiled code."""

    function: Callable[..., Results]
    settings: tuple[Hashable, ...] = ()

    def __call__(self, source: Source) -> Results:
        return self.function(source, *self.settings)

    def __repr__(self) -> str:
        return f"{self.function.__name__}({', '.join(map(repr, self.settings))})"


def is_tracing() -> bool:
    return refusals.get() is not None


def whole_index(index: Value, length: Value) -> Value:
    """Rounded down and held within an array, also if it is NaN, so that no lookup can stray."""
    return np.floor(np.minimum(np.where(index > 0, index, np.float32(0)), length - 1))
