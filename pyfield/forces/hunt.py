"""Predators and prey."""

from __future__ import annotations

import math

import numpy as np

from ..laws import (
    EXACT_UP_TO,
    Array,
    BodyView,
    Effect,
    Lattice,
    ParticleView,
    force,
    particles_near,
)

_CELL_GROWTH = 4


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
        lattice = Lattice(left - cell, top - cell, cell, int(height / cell) + 5, columns)
        kept_x, kept_y = np.full((2, lattice.rows * columns), nowhere)
        nodes = lattice.nearest(other_x, other_y).astype(np.intp)
        kept_x[nodes], kept_y[nodes] = other_x, other_y
        nine = np.add.outer((-columns, 0, columns), (-1, 0, 1)).ravel()
        tried = lattice.nearest(x[lost], y[lost]).astype(np.intp)[:, None] + nine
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
    scratch={"quarry_x": 0, "quarry_y": 0},
)
def hunt(p: ParticleView, body: BodyView) -> Effect:
    """One species chases, and the others flee. A field with one species splits in two."""
    gain = np.where(p.species == 0, body.strength, -body.strength)
    return Effect(push=(gain * p.quarry_x, gain * p.quarry_y))


@hunt.stage("before", "arrays", everywhere=True)
def find_quarry(p: ParticleView, body: BodyView) -> Effect:
    x, y, species, state = p.x, p.y, p.species, {}
    if len(x) > 1 and not body.cache:
        body.cache["has_looked"] = True
        if species.min() == species.max():
            other = 0 if species[0] else 1
            species = state["species"] = np.where(p.column("id") % 2 == 1, other, species)
    near, around = particles_near(p, body), particles_near(p, body, body.range)
    find = _nearest if len(x) <= EXACT_UP_TO else _near_enough
    toward = np.zeros((2, len(x)), np.float32)
    for kind in np.flatnonzero(np.bincount(species[near].clip(0, 255).astype(np.intp))):
        seekers, others = near[species[near] == kind], around[species[around] != kind]
        if len(others):
            dx, dy = find(x[seekers], y[seekers], x[others], y[others])
            distance = np.sqrt(dx * dx + dy * dy)
            scale = (distance < body.range) / np.maximum(distance, 1e-6)
            toward[0, seekers], toward[1, seekers] = dx * scale, dy * scale
    return Effect(state={**state, "quarry_x": toward[0], "quarry_y": toward[1]})
