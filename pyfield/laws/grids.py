"""`Grid`: a number at each node of a lattice over the field, which particles write and read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiler.graph import Value
from ..compiler.kernel import INDEX, Results, Source, is_tracing
from ..core.world import GRID_BORDER
from ..errors import PyfieldError
from ..markup.colormaps import read_colormap
from ..markup.values import read_length, read_number

Array = NDArray[Any]
Corners = list[tuple[Value, Value]]

_serials: Counter[str] = Counter()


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

    def place(self, node: Value) -> tuple[Value, Value]:
        """Where that node is."""
        column, row = self.column_and_row(node)
        return self.left + self.cell * column, self.top + self.cell * row

    def column_and_row(self, node: Value) -> tuple[Value, Value]:
        row = np.floor((node + 0.5) / self.columns)
        return node - row * self.columns, row


def lattice_of(source: Source, block: str) -> Lattice:
    return Lattice(*(source.number(f"{block}.{name}") for name in Lattice._fields))


def blended(lookup: Callable[[Value], Value], corners: Corners) -> Value:
    first, second, third, fourth = (lookup(node) * share for node, share in corners)
    return first + second + third + fourth


def _cells_round(lattice: Lattice) -> tuple[Value, Value]:
    return lattice.columns - (1 + 2 * GRID_BORDER), lattice.rows - (1 + 2 * GRID_BORDER)


def spacing(source: Source, lattice: Lattice) -> tuple[Value, Value]:
    """Of a grid's nodes. In a periodic field, a whole number of cells goes round."""
    wraps = source.number("field.periodic") > 0
    wide, tall = (
        np.where(wraps, source.number(f"field.{side}") / cells, lattice.cell)
        for side, cells in zip(("width", "height"), _cells_round(lattice), strict=True)
    )
    return wide, tall


def on_grid(
    source: Source, lattice: Lattice, x: Value, y: Value, whole: bool = False
) -> tuple[Value, Value]:
    """Where a place in the field is on a grid's lattice, or where its nearest node is."""
    wraps, found = source.number("field.periodic") > 0, []
    if not (is_tracing() or wraps):
        return x, y
    sides = zip((x, y), spacing(source, lattice), _cells_round(lattice), strict=True)
    for place, apart, cells in sides:
        along = np.rint(place * (1 / apart)) if whole else place * (1 / apart)
        along = along - cells * np.floor((along + 0.5) * (1 / cells))
        found.append(np.where(wraps, along * lattice.cell, place))
    return found[0], found[1]


def nearest_node(source: Source, grid: str, x: Value, y: Value) -> Value:
    lattice = lattice_of(source, grid)
    return lattice.nearest(*on_grid(source, lattice, x, y, whole=True))


def sampled(source: Source, grid: str, x: Value, y: Value) -> Value:
    lattice = lattice_of(source, grid)
    corners = lattice.corners(*on_grid(source, lattice, x, y))
    return blended(lambda node: source.lookup(f"{grid}/values", node), corners)


def wrap_border(source: Source, grid: str) -> Results:
    """In a periodic field, the nodes beyond an edge are copies of those inside the other."""
    lattice = lattice_of(source, grid)
    places = zip(lattice.column_and_row(source.column(INDEX)), _cells_round(lattice), strict=True)
    column, row = (
        at - cells * np.floor((at + (0.5 - GRID_BORDER)) / cells) for at, cells in places
    )
    values = f"{grid}/values"
    return Results({values: source.lookup(values, row * lattice.columns + column)})


class Grid:
    """Name it in `@force(grids=)`. Each field has its own values, while a body there uses it.

    `advance(nodes)` gives the values for the next step. Without it they stay as they are.
    With a `colormap` it is drawn under the particles. `color_range` is the values at that map's
    ends, which are otherwise the least and the greatest.
    """

    is_constant_input = True

    def __init__(
        self,
        advance: Callable[[Nodes], Array] | None = None,
        cell: float = 32,
        colormap: object = None,
        color_range: Sequence[float] | None = None,
    ) -> None:
        self.colormap = () if colormap is None else read_colormap(colormap)
        if color_range is not None and np.shape(color_range) != (2,):
            raise PyfieldError("a grid's color_range is two numbers, such as (0, 1)")
        self.color_range = None if color_range is None else tuple(map(read_number, color_range))
        self.advance, self.cell = advance, read_length(cell)
        if self.cell < 1:
            raise PyfieldError("a grid's cell is at least 1 px")
        self.name = ""

    def __repr__(self) -> str:
        return self.name or "a grid"

    def named(self, force: str) -> str:
        """After the first force that uses it, so that the worker and Python mean the same one."""
        if not self.name:
            _serials[force] += 1
            self.name = f"{force}_grid{_serials[force]}"
        return self.name

    @property
    def block(self) -> str:
        if not self.name:
            raise LookupError("it uses a Grid that is not named in @force(grids=)")
        return self.name


class Nodes:
    """One field's values of a grid. In numpy, each is an array in rows from the top."""

    def __init__(self, source: Source, name: str) -> None:
        self._source, self._name = source, name
        self.lattice = lattice_of(source, name)

    def _rows(self, values: Value) -> Value:
        return values if is_tracing() else values.reshape(int(self.lattice.rows), -1).copy()

    @property
    def values(self) -> Value:
        """With what the particles have deposited in this step."""
        return self._rows(self._source.column(f"{self._name}/values"))

    @property
    def previous(self) -> Value:
        """`values` a step ago."""
        return self._rows(self._source.column(f"{self._name}/previous"))

    @property
    def outside(self) -> Value:
        """0 within the field, rising to 1 at the outermost nodes."""
        has_edges = 1 - self._source.number("field.periodic")
        return self._rows(np.maximum(1 - self._depth() / GRID_BORDER, 0) * has_edges)

    @property
    def laplacian(self) -> Value:
        if not is_tracing():
            v, result = self.values, np.zeros_like(self.values)
            around = v[1:-1, :-2] + v[1:-1, 2:] + v[:-2, 1:-1] + v[2:, 1:-1]
            result[1:-1, 1:-1] = around - 4 * v[1:-1, 1:-1]
            return result
        columns, is_inner = self.lattice.columns, self._depth() > 0
        node: Value = np.where(is_inner, self._source.column(INDEX), columns)
        left, right, above, below = (
            self._source.lookup(f"{self._name}/values", node + step)
            for step in (-1, 1, -columns, columns)
        )
        return np.where(is_inner, left + right + above + below - 4 * self.values, 0)

    def _depth(self) -> Value:
        column, row = self.lattice.column_and_row(self._source.column(INDEX))
        across = np.minimum(column, self.lattice.columns - 1 - column)
        return np.minimum(across, np.minimum(row, self.lattice.rows - 1 - row))
