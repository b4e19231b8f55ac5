"""Predators and prey."""

from __future__ import annotations

import math

import numpy as np

from ..engine.grids import Array, Lattice
from ..engine.parts import Site
from ..laws.declarations import force
from ..laws.effect import Effect
from ..laws.views import BodyView, ParticleView
from .sensing import EXACT_UP_TO, Sensor

_CELL_GROWTH = 4


class Quarry(Sensor):
    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self._has_looked = False

    def before_step(self) -> None:
        if not self._has_looked and self.pool.count > 1:
            self._has_looked = True
            species = self.pool["species"]
            if species.min() == species.max():
                species[self.pool.ids[: self.pool.count] % 2 == 1] = 0 if species[0] else 1

    def sense(self) -> None:
        pool, radius = self.pool, self.site.values["range"]
        near, around = self.site.particles_near(), self.site.particles_near(radius)
        x, y, species = pool["x"], pool["y"], pool["species"]
        self.tell(near, x=0, y=0)
        for kind in np.flatnonzero(np.bincount(species[near].clip(0, 255).astype(np.intp))):
            seekers, others = near[species[near] == kind], around[species[around] != kind]
            if len(others):
                find = _nearest if pool.count <= EXACT_UP_TO else _near_enough
                dx, dy = find(x[seekers], y[seekers], x[others], y[others])
                distance = np.sqrt(dx * dx + dy * dy)
                scale = (distance < radius) / np.maximum(distance, 1e-6)
                self.tell(seekers, x=dx * scale, y=dy * scale)


def _nearest(x: Array, y: Array, other_x: Array, other_y: Array) -> tuple[Array, Array]:
    """The offset to the nearest candidate. Candidates are shared, or a row for each seeker."""
    dx, dy = other_x - x[:, None], other_y - y[:, None]
    best = (dx * dx + dy * dy).argmin(axis=1) + dx.shape[1] * np.arange(len(x))
    return dx.ravel()[best], dy.ravel()[best]


def _near_enough(x: Array, y: Array, other_x: Array, other_y: Array) -> tuple[Array, Array]:
    """Keep one candidate per cell and try the nine cells around; widen for those who find none."""
    left, top = min(x.min(), other_x.min()), min(y.min(), other_y.min())
    width, height = max(x.max(), other_x.max()) - left, max(y.max(), other_y.max()) - top
    cell = max(math.sqrt(width * height / len(other_x)), max(width, height) / 300, 1)
    dx, dy = np.zeros_like(x), np.zeros_like(y)
    lost = np.arange(len(x))
    nowhere = np.float32(1e15)
    while len(lost):
        columns = int(width / cell) + 5
        lattice = Lattice(left - cell, top - cell, cell, (int(height / cell) + 5, columns))
        kept_x, kept_y = np.full((2, math.prod(lattice.shape)), nowhere)
        nodes = lattice.nearest(other_x, other_y)
        kept_x[nodes], kept_y[nodes] = other_x, other_y
        nine = np.add.outer((-columns, 0, columns), (-1, 0, 1)).ravel()
        tried = lattice.nearest(x[lost], y[lost])[:, None] + nine
        candidates = kept_x.take(tried, mode="clip"), kept_y.take(tried, mode="clip")
        dx[lost], dy[lost] = _nearest(x[lost], y[lost], *candidates)
        lost = lost[dx[lost] > nowhere / 2]
        cell *= _CELL_GROWTH
    return dx, dy


@force(
    kind="neighbour",
    params={"strength": 0.07},
    formula="v += ±S·n̂ to the nearest of another species: + for species 0, − for the rest",
    use="A chase, for a game or a page about competition.",
    carries=True,
    companion=Quarry,
)
def hunt(p: ParticleView, body: BodyView) -> Effect:
    """One species chases, and the others flee. A field with one species splits in two."""
    gain = np.where(p.species == 0, body.strength, -body.strength)
    return Effect(push=(gain * p.column("hunt_x"), gain * p.column("hunt_y")))
