"""Predators and prey."""

from __future__ import annotations

import math

import numpy as np

from ..laws import BodyView, Effect, NeighbourView, ParticleView, Value, wave
from .stock import force

# The first search meets about this many others. The second looks at about this many pairs in all.
_NEARBY, _PAIRS = 24, 1e6
_PACKS = 3


@force(
    params={"strength": 0.07},
    formula="v += ±S·n̂ to the nearest of another species: + for species 0, − for the rest",
    use="A chase, for a game or a page about competition.",
    gathers=True,
    scratch={"turn": 0, "is_lost": 0, "is_sampled": 0},
    sums=("kinds", "kinds_squared", "hunting", "spread", "off_x", "off_y", "lost"),
    body_state={"is_new": 1, "splits": 0, "nearby": 1},
)
def hunt(p: ParticleView, body: BodyView) -> Effect:
    """One species chases, and the others flee. A field with one species splits in two."""
    gain = np.where(p.species == 0, body.strength, -body.strength)
    return Effect(push=(gain * (p.near_x + p.far_x), gain * (p.near_y + p.far_y)))


@hunt.stage("start", when="is_new", everywhere=True, ranks="turn")
def count_species(p: ParticleView, body: BodyView) -> Effect:
    return Effect(state={"turn": 1}, sums={"kinds": p.species, "kinds_squared": p.species**2})


@hunt.stage("start", when="is_new", everywhere=True)
def split(p: ParticleView, body: BodyView) -> Effect:
    count = np.maximum(body.field.count, 1)
    is_alike = (body.kinds_squared / count <= (body.kinds / count) ** 2 * 1.000001) & (count > 1)
    return Effect(where=is_alike & (p.turn % 2 == 0), state={"species": p.species == 0})


@hunt.stage("start")
def survey(p: ParticleView, body: BodyView) -> Effect:
    sums = {"hunting": 1, "off_x": p.dx, "off_y": p.dy, "spread": p.dx * p.dx + p.dy * p.dy}
    return Effect(sums=sums)


@hunt.stage("start", "once")
def fit_search(body: BodyView) -> dict[str, Value]:
    count = np.maximum(body.hunting, 1)
    variance = body.spread / count - (body.off_x / count) ** 2 - (body.off_y / count) ** 2
    nearby = np.sqrt(2 * _NEARBY * np.maximum(variance, 1) / count)
    return {
        "nearby": np.minimum(nearby, body.range),
        "is_new": body.is_new * (body.field.count < 2),
    }


def _quarry(p: ParticleView, q: NeighbourView, body: BodyView) -> tuple[Value, ...]:
    return np.where(q.species != p.species, q.d, np.inf), q.ux, q.uy


hunt.gather("near_gap", "near_x", "near_y", radius="nearby", least=True, most=130)(_quarry)


@hunt.stage("before")
def count_lost(p: ParticleView, body: BodyView) -> Effect:
    return Effect(state={"is_lost": p.near_gap == np.inf}, sums={"lost": p.near_gap == np.inf})


@hunt.stage("before", when="lost", everywhere=True)
def sample(p: ParticleView, body: BodyView) -> Effect:
    """Their quarry is far off, so in a crowd one of a sample lies in much the same direction."""
    lot = p.seed * 613 - np.floor(p.seed * 613)
    return Effect(state={"is_sampled": lot * body.lost * body.hunting < _PAIRS})


hunt.gather(
    "far_gap", "far_x", "far_y", radius="range", least=True, where="is_lost", among="is_sampled"
)(_quarry)


@hunt.ambience
def in_packs(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    """Alone, each has a quarry on every side and gets nowhere. So they run in packs.

    Each pack of prey winds about the body, with a pack of hunters some way behind it.
    """
    field = body.field
    arena = np.minimum(body.reach, np.minimum(field.width, field.height) / 2)
    pack = np.floor((p.seed * 977 - np.floor(p.seed * 977)) * _PACKS) / _PACKS
    turns = field.step * (0.36 / arena) - np.where(p.species == 0, 0.11, 0.37 * (p.species - 1))
    distance, bearing = arena * (0.5 + 0.24 * wave(1.7 * turns + 2 * pack)), turns + pack
    # Each keeps a place of its own in the pack, or the pack would shrink to a dot.
    own, away = p.seed * 637 + field.step * (0.01 / math.tau), 0.17 * arena * np.sqrt(p.seed)
    gap_x = p.dx + distance * wave(bearing + 0.25) + away * wave(own + 0.25)
    gap_y = p.dy + distance * wave(bearing) + away * wave(own)
    pull = 5 / np.maximum(np.sqrt(gap_x * gap_x + gap_y * gap_y), 0.3 * arena)
    (push_x, push_y), kept = effect.push or (0, 0), 1 - 0.7 * body.ambience
    gain = body.ambience * body.strength * pull
    return Effect(push=(kept * push_x + gain * gap_x, kept * push_y + gain * gap_y))
