"""Kernels that measure the flow. `core.probes` runs the laws on the probes between the two jobs."""

from __future__ import annotations

import numpy as np

from ..compiler.kernel import INDEX, Results, Source, whole_index
from ..engine.plan import each
from ..laws.grids import lattice_of

_MOST_COUNTED = 6000
_TOTALS = ("crowd", "total_x", "total_y")
_BLUR = (1 / 16, 4 / 16, 6 / 16, 4 / 16, 1 / 16)


def _place(source: Source) -> Results:
    x, y = lattice_of(source, "look").place(source.column(INDEX))
    probes = {"x": x, "y": y, "last_x": x, "last_y": y, "charge": 1}
    columns = {f"probes/{name}": value for name, value in probes.items()}
    return Results(columns | {f"look/{name}": 0 for name in _TOTALS})


def _count(source: Source) -> Results:
    node = lattice_of(source, "look").nearest(source.column("x"), source.column("y"))
    counts = source.column("seed") * source.number("field.count") < _MOST_COUNTED
    amounts = zip(_TOTALS, (1, source.column("vx"), source.column("vy")), strict=True)
    return Results(deposits=[(f"look/{n}", node, np.where(counts, v, 0)) for n, v in amounts])


def _blur(source: Source, is_down: bool) -> Results:
    """Across into scratch space, and then down, back again."""
    lattice = lattice_of(source, "look")
    (column, row), (read, written) = lattice.column_and_row(source.column(INDEX)), ("", "_")
    if is_down:
        read, written = written, read
    nodes = [
        whole_index(row + step * is_down, lattice.rows) * lattice.columns
        + whole_index(column + step * (not is_down), lattice.columns)
        for step in range(-2, 3)
    ]
    taps = list(zip(_BLUR, nodes, strict=True))
    return Results(
        {
            f"look/{written}{name}": sum(
                w * source.lookup(f"look/{read}{name}", n) for w, n in taps
            )
            for name in _TOTALS
        }
    )


def _mix(source: Source) -> Results:
    damping, columns = np.minimum(source.number("field.damping"), 0.95), {}
    for axis in "xy":
        probed = np.clip(source.column(f"probes/v{axis}") * (damping / (1 - damping)), -12, 12)
        moving = source.column(f"look/total_{axis}") / (source.column("look/crowd") + 0.05)
        latest, before = (np.nan_to_num(probed) + np.nan_to_num(moving)) / 2, f"look/v{axis}"
        gap = latest - source.column(before)
        columns[before] = source.column(before) + source.number("look.easing") * gap
    return Results(columns)


PLACE = (each(_place, rows="look"),)
READ = (
    each(_count),
    *(each(_blur, is_down, rows="look") for is_down in (False, True)),
    each(_mix, rows="look"),
)
