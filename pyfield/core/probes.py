"""The flow of a field, measured at the nodes of a lattice.

It is the mean of two velocities: the one the laws would give a resting probe, which is known also
where no particle is, and the one the particles have, which covers every kind of force.
"""

from __future__ import annotations

import math
from typing import Any

from .program import Variant, assigned
from .store import ROWS, Block
from .world import World

_SPACING, _MOST_PROBES = 26, 3000
_FLOW = {**ROWS, **dict.fromkeys(("left", "top", "cell", "rows", "columns", "easing"), 0.0)}


class Probes:
    def __init__(self, world: World) -> None:
        self._world = world
        self._flow, self._probes = Block(world.store, "flow", _FLOW), Block(world.store, "", ROWS)
        self._probes.has_particles = True
        self._size, self._measured_at = (0.0, 0.0), -math.inf
        self._runner: Any = None
        self._planner: Any = None

    def measure(self) -> Block:
        world, flow, probes = self._world, self._flow, self._probes
        if self._size != (world.width, world.height):
            self._lay_out()
        # Smoothed over time, so that a random force does not flicker. A still picture is not.
        elapsed, self._measured_at = world.steps - self._measured_at, world.steps
        flow["easing"] = 1 - 0.85**elapsed if elapsed else 1
        if world.planner is not self._planner or self._runner.is_outdated:
            self._bind()
        for name, array in probes.arrays.items():
            array.fill(world.store.declared(name).initial)
        # What the probes add up must spoil no real sums.
        before = [(one.numbers.array, one.numbers.array.copy()) for one in world.planner.applied]
        # The field's own step reports a law that raises.
        self._runner.run(1, lambda _culprit, _reason: None)
        for array, numbers in before:
            array[:] = numbers
        return flow

    def _lay_out(self) -> None:
        width, height = self._size = self._world.width, self._world.height
        cell = max(_SPACING, math.sqrt(width * height / _MOST_PROBES), max(width, height) / 200)
        rows, columns = int(height / cell) + 2, int(width / cell) + 2
        left, top = (width - (columns - 1) * cell) / 2, (height - (rows - 1) * cell) / 2
        self._flow.update(
            {"left": left, "top": top, "cell": cell, "rows": rows, "columns": columns}
        )
        for block in (self._flow, self._probes):
            block.set_capacity(rows * columns)
            block["count"] = rows * columns
        self._measured_at = -math.inf

    def _bind(self) -> None:
        world, blocks = self._world, {"look": self._flow, "probes": self._probes}
        self._planner = world.planner
        others = [one.numbers for one in self._planner.applied if not one.force.is_local]
        probed = [
            one._replace(blocks=(*one.blocks, ("", self._probes)))
            for one in self._planner.plan
            if one.action == "each" and one.phase in ("scratch", "start", "forces")
            if not one.rows and world.store.can_repeat(one)
            if dict(one.blocks).get("force") not in others
        ]
        placing = assigned(world.program.passes("place probes", Variant()), blocks)
        reading = assigned(world.program.passes("read probes", Variant()), blocks)
        self._runner = world.store.bind([*placing, *probed, *reading], world.kernels, self._runner)
