"""A field's grids from outside a law: their values, samples of them, and their picture."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..compiler.kernel import Floats
from ..core.world import GRID_BORDER, World
from ..engine.plan import each
from ..engine.rows import Names, Rows
from ..errors import PyfieldError
from ..laws.grids import Grid, sampled, wrap_border


def values_of(world: World, grid: Grid) -> Floats:
    """The nodes within the field. In a periodic one, those on the far edges are the first again."""
    if not isinstance(grid, Grid):
        raise PyfieldError("give the Grid itself, as in field.grid(scent)")
    if grid.name not in world.planner.grids:
        raise PyfieldError("no body in this field uses that grid; add one whose force names it")
    block, end = world.grids[grid.name], -GRID_BORDER - (world.edges == "periodic")
    nodes: Floats = block.column("values")[: int(block["count"])].reshape(int(block["rows"]), -1)
    return nodes[GRID_BORDER:end, GRID_BORDER:end]


def sample(world: World, grid: Grid, x: ArrayLike, y: ArrayLike) -> Any:
    values_of(world, grid)
    store: Any = world.store
    store.bind([each(wrap_border, grid.name, rows=grid.name, when="field.periodic")], False).run(
        1, world.disable
    )
    return sampled(Rows(Names(store), slice(0)), grid.name, np.asarray(x), np.asarray(y))


def picture_of(world: World) -> NDArray[np.uint8] | None:
    """Rows of RGBA over the field, for the first grid in use that has a colormap."""
    forces: list[Any] = world.planner.forces
    grid = next((grid for force in forces for grid in force.grids if grid.colormap), None)
    if grid is None:
        return None
    values, cell = values_of(world, grid), world.grids[grid.name]["cell"]
    # A pixel shows the value at its middle.
    x, y = (
        ((np.arange(count) + 0.5) * (side / count)).astype(np.float32)
        for side in (world.width, world.height)
        for count in [int(np.ceil(side / cell))]
    )
    low, high = grid.color_range or (float(values.min()), float(values.max()))
    level = np.nan_to_num((sample(world, grid, x, y[:, None]) - low) * (255 / ((high - low) or 1)))
    stops = np.linspace(0, 255, len(grid.colormap))
    colors = np.full((256, 4), 255, np.uint8)
    for channel, amounts in enumerate(zip(*grid.colormap, strict=True)):
        colors[:, channel] = np.rint(np.interp(np.arange(256), stops, amounts))
    return np.asarray(colors.take(np.rint(level.clip(0, 255)).astype(np.intp), axis=0))
