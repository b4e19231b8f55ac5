"""`routines.search` in numpy. With the same cells, both take the same sample of a crowd."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.store import Block
from .routines import MOST_STRIPS

Array = NDArray[Any]

# Few enough to stay in the processor's cache.
_PAIRS_AT_ONCE = 60_000


class _Cells(NamedTuple):
    """Each particle's, among `rows` of `columns`. A neighbour is within `strips` columns."""

    row: Array
    column: Array
    rows: int
    columns: int
    strips: int


def _cells(
    x: Array, y: Array, members: Array, radius: Any, field: Block, capacity: float
) -> _Cells:
    places, sides = [], []
    for along, name in ((x, "width"), (y, "height")):
        whole, own = np.float32(field[name]), along.take(members)
        if field["periodic"]:
            places.append(along - whole * np.floor(along / whole))
            sides.append(whole)
        else:
            start = max(own.min(), -whole)
            places.append(along - start)
            sides.append(max(min(own.max(), 2 * whole) - start, np.float32(0)))
    (width, height), room = sides, np.float32(min(2 * capacity, 8 * len(members) + 8))
    side = max(
        max(radius, np.float32(1e-3)) * 1.001, np.sqrt(width * height / room), max(sides) * 8 / room
    )
    rows = int(height / side) + 1
    strips = min(max(int(room / ((rows + 2) * (width / side + 3))), 1), MOST_STRIPS)
    across, down = strips / side, 1 / side
    columns = int(width * across) + 1
    if field["periodic"]:
        columns, rows = max(columns - 1, strips), max(rows - 1, 1)
        across, down = columns / width, rows / height
    column, row = (
        np.fmin(np.fmax(place * scale, 0), count - 1).astype(np.intp)
        for place, scale, count in zip(places, (across, down), (columns, rows), strict=True)
    )
    return _Cells(row, column, rows, columns, strips)


def _runs(cells: _Cells, seekers: Array, periodic: bool) -> tuple[Array, Array]:
    """For each seeker, the first cell of each of its runs, and the one after its last."""
    _, _, rows, columns, strips = cells
    row, first = cells.row[seekers, None] + [-1, 0, 1], cells.column[seekers, None] - strips
    if not periodic:
        end = np.minimum(first + (2 * strips + 1), columns)
        starts, ends = row * columns + np.maximum(first, 0), row * columns + end
        return starts.clip(0, rows * columns), ends.clip(0, rows * columns)
    row, first = row[:, :rows] % rows * columns, first % columns
    end = first + min(2 * strips + 1, columns)
    ends = row + np.minimum(end, columns), row + np.maximum(end - columns, 0)
    return np.hstack((row + first, row)), np.hstack(ends)


def neighbours_of(
    x: Array, y: Array, near: Array, seekers: Array, field: Block, capacity: float, most: int
) -> Iterator[tuple[Array, Array]]:
    """Batches of pairs `(i, j)` closer than the largest of `near`, with `near[j]` above 0.

    All the pairs of a seeker are in one batch. It looks at no more than `most` in a run.
    """
    others = np.flatnonzero((near > 0) & (abs(x) + abs(y) < np.inf))
    if not (len(seekers) and len(others)):
        return
    radius = near.max()
    cells = _cells(x, y, others, radius, field, capacity)
    theirs, count = (cells.row * cells.columns + cells.column)[others], cells.rows * cells.columns
    # numpy sorts 16 bits in linear time.
    others = others[np.argsort(theirs.astype(np.min_scalar_type(count)), kind="stable")]
    before = np.bincount(theirs + 1, minlength=count + 1).cumsum()
    starts, ends = (before.take(cell) for cell in _runs(cells, seekers, field["periodic"]))
    counts = ends - starts
    if most:
        starts += seekers[:, None] % (np.maximum(counts - most, 0) + 1)
        counts = np.minimum(counts, most)
    totals, other_x, other_y = counts.sum(axis=1), x[others], y[others]
    place = np.full(len(x), -1)
    place[others] = np.arange(len(others))
    cuts = np.flatnonzero(np.diff(totals.cumsum() // _PAIRS_AT_ONCE)) + 1
    for first, end in zip((0, *cuts), (*cuts, len(seekers)), strict=True):
        i, some, each = seekers[first:end], counts[first:end].ravel(), totals[first:end]
        j = (starts[first:end].ravel() - (some.cumsum() - some)).repeat(some)
        j += np.arange(len(j))
        dx, dy = other_x.take(j) - x[i].repeat(each), other_y.take(j) - y[i].repeat(each)
        if field["periodic"]:
            dx -= field["width"] * np.rint(dx / field["width"])
            dy -= field["height"] * np.rint(dy / field["height"])
        meets = (dx * dx + dy * dy < 1.002 * radius * radius) & (j != place[i].repeat(each))
        found = meets.nonzero()[0]
        yield i.repeat(each).take(found), others.take(j.take(found))
