"""Forces that leave something in a grid, and feel it later."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

import numpy as np

from ..compiler.program import Pass
from ..engine.grids import Grid, Memory, Scent, Wave, sampled
from ..engine.parts import Site
from ..engine.plan import Plan
from ..engine.pool import Indices
from ..laws.declarations import force
from ..laws.effect import Effect
from ..laws.views import BodyView, ParticleView
from .canonical import gathering
from .sensing import Sensor

_PULSE_EVERY = 12


class Marks(Sensor):
    """Reads a grid before the law runs, and adds the law's `deposit` to it afterward."""

    grid: ClassVar[type[Grid]]

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self._near: Indices = np.zeros(0, np.intp)

    def sense(self) -> None:
        self._near = self.site.particles_near()
        self.tell(self._near, deposit=0)
        self.read(self.world.grids.use(self.grid), self._near)

    def read(self, grid: Grid, near: Indices) -> None:
        raise NotImplementedError

    def passes_after(self, plan: Plan) -> Iterable[Pass]:
        return [self._deposit]

    def _deposit(self) -> None:
        grid, pool, near = self.world.grids.use(self.grid), self.pool, self._near
        nodes = grid.lattice.nearest(pool["x"][near], pool["y"][near])
        amounts = pool[f"{self.site.declaration.name}_deposit"][near]
        grid.values += self.world.population.weight * grid.lattice.totals(nodes, amounts)


class Trail(Marks):
    grid = Scent

    def read(self, grid: Grid, near: Indices) -> None:
        corners = grid.lattice.corners(*self.feelers(near, 90))
        x, y = (sampled(slope, corners) for slope in grid.gradient())
        self.tell(near, x=x, y=y)


@force(
    kind="grid",
    params={"strength": 1},
    formula="deposit S; v += S·∇φ; each step φ = (φ + 0.18·∇²φ)·0.99",
    use="Let colonies form by themselves, as ants or slime moulds do.",
    companion=Trail,
)
def diffuse(p: ParticleView, body: BodyView) -> Effect:
    """Particles leave a spreading scent, and follow it."""
    push = body.strength * p.column("diffuse_x"), body.strength * p.column("diffuse_y")
    return Effect(push=push, columns={"diffuse_deposit": body.strength})


class Pulses(Sensor):
    def sense(self) -> None:
        grid, box, near = self.world.grids.use(Wave), self.site.part.box, self.site.particles_near()
        if self.site.part.engaged and self.world.population.now % _PULSE_EVERY == 0:
            grid.values.flat[grid.lattice.nearest(box.x, box.y)] += self.site.strength_at_centre()
        corners = grid.lattice.corners(self.pool["x"][near], self.pool["y"][near])
        x, y = (sampled(slope, corners) for slope in grid.gradient())
        self.tell(near, x=x, y=y)


@force(
    kind="grid",
    params={"strength": 1.2},
    formula="engaged: deposit S every 12 steps; v −= 7·S·|∇φ|·û; φ = (2φ − φprev + 0.25·∇²φ)·0.998",
    use="Ripples from a notification or a live broadcast.",
    carries=True,
    example={"active": ""},
    companion=Pulses,
)
def propagate(p: ParticleView, body: BodyView) -> Effect:
    """Sends out waves while engaged, which shove particles as they pass."""
    slope_x, slope_y = p.column("propagate_x"), p.column("propagate_y")
    shove = -7 * body.strength * np.sqrt(slope_x * slope_x + slope_y * slope_y)
    glow = body.ambience * np.minimum(abs(shove) * 18, 0.9)
    return Effect(push=(shove * p.ux, shove * p.uy), heat=glow)


class Wear(Marks):
    grid = Memory

    def read(self, grid: Grid, near: Indices) -> None:
        corners = grid.lattice.corners(self.pool["x"][near], self.pool["y"][near])
        self.tell(near, worn=sampled(grid.values, corners))


@force(
    kind="grid",
    params={},
    formula="deposit 0.15S; v += û·w²·S/2·(1 + M/2); each step M = (M + 0.03·∇²M)·0.996",
    use="Let a much-visited place glow.",
    companion=Wear,
)
def memory(p: ParticleView, body: BodyView) -> Effect:
    """An attractor that pulls harder where particles have been. Worn places glow."""
    worn = p.column("memory_worn")
    pull = p.w**2 * (body.strength / 2) * (1 + worn / 2)
    return Effect(
        push=gathering(p, pull),
        heat=body.ambience * 0.8 * abs(worn) / (abs(worn) + 8),
        columns={"memory_deposit": 0.15 * body.strength},
    )
