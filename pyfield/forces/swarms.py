"""Forces between particles. They act within the body's range, over neighbours within that range."""

from __future__ import annotations

import numpy as np

from ..laws import (
    EXACT_UP_TO,
    Bilinear,
    BodyView,
    Effect,
    Lattice,
    Pair,
    ParticleView,
    Value,
    force,
    near_offsets,
    neighbour_sums,
    particles_near,
)
from .feelers import feelers

_LINK_REST, _LINK_BREAK, _LINKS_EACH_WAY = 0.35, 1.4, 5
# An even triangular mesh has links of 1.075 mean spacings. Shorter ones would tear it into lace.
_LINK_SPACINGS = 1.12
# In a formation, pressure resists a crowd of more than this many times the field's mean density.
_EVEN_DENSITY, _STIFFNESS = 1.4, 16


_SUMS = {"crowd_x": 0, "crowd_y": 0}


@force(
    kind="neighbour",
    params={"strength": 0.1, "angle": 0},
    formula="v += S·(m̂·|v| − v), m̂ along the neighbours' summed headings, or ĥ if alone",
    use="A flock or a shoal for a community page.",
    carries=True,
    scratch=_SUMS,
)
def align(p: ParticleView, body: BodyView) -> Effect:
    """Turns particles to fly the way their neighbours do."""
    common_x, common_y = common_heading(p, body)
    turn_x, turn_y = common_x * p.speed - p.vx, common_y * p.speed - p.vy
    return Effect(push=(body.strength * turn_x, body.strength * turn_y))


def common_heading(p: ParticleView, body: BodyView) -> Pair:
    size = np.sqrt(p.crowd_x * p.crowd_x + p.crowd_y * p.crowd_y)
    alone = size <= 1e-6
    return np.where(alone, body.hx, p.crowd_x / size), np.where(alone, body.hy, p.crowd_y / size)


@align.stage("before", "arrays", everywhere=True)
def sum_headings(p: ParticleView, body: BodyView) -> Effect:
    inverse = 1 / np.maximum(p.speed, 1e-6)
    headings = p.vx * inverse, p.vy * inverse
    x, y = neighbour_sums(p, body, lambda _x, _y, s: [np.ones_like(s)], carried=headings)
    return Effect(state={"crowd_x": x, "crowd_y": y})


@force(
    kind="neighbour",
    params={"strength": 0.02},
    formula="v += Σ n̂·S·(s − r/2)/(r/2)",
    use="Hold a group together as one droplet.",
    scratch=_SUMS,
)
def cohesion(p: ParticleView, body: BodyView) -> Effect:
    """Pulls far neighbours in and holds near ones off, like the skin of a drop."""
    return Effect(push=(body.strength * p.crowd_x, body.strength * p.crowd_y))


@cohesion.stage("before", "arrays", everywhere=True)
def sum_tension(p: ParticleView, body: BodyView) -> Effect:
    # The crowd outside the range does not give way, and would pull the droplet apart.
    near = particles_near(p, body)
    squared = (p.x[near] - body.x) ** 2 + (p.y[near] - body.y) ** 2
    x, y = neighbour_sums(
        p,
        body,
        lambda x, y, s: [x * (2 * s - 1), y * (2 * s - 1)],
        among=near if body.shaped else near[squared < body.reach**2],
        sensed_at=lambda which: feelers(
            p.x[which], p.y[which], p.seed[which], body, 0.11 * body.range
        ),
    )
    return Effect(state={"crowd_x": x, "crowd_y": y})


@force(
    kind="neighbour",
    params={"strength": 0.003},
    formula="ρ = Σ (1 − s/r)²; if ρ > 0.5: v −= Σ n̂·S·(ρ − 0.5)·(1 − s/r)",
    use="Spread what an attractor gathers into an even fill.",
    example={"body": "attract pressure"},
    scratch={**_SUMS, "crowding": 0, "ease_x": 0, "ease_y": 0},
)
def pressure(p: ParticleView, body: BodyView) -> Effect:
    """Pushes particles from where they are crowded to where they are not."""
    gain = -body.strength * np.maximum(p.crowding - 0.5, 0)
    return Effect(push=(gain * p.crowd_x, gain * p.crowd_y))


@pressure.stage("before", "arrays", everywhere=True)
def sum_crowding(p: ParticleView, body: BodyView) -> Effect:
    state = _local_pressure(p, body) if body.ambience and len(p.x) else {}
    if body.ambience < 1:
        sums = neighbour_sums(p, body, lambda x, y, s: [(1 - s) ** 2, x * (1 - s), y * (1 - s)])
        state |= dict(zip(("crowding", "crowd_x", "crowd_y"), sums, strict=True))
    return Effect(state=state)


def _local_pressure(p: ParticleView, body: BodyView) -> dict[str, Value]:
    """For a formation: the push of a liquid, which is felt only close by.

    The law pushes from as far as its range, and so sweeps the crowd onto the rim.
    """
    width, height = float(body.field.width), float(body.field.height)
    usual = len(p.x) / (width * height)
    cell = max(usual**-0.5, 22, max(width, height) / 200)
    lattice = Lattice(-2 * cell, -2 * cell, cell, int(height / cell) + 6, int(width / cell) + 6)
    spots = Bilinear(lattice, p.x, p.y)
    density = spots.spread() / (usual * cell * cell)
    # A logarithm, or a dot of thousands would go off like a bomb.
    excess = np.log(np.maximum(density / _EVEN_DENSITY, 1))
    down, across = np.gradient(-_STIFFNESS * excess, cell)
    return {"ease_x": spots.sample(across), "ease_y": spots.sample(down)}


@force(
    kind="neighbour",
    formula="L = 0.35r; v += Σ n̂·S/2·(s − L)/L",
    params={},
    use="A net or a fabric behind a page about connections.",
    scratch=_SUMS,
    # For the look that draws the cloth: the step, the longest thread, and how clearly it shows.
    state={"threaded": -1e6, "thread_length": 0, "thread_alpha": 0},
)
def link(p: ParticleView, body: BodyView) -> Effect:
    """Joins neighbours with springs, into a cloth."""
    gain = body.strength / 2
    threads = {
        "threaded": body.field.step,
        "thread_length": _LINK_BREAK * _rest_length(body),
        "thread_alpha": np.minimum(4 * p.w, 1),
    }
    return Effect(push=(gain * p.crowd_x, gain * p.crowd_y), state=threads)


def _rest_length(body: BodyView) -> Value:
    field = body.field
    spacing = np.sqrt(field.width * field.height / np.maximum(field.count, 1))
    return np.maximum(np.minimum(_LINK_REST * body.range, _LINK_SPACINGS * spacing), 1)


@link.stage("before", "arrays", everywhere=True)
def sum_springs(p: ParticleView, body: BodyView) -> Effect:
    """In a crowd, each particle links to its nearest few, at a rest length that fits the crowd."""
    if len(p.x) <= EXACT_UP_TO:
        x, y = neighbour_sums(
            p, body, lambda x, y, s: [x * (s / _LINK_REST - 1), y * (s / _LINK_REST - 1)]
        )
        return Effect(state={"crowd_x": x, "crowd_y": y})
    near, rest = particles_near(p, body), float(_rest_length(body))
    order, i, j, offsets = near_offsets(p.x[near], p.y[near], _LINK_BREAK * rest, _LINKS_EACH_WAY)
    near, dx, dy = near[order], offsets.real, offsets.imag
    length = np.maximum(np.sqrt(dx * dx + dy * dy), 1e-6)
    # Soft under tension, or second neighbours would pull the mesh into dense strands.
    stretch = np.where(length < rest, 2.0, 0.3) * (1 / rest - 1 / length)
    sums = np.zeros((2, len(p.x)), np.float32)
    for row, pull in zip(sums, (dx * stretch, dy * stretch), strict=True):
        row[near] = np.bincount(i, pull, len(near)) - np.bincount(j, pull, len(near))
    return Effect(state={"crowd_x": sums[0], "crowd_y": sums[1]})
