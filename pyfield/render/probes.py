"""The flow of a field, measured at the nodes of a lattice."""

from __future__ import annotations

import math

import numpy as np

from ..engine.linker import layout_of
from ..engine.plan import Pass
from ..engine.runner import Runner
from ..engine.store import Numbers, Store
from ..engine.world import FIELD_NUMBERS, World
from ..laws.declarations import Stage
from ..laws.grids import Array, Lattice

_SPACING, _MOST_PROBES, _MOST_COUNTED = 26, 3000, 6000
_SHARED = [name for name in FIELD_NUMBERS if name not in ("count", "capacity", "sorted")]


def blurred(values: Array, passes: int) -> Array:
    """Each pass is a 1-2-1 blur along both axes, which is two sums of neighbours along each."""
    values = np.pad(values, passes, "symmetric")
    for _ in range(2 * passes):
        values = values[1:] + values[:-1]
        values = values[:, 1:] + values[:, :-1]
    return values * 16.0**-passes


class Flow:
    """The mean of two velocities: the one the laws would give a resting probe, which is known
    also where no particle is, and the one the particles have, which covers every kind of force."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._size, self._measured_at = (0.0, 0.0), -math.inf

    def measure(self) -> tuple[Lattice, Array]:
        world, store = self._world, self._world.store
        if self._size != (world.width, world.height):
            self._lay_out()
        lattice = self._lattice
        some = np.flatnonzero(store["seed"] * store.count < _MOST_COUNTED)
        nodes = lattice.nearest(store["x"][some], store["y"][some])
        crowd = blurred(lattice.totals(nodes).astype(float), 2) + 0.05
        moving = [blurred(lattice.totals(nodes, store[v][some]), 2) / crowd for v in ("vx", "vy")]
        latest = (np.nan_to_num(self._probed()) + np.nan_to_num(moving)) / 2
        # Smoothed over time, so that a random force does not flicker. A still picture is not.
        elapsed, self._measured_at = world.steps - self._measured_at, world.steps
        self._velocity += (1 - 0.85**elapsed if elapsed else 1) * (latest - self._velocity)
        return lattice, self._velocity

    def _lay_out(self) -> None:
        width, height = self._size = self._world.width, self._world.height
        cell = max(_SPACING, math.sqrt(width * height / _MOST_PROBES), max(width, height) / 200)
        rows, columns = int(height / cell) + 2, int(width / cell) + 2
        left, top = (width - (columns - 1) * cell) / 2, (height - (rows - 1) * cell) / 2
        self._lattice = Lattice(left, top, cell, rows, columns)
        self._probes = Store(FIELD_NUMBERS)
        self._probes.reserve(rows * columns)
        self._probes.field["count"] = rows * columns
        self._velocity: Array = np.zeros((2, rows, columns))
        self._made_for: object = None
        self._measured_at = -math.inf

    def _probed(self) -> Array:
        world, probes = self._world, self._probes
        passes = list(filter(_can_probe, world.planner.plan))
        if (passes, world.kernels) != self._made_for or self._runner.is_outdated:
            self._made_for = passes, world.kernels
            # The probes have copies of the numbers, so that their sums spoil no real ones.
            originals = (
                world.store.block(name) for name in {b for p in passes for _, b in p.blocks}
            )
            self._blocks: list[tuple[Numbers, Numbers]] = [
                (block, probes.add_block(block.name, dict.fromkeys(block.index, 0)))
                for block in originals
            ]
            self._runner: Runner = Runner(probes, passes, kernels=world.kernels)
        for original, copy in self._blocks:
            copy.array[:], copy.objects = original.array, original.objects
        probes.field.update({name: world.numbers[name] for name in _SHARED})
        probes.blank()
        probes["x"][:], probes["y"][:] = (axis.ravel() for axis in node_places(self._lattice))
        probes["last_x"][:], probes["last_y"][:], probes["charge"][:] = probes["x"], probes["y"], 1
        # The field's own step reports a law that raises.
        self._runner.run(1, lambda _: None)
        push = np.array((probes["vx"], probes["vy"])).reshape(self._velocity.shape)
        damping = min(world.numbers["damping"], 0.95)
        return np.asarray(np.clip(push * (damping / (1 - damping)), -12, 12))


def node_places(lattice: Lattice) -> list[Array]:
    across, down = (lattice.cell * np.arange(n) for n in (lattice.columns, lattice.rows))
    return list(np.meshgrid(lattice.left + across, lattice.top + down))


def _can_probe(one: Pass) -> bool:
    """Only a law of one particle and nothing else: one of yours might count its calls."""
    if one.action != "each" or one.phase not in ("scratch", "start", "forces") or not one.kernel:
        return False
    stage = next((part for part in one.kernel.settings if isinstance(part, Stage)), None)
    if stage is None:
        return True
    declaration = stage.declaration
    alone = declaration.kind in ("local", "modifier") and not declaration.grids
    if not alone or any(s.kind not in ("each", "once", "modifier") for s in declaration.stages):
        return False
    return stage.built_in or not isinstance(layout_of(one), str) or stage.leaves_no_trace()
