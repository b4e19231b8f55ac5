"""Find nearby points in linear time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

# Few enough cells that their numbers fit 16 bits, which numpy sorts in linear time.
_MOST_CELLS_ACROSS = 250


def near_pairs(x: Array, y: Array, radius: float, limit: int | None = None) -> tuple[Array, Array]:
    """Indices `(i, j)` of the pairs closer than `radius`, each pair once.

    With `limit`, a point looks at no more than that many others beside it and as many below it,
    so that a clump cannot make the cost quadratic.
    """
    count = len(x)
    if count < 2:
        return np.zeros(0, np.intp), np.zeros(0, np.intp)
    column, row = _cells(x, radius), _cells(y, radius)
    width = int(column.max()) + 3
    cell = row * width + column + 1
    order = np.argsort(cell.astype(np.uint16), kind="stable")
    cell = cell[order]
    cell_end = np.bincount(cell, minlength=int(cell[-1]) + width + 2).cumsum()

    # In cell order, the rest of a point's cell and the next cell are one run, and the three
    # cells below it are another.
    rank = np.arange(count)
    beside, below = rank + 1, cell_end[cell + (width - 2)]
    beside_count, below_count = cell_end[cell + 1] - beside, cell_end[cell + (width + 1)] - below
    if limit is not None:
        below += rank % (np.maximum(below_count - limit, 0) + 1)
        beside_count, below_count = np.minimum(beside_count, limit), np.minimum(below_count, limit)
    counts = np.concatenate((beside_count, below_count))
    starts = np.concatenate((beside, below)) - (counts.cumsum() - counts)
    points = as_complex(x, y)[order]
    i = np.concatenate((rank, rank)).repeat(counts)
    j = starts.repeat(counts) + np.arange(len(i))
    offsets = points[j] - points[i]
    near = (offsets.real**2 + offsets.imag**2 < radius * radius).nonzero()[0]
    return order[i[near]], order[j[near]]


def as_complex(x: Array, y: Array) -> Array:
    """Picking from one array costs half as much as picking from two."""
    points = np.empty(len(x), np.result_type(x, np.complex64))
    points.real, points.imag = x, y
    return points


def near_pairs_between(
    points: Array, others: Array, radius: float, limit: int
) -> tuple[Array, Array]:
    """Indices into `points` and `others`, each (axis, point), of the pairs closer than `radius`.

    A point looks at no more than `limit` others in each of three rows of cells.
    """
    count = points.shape[1]
    column, row = (_cells(axis, radius) for axis in np.concatenate((points, others), axis=1))
    width = int(column.max()) + 3
    cell = (row + 1) * width + column + 1
    order = np.argsort(cell[count:].astype(np.uint16), kind="stable")
    cell_end = np.bincount(cell[count:] + 1, minlength=int(cell.max()) + width + 3).cumsum()
    middles = (cell[:count, None] + [-width, 0, width]).ravel()
    starts = cell_end[middles - 1]
    counts = np.minimum(cell_end[middles + 2] - starts, limit)
    i = (np.arange(len(middles)) // 3).repeat(counts)
    j = order[(starts - (counts.cumsum() - counts)).repeat(counts) + np.arange(len(i))]
    near = ((points[:, i] - others[:, j]) ** 2).sum(axis=0) < radius * radius
    return i[near], j[near]


def _cells(coordinates: Array, radius: float) -> Array:
    cells = (coordinates - coordinates.min()) * (1 / max(radius, 1e-6))
    if cells.max() > _MOST_CELLS_ACROSS:
        # Close up the empty stretches first, or one stray point would make every cell huge.
        order = cells.argsort()
        ranked = np.floor(cells[order])
        cells[order[1:]] = np.minimum(ranked[1:] - ranked[:-1], 2).cumsum()
        cells //= cells.max() // _MOST_CELLS_ACROSS + 1
    return np.asarray(cells).astype(np.intp)


def disjoint_rounds(i: Array, j: Array, count: int) -> Iterator[tuple[Array, Array]]:
    """Deal pairs into rounds in which no point occurs twice, so each is a two-body problem."""
    claim = np.empty(count, np.intp)
    while len(i):
        pair = np.arange(len(i))
        # The last write wins. Writing both ends together lets at least the last pair through.
        claim[np.stack((i, j), axis=1).ravel()] = pair.repeat(2)
        won = (claim[i] == pair) & (claim[j] == pair)
        yield i[won], j[won]
        i, j = i[~won], j[~won]
