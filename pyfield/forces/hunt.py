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
_PACKS_PER_SPECIES = 3
# Packs turn slowly, so their course is worked out only this often.
_STEERING_STEPS = 4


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
    gathers=True,
    scratch={"quarry_x": 0, "quarry_y": 0},
    state={"pack_x": 0, "pack_y": 0},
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


@hunt.stage("before", "arrays", everywhere=True)
def steer_packs(p: ParticleView, body: BodyView) -> Effect:
    """Alone, each has a quarry on every side and gets nowhere. In a formation they run in packs."""
    is_due = body.ambience and body.field.step % _STEERING_STEPS == 0
    if not (is_due and len(near := np.flatnonzero(p.d < body.reach))):
        return Effect()
    places, seed = (p.x[near] + 1j * p.y[near]), p.seed[near]
    names = p.species[near] * _PACKS_PER_SPECIES + np.floor(seed * 977 % 1 * _PACKS_PER_SPECIES)
    names, pack, sizes = np.unique(names, return_inverse=True, return_counts=True)
    centres = (np.bincount(pack, places.real) + 1j * np.bincount(pack, places.imag)) / sizes
    field = body.field
    arena = min(body.reach, field.width / 2, field.height / 2)
    headings = _headings((centres - complex(body.x, body.y)) / arena, names // _PACKS_PER_SPECIES)
    # Each keeps a place of its own in the pack, or the pack would shrink to a dot.
    own = 0.17 * arena * np.sqrt(seed) * np.exp(1j * (seed * 4001 + 0.01 * field.step))
    gap = (centres[pack] + own - places) / (0.2 * arena)
    steering, pull = np.zeros(len(p.x), np.complex64), gap / np.maximum(abs(gap) / 2.5, 1)
    steering[near] = 1.5 * headings[pack] + pull
    return Effect(state={"pack_x": steering.real, "pack_y": steering.imag})


def _headings(centres: Array, species: Array) -> Array:
    """Where each pack makes for. Places are complex numbers, within 1 of the body."""
    offsets = centres - centres[:, None] + 1e-6
    distances, are_kin = abs(offsets), species == species[:, None]
    directions = offsets / distances
    rivals = (directions * ~are_kin / np.maximum(distances, 0.1) ** 2).sum(axis=1)
    rivals /= np.maximum(abs(rivals), 1e-6)
    # Prey swerve, or they would be cornered at the rim.
    chase = np.where(species == 0, 0.8 * rivals, -rivals + 0.9j * centres)
    kin = are_kin & ~np.eye(len(centres), dtype=bool)
    apart = (directions * kin * np.maximum(1 - distances / 0.7, 0)).sum(axis=1)
    return np.asarray(chase - 1.5 * apart - 2.5 * centres * abs(centres) ** 3)


@hunt.ambience
def in_packs(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    (push_x, push_y), kept = effect.push or (0, 0), 1 - 0.7 * body.ambience
    gain = body.ambience * body.strength
    return Effect(push=(kept * push_x + gain * p.pack_x, kept * push_y + gain * p.pack_y))
