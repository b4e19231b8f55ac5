"""`Grid`: a number at each node of a lattice over the field, which particles write and read."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiler.graph import Value
from ..errors import PyfieldError
from ..markup.values import read_length

Array = NDArray[Any]
Corners = list[tuple[Value, Value]]

# Nodes beyond each edge of the field, where a wave can die away instead of coming back.
_BORDER = 5
_MOST_NODES = 250_000
_serials = count(1)


class Lattice(NamedTuple):
    """Where the nodes are. Indices count along the rows, and are floats as in a kernel."""

    left: Value
    top: Value
    cell: Value
    rows: Value
    columns: Value

    def coordinates(self, x: Value, y: Value, inset: int = 0) -> tuple[Value, Value]:
        def along(offset: Value, nodes: Value) -> Value:
            place = offset * (1 / self.cell)
            return np.minimum(np.fmax(place, inset), nodes - (1.01 + inset))

        return along(x - self.left, self.columns), along(y - self.top, self.rows)

    def nearest(self, x: Value, y: Value) -> Value:
        across, down = self.coordinates(x, y)
        return np.rint(down) * self.columns + np.rint(across)

    def corners(self, x: Value, y: Value, inset: int = 0) -> Corners:
        """The four nodes around each point, with their bilinear weights."""
        across, down = self.coordinates(x, y, inset)
        column, row = np.floor(across), np.floor(down)
        right, lower = across - column, down - row
        left, upper = 1 - right, 1 - lower
        node = row * self.columns + column
        return [
            (node, left * upper),
            (node + 1, right * upper),
            (node + self.columns, left * lower),
            (node + (self.columns + 1), right * lower),
        ]

    def totals(self, nodes: Array, amounts: Array | None = None) -> Array:
        totals = np.bincount(nodes.astype(np.intp), amounts, self.rows * self.columns)
        return totals.reshape(self.rows, self.columns)


def blended(lookup: Callable[[Value], Value], corners: Corners) -> Value:
    first, second, third, fourth = (lookup(node) * share for node, share in corners)
    return first + second + third + fourth


class Bilinear:
    """Places on a lattice, for whole arrays: each shares in the four nodes around it."""

    def __init__(self, lattice: Lattice, x: Array, y: Array) -> None:
        self._shape = lattice.rows, lattice.columns
        nodes, shares = zip(*lattice.corners(x, y), strict=True)
        self._nodes, self._shares = np.array(nodes, np.intp), np.array(shares)

    def spread(self, amounts: Array | None = None) -> Array:
        """The total at each node. Without amounts, each place counts for 1."""
        shares = self._shares if amounts is None else self._shares * amounts
        totals = np.bincount(self._nodes.ravel(), shares.ravel(), math.prod(self._shape))
        return totals.astype(np.float32).reshape(self._shape)

    def sample(self, values: Array) -> Array:
        return np.asarray(np.einsum("cp,cp->p", values.ravel()[self._nodes], self._shares))


class Grid:
    """Name it in `@force(grids=)`. Each field has its own values, while a body there uses it.

    `advance(nodes)` gives the values for the next step. Without it they stay as they are.
    """

    is_constant_input = True

    def __init__(self, advance: Callable[[Nodes], Array] | None = None, cell: float = 32) -> None:
        self.advance, self.cell = advance, read_length(cell)
        if self.cell < 1:
            raise PyfieldError("a grid's cell is at least 1 px")
        self.name = f"grid{next(_serials)}"

    def __repr__(self) -> str:
        return self.name


class Nodes:
    """One field's values of a grid, in rows from the top."""

    def __init__(self, grid: Grid, width: float, height: float) -> None:
        cell = max(grid.cell, math.sqrt(width * height / _MOST_NODES), max(width, height) / 10_000)
        rows, columns = (math.ceil(side / cell) + 1 + 2 * _BORDER for side in (height, width))
        self.lattice = Lattice(-_BORDER * cell, -_BORDER * cell, cell, rows, columns)
        # `previous` is `values` a step ago. `added` is what particles have deposited in this step.
        self.values, self.previous, self.added = np.zeros((3, rows, columns), np.float32)
        inward = (np.minimum(np.arange(n), np.arange(n)[::-1]) for n in (rows, columns))
        # 0 within the field, rising to 1 at the outermost nodes.
        self.outside = np.maximum(1 - np.minimum.outer(*inward) / _BORDER, 0).astype(np.float32)
        self._advance = grid.advance

    @property
    def laplacian(self) -> Array:
        v, result = self.values, np.zeros_like(self.values)
        around = v[:-2, 1:-1] + v[2:, 1:-1] + v[1:-1, :-2] + v[1:-1, 2:]
        result[1:-1, 1:-1] = around - 4 * v[1:-1, 1:-1]
        return result

    def advance(self) -> None:
        self.values += self.added
        self.added.fill(0)
        following = self._advance(self) if self._advance else self.values
        # Values that fade for ever would become denormal, and slow.
        following = np.where((abs(following) > 1e-12) & (abs(following) < 1e30), following, 0)
        self.previous[:], self.values[:] = self.values, following
