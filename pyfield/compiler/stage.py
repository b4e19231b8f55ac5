"""A stage is one elementwise pass over the particles: a recipe, and the data it is bound to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from .graph import Value

if TYPE_CHECKING:
    from .compiled import Record

Floats = NDArray[np.float32]

# Particles are tested against a stage's reach this many at a time. Columns are padded to it.
BLOCK = 64
EVERYWHERE = np.array([-np.inf, -np.inf, np.inf, np.inf], np.float32)


def padded(count: int) -> int:
    return -(-count // BLOCK) * BLOCK


class Source(Protocol):
    """Where a recipe reads: real arrays when it runs in numpy, symbols when it is traced."""

    def column(self, name: str) -> Value:
        """A value per particle."""

    def uniform(self, name: str) -> Value:
        """One value for all particles, named "block.entry"."""


class Results(NamedTuple):
    """New values for columns, and per-particle values to be summed."""

    writes: Mapping[str, Value]
    sums: Mapping[str, Value] = {}


class Recipe(Protocol):
    """A pure function of its source. Recipes that are equal share one kernel."""

    def __call__(self, source: Source) -> Results: ...

    def __hash__(self) -> int: ...


def recipe(function: Callable[..., Results]) -> Callable[..., Recipe]:
    """Takes a function's settings, and leaves its source open. Equal settings give one recipe."""
    return cache(lambda *settings: partial(function, *settings))


class Uniforms:
    """Named float32 numbers at a fixed address. Changing one compiles nothing."""

    def __init__(self, names: Iterable[str]) -> None:
        self.index = {name: position for position, name in enumerate(dict.fromkeys(names))}
        self.array: Floats = np.zeros(len(self.index), np.float32)

    def __getitem__(self, name: str) -> Value:
        return self.array[self.index[name]]

    def __setitem__(self, name: str, value: float) -> None:
        self.array[self.index[name]] = value

    def update(self, **values: float) -> None:
        for name, value in values.items():
            self[name] = value


class Stage:
    def __init__(
        self,
        recipe: Recipe,
        columns: Callable[[str], Floats],
        uniforms: Mapping[str, Uniforms],
        reach: Floats = EVERYWHERE,
        *,
        elementwise: bool = True,
    ) -> None:
        """`reach` is the box (left, top, right, bottom) outside which the recipe changes nothing.

        A recipe not known to be `elementwise` sees every particle whenever it runs in numpy.
        """
        self.recipe = recipe
        self.columns = columns
        self.uniforms = uniforms
        self.reach = reach
        self.elementwise = elementwise
        self.record: Record | None = None
        self.why_numpy = ""
        self.numpy_sums: dict[str, float] = {}

    def sums(self) -> dict[str, float]:
        """The totals of the latest run. One that no particle reached may be absent."""
        return self.record.sums() if self.record else self.numpy_sums
