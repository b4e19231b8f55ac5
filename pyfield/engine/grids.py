"""Scalar grids that forces write to and read from. One exists only while a body uses it."""

from __future__ import annotations

import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..compiler.graph import Value
from .population import Population

Array = NDArray[Any]

CELL = 32.0
# Nodes beyond each edge of the field, where a wave dies away instead of coming back.
_BORDER = 5
_MOST_NODES = 250_000


class Lattice:
    """Where the nodes of a grid are."""

    def __init__(self, left: float, top: float, cell: float, shape: tuple[int, int]) -> None:
        self.left, self.top, self.cell, self.shape = left, top, cell, shape

    def coordinates(self, x: Value, y: Value) -> tuple[Array, Array]:
        rows, columns = self.shape
        across = np.fmin(np.fmax((x - self.left) * (1 / self.cell), 0), columns - 1.01)
        down = np.fmin(np.fmax((y - self.top) * (1 / self.cell), 0), rows - 1.01)
        return across, down

    def nearest(self, x: Value, y: Value) -> Array:
        across, down = self.coordinates(x, y)
        return np.asarray(np.rint(down) * self.shape[1] + np.rint(across)).astype(np.intp)

    def corners(self, x: Array, y: Array) -> list[tuple[Array, Array]]:
        """The four nodes around each point, as flat indices with their bilinear weights."""
        across, down = self.coordinates(x, y)
        column, row = np.floor(across), np.floor(down)
        right, lower, width = across - column, down - row, self.shape[1]
        left, upper = 1 - right, 1 - lower
        node = (row * width + column).astype(np.intp)
        return [
            (node, left * upper),
            (node + 1, right * upper),
            (node + width, left * lower),
            (node + (width + 1), right * lower),
        ]

    def totals(self, nodes: Array, amounts: Array | None = None) -> Array:
        return np.bincount(nodes, amounts, math.prod(self.shape)).reshape(self.shape)


def sampled(values: Array, corners: list[tuple[Array, Array]]) -> Array:
    flat = values.ravel()
    first, second, third, fourth = (flat.take(node, mode="clip") * share for node, share in corners)
    return np.asarray(first + second + third + fourth)


class Grid:
    def __init__(self, width: float, height: float) -> None:
        cell = max(CELL, math.sqrt(width * height / _MOST_NODES))
        rows, columns = (math.ceil(side / cell) + 1 + 2 * _BORDER for side in (height, width))
        self.lattice = Lattice(-_BORDER * cell, -_BORDER * cell, cell, (rows, columns))
        self.values: Array = np.zeros((rows, columns), np.float32)

    def advance(self) -> None:
        raise NotImplementedError

    def laplacian(self) -> Array:
        v, result = self.values, np.zeros_like(self.values)
        result[1:-1, 1:-1] = (
            v[:-2, 1:-1] + v[2:, 1:-1] + v[1:-1, :-2] + v[1:-1, 2:] - 4 * v[1:-1, 1:-1]
        )
        return result

    def gradient(self) -> tuple[Array, Array]:
        """Per pixel, by central differences."""
        v, across, down = self.values, np.zeros_like(self.values), np.zeros_like(self.values)
        across[:, 1:-1] = (v[:, 2:] - v[:, :-2]) / (2 * self.lattice.cell)
        down[1:-1] = (v[2:] - v[:-2]) / (2 * self.lattice.cell)
        return across, down


class Scent(Grid):
    spread, persistence = 0.18, 0.99

    def advance(self) -> None:
        self.values = _flushed((self.values + self.spread * self.laplacian()) * self.persistence)


class Memory(Scent):
    spread, persistence = 0.03, 0.996


class Wave(Grid):
    def __init__(self, width: float, height: float) -> None:
        super().__init__(width, height)
        self._previous = self.values.copy()
        rows, columns = (np.minimum(np.arange(n), np.arange(n)[::-1]) for n in self.values.shape)
        depth = np.maximum(_BORDER - np.minimum.outer(rows, columns), 0) / _BORDER
        self._inertia = (1 - 0.5 * depth**1.5).astype(np.float32)

    def advance(self) -> None:
        motion = (self.values - self._previous) * self._inertia
        self._previous = self.values
        self.values = _flushed((self.values + motion + 0.25 * self.laplacian()) * 0.998)


def _flushed(values: Array) -> Array:
    """Values that fade for ever would become denormal, and slow."""
    return np.where(abs(values) > 1e-12, values, 0)


G = TypeVar("G", bound=Grid)


class Grids:
    def __init__(self, population: Population) -> None:
        self._population = population
        self._size = (0.0, 0.0)
        self.live: dict[type[Grid], Any] = {}
        self._used: set[type[Grid]] = set()

    def use(self, kind: type[G]) -> G:
        size = (self._population.width, self._population.height)
        if size != self._size:
            self._size, self.live = size, {}
        if kind not in self.live:
            self.live[kind] = kind(*size)
        self._used.add(kind)
        grid: G = self.live[kind]
        return grid

    def advance(self) -> None:
        if self.live:
            self.live = {kind: grid for kind, grid in self.live.items() if kind in self._used}
            self._used.clear()
            for grid in self.live.values():
                grid.advance()
