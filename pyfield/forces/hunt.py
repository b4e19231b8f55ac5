"""Predators and prey."""

from __future__ import annotations

import math

import numpy as np

from ..laws import (
    EXACT_UP_TO,
    Array,
    BodyView,
    Effect,
    ParticleView,
    as_complex,
    force,
    particles_near,
)

_CELL_GROWTH, _NOWHERE = 4, 1e15
_PACKS_PER_SPECIES = 3
# Packs turn slowly, so their course is worked out only this often.
_STEERING_STEPS = 4


def _nearest(places: Array, others: Array) -> Array:
    """The offset to the nearest candidate. Candidates are shared, or a row for each seeker."""
    offsets = others - places[:, None]
    best = (offsets.real**2 + offsets.imag**2).argmin(axis=1)
    return np.asarray(offsets.ravel()[best + np.arange(0, offsets.size, offsets.shape[1])])


def _near_enough(places: Array, others: Array, size: complex, cell: float) -> Array:
    """Keep one candidate per cell and try the nine cells around; widen for those who find none.

    All places lie between 0 and `size`.
    """
    columns, rows = int(size.real / cell) + 4, int(size.imag / cell) + 4

    def cells(points: Array) -> Array:
        whole = (points.view(np.float32) * (1 / cell)).astype(np.intp)
        return np.asarray(whole[1::2] * columns + whole[::2])

    kept: Array = np.full(rows * columns, _NOWHERE, np.complex64)
    kept[columns + 1 :][cells(others)] = others
    nine = [row * columns + column for row in range(3) for column in range(3)]
    offsets = _nearest(places, kept[np.add.outer(cells(places), nine)])
    if len(lost := (offsets.real > _NOWHERE / 2).nonzero()[0]):
        offsets[lost] = _near_enough(places[lost], others, size, cell * _CELL_GROWTH)
    return offsets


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
def look_around(p: ParticleView, body: BodyView) -> Effect:
    species, state = p.species, {}
    if len(species) > 1 and not body.cache:
        body.cache["has_looked"] = True
        if species.min() == species.max():
            other = 0 if species[0] else 1
            species = state["species"] = np.where(p.column("id") % 2 == 1, other, species)
    points, near = as_complex(p.x, p.y), particles_near(p, body)
    around = particles_near(p, body, body.range)
    found = {"quarry": (near, _quarry(points, species, near, around, body))}
    is_due = body.ambience and body.field.step % _STEERING_STEPS == 0
    if is_due and len(inside := (p.d < body.reach).nonzero()[0]):
        found["pack"] = inside, _steering(points[inside], species[inside], p.seed[inside], body)
    for name, (which, vectors) in found.items():
        whole = np.zeros(len(points), np.complex64)
        whole[which] = vectors
        state |= {f"{name}_x": whole.real, f"{name}_y": whole.imag}
    return Effect(state=state)


def _quarry(points: Array, species: Array, near: Array, around: Array, body: BodyView) -> Array:
    """For those `near`, the direction to the nearest of another species, or 0."""
    toward, is_crowd = np.zeros(len(near), np.complex64), len(points) > EXACT_UP_TO
    if not len(near):
        return toward
    places, own, candidates, theirs = points[near], species[near], points[around], species[around]
    if is_crowd:
        corner = complex(candidates.real.min(), candidates.imag.min())
        places, candidates = places - corner, candidates - corner
        size = complex(candidates.real.max(), candidates.imag.max())
    for kind in np.bincount(own.clip(0, 255).astype(np.intp)).nonzero()[0].tolist():
        seekers, others = (own == kind).nonzero()[0], candidates[(theirs != kind).nonzero()[0]]
        if len(others) and is_crowd:
            cell = max(math.sqrt(size.real * size.imag / len(others)), abs(size) / 300, 1)
            toward[seekers] = _near_enough(places[seekers], others, size, cell)
        elif len(others):
            toward[seekers] = _nearest(places[seekers], others)
    distance = np.sqrt(toward.real**2 + toward.imag**2)
    return np.asarray(toward * ((distance < body.range) / np.maximum(distance, 1e-6)))


def _steering(places: Array, species: Array, seed: Array, body: BodyView) -> Array:
    """Alone, each has a quarry on every side and gets nowhere. In a formation they run in packs."""
    field, places = body.field, places - complex(body.x, body.y)
    arena = float(min(body.reach, field.width / 2, field.height / 2))
    pack = species.clip(0, 255).astype(np.intp) * _PACKS_PER_SPECIES
    pack += (seed * (977 * _PACKS_PER_SPECIES)).astype(np.intp) % _PACKS_PER_SPECIES
    sizes = np.bincount(pack)
    names = sizes.nonzero()[0]
    centres = as_complex(np.bincount(pack, places.real), np.bincount(pack, places.imag))
    centres /= np.maximum(sizes, 1)
    headings = np.zeros(len(sizes), np.complex64)
    headings[names] = 1.5 * _headings(centres[names] / arena, names // _PACKS_PER_SPECIES)
    # Each keeps a place of its own in the pack, or the pack would shrink to a dot.
    angle, away = seed * 4001 + 0.01 * field.step, 0.17 * arena * np.sqrt(seed)
    gap = centres[pack] + as_complex(away * np.cos(angle), away * np.sin(angle)) - places
    distance = np.sqrt(gap.real**2 + gap.imag**2)
    return np.asarray(headings[pack] + gap * (2.5 / np.maximum(distance, 0.5 * arena)))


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
