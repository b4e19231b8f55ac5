"""Forces between particles. They act within the body's range, over neighbours within that range."""

from __future__ import annotations

import numpy as np

from ..laws import BodyView, Effect, Grid, NeighbourView, Pair, ParticleView, Value
from .stock import force

_LINK_REST, _LINK_BREAK = 0.35, 1.4
# An even triangular mesh has links of 1.075 mean spacings. Shorter ones would tear it into lace.
_LINK_SPACINGS = 1.12
# In a formation, pressure resists a crowd of more than this many times the field's mean density.
_EVEN_DENSITY, _STIFFNESS, _CELL = 1.4, 16, 28
# Each is 1 while that part of the force is in use, so that the other part costs nothing.
_PARTS = {"bare": 1, "in_formation": 0}


def _parts(body: BodyView) -> dict[str, Value]:
    return {"bare": body.ambience < 1, "in_formation": body.ambience > 0}


@force(
    params={"strength": 0.1, "angle": 0},
    formula="v += S·(m̂·|v| − v), m̂ along the neighbours' summed headings, or ĥ if alone",
    use="A flock or a shoal for a community page.",
    carries=True,
    scratch={"heading_x": 0, "heading_y": 0},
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


@align.stage("before", everywhere=True)
def note_heading(p: ParticleView, body: BodyView) -> Effect:
    inverse = 1 / np.maximum(p.speed, 1e-6)
    return Effect(state={"heading_x": p.vx * inverse, "heading_y": p.vy * inverse})


@align.gather("crowd_x", "crowd_y", radius="range", estimate=("heading_x", "heading_y"))
def headings(p: ParticleView, q: NeighbourView, body: BodyView) -> Pair:
    return q.heading_x, q.heading_y


@force(
    params={"strength": 0.02},
    formula="v += Σ n̂·S·(s − r/2)/(r/2)",
    use="Hold a group together as one droplet.",
    scratch={"coheres": 0},
)
def cohesion(p: ParticleView, body: BodyView) -> Effect:
    """Pulls far neighbours in and holds near ones off, like the skin of a drop."""
    gain = body.strength * body.field.weight
    return Effect(push=(gain * p.crowd_x, gain * p.crowd_y))


@cohesion.stage("before", everywhere=True)
def join(p: ParticleView, body: BodyView) -> Effect:
    """In a formation the crowd outside the range is left out, as it would pull the drop apart."""
    return Effect(state={"coheres": (p.d < body.reach) | (body.ambience < 0.5)})


@cohesion.gather(
    "crowd_x", "crowd_y", "toward_x", "toward_y", radius="range", among="coheres", estimate=()
)
def tension(p: ParticleView, q: NeighbourView, body: BodyView) -> tuple[Value, ...]:
    stretch = q.d * (2 / body.range) - 1
    return q.ux * stretch, q.uy * stretch, q.ux, q.uy


@cohesion.ambience
def thick_skin(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    """Each has a distance of its own to keep, or all would lie on one thin ring."""
    gain, own = body.strength * body.field.weight, 0.3 * p.slack
    return Effect(
        push=(gain * (p.crowd_x + own * p.toward_x), gain * (p.crowd_y + own * p.toward_y))
    )


# It settles at what is deposited in a step, which is the density as a multiple of the field's.
_DENSITY = Grid(lambda nodes: 0.5 * (nodes.values + 0.15 * nodes.laplacian), cell=_CELL)


@force(
    params={"strength": 0.003},
    formula="ρ = Σ (1 − s/r)²; if ρ > 0.5: v −= Σ n̂·S·(ρ − 0.5)·(1 − s/r)",
    use="Spread what an attractor gathers into an even fill.",
    example={"body": "attract pressure"},
    body_state=_PARTS,
    grids=(_DENSITY,),
)
def pressure(p: ParticleView, body: BodyView) -> Effect:
    """Pushes particles from where they are crowded to where they are not."""
    weight = body.field.weight
    gain = -body.strength * weight * np.maximum(weight * p.crowding - 0.5, 0) * body.bare
    return Effect(push=(gain * p.crowd_x, gain * p.crowd_y))


pressure.stage("start", "once")(_parts)


@pressure.gather("crowding", "crowd_x", "crowd_y", radius="range", estimate=(), when="bare")
def crowding(p: ParticleView, q: NeighbourView, body: BodyView) -> tuple[Value, ...]:
    nearness = np.maximum(1 - q.d * (1 / body.range), 0)
    return nearness * nearness, q.ux * nearness, q.uy * nearness


@pressure.stage("moved", when="in_formation", everywhere=True)
def weigh_in(p: ParticleView, body: BodyView) -> Effect:
    field = body.field
    usual = np.maximum(field.count * _CELL**2 / (field.width * field.height), 1)
    return Effect(deposit={_DENSITY: 1 / usual})


@pressure.ambience
def even_fill(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    """The law pushes from as far as its range, onto the rim. A liquid is felt only close by."""
    (push_x, push_y), kept = effect.push or (0, 0), 1 - body.ambience
    density, (slope_x, slope_y) = p.sample(_DENSITY), p.gradient(_DENSITY)
    # The slope of its logarithm, or a dot of thousands would go off like a bomb.
    ease = -_STIFFNESS * np.clip(density - _EVEN_DENSITY, 0, 1) / np.maximum(density, 1)
    gain = ease * body.ambience * np.clip(body.strength / 0.003, -1, 1.5) * np.minimum(4 * p.w, 1)
    return Effect(push=(kept * push_x + gain * slope_x, kept * push_y + gain * slope_y))


@force(
    formula="L = 0.35r; v += Σ n̂·S/2·(s − L)/L",
    params={},
    use="A net or a fabric behind a page about connections.",
    body_state={**_PARTS, "longest": 1},
    scratch={"woven": 0},
    # For the look that draws the cloth: the step, the longest thread, and how clearly it shows.
    state={"threaded": -1e6, "thread_length": 0, "thread_alpha": 0},
)
def link(p: ParticleView, body: BodyView) -> Effect:
    """Joins neighbours with springs, into a cloth."""
    gain = body.strength / 2 * body.field.weight * body.bare
    threads = {
        "threaded": body.field.step,
        "thread_length": body.longest,
        "thread_alpha": np.minimum(4 * p.w, 1),
    }
    return Effect(push=(gain * p.crowd_x, gain * p.crowd_y), state=threads)


@link.stage("start", "once")
def fit_threads(body: BodyView) -> dict[str, Value]:
    field = body.field
    spacing = np.sqrt(field.width * field.height / np.maximum(field.count, 1))
    rest = np.maximum(np.minimum(_LINK_REST * body.range, _LINK_SPACINGS * spacing), 1)
    return {**_parts(body), "longest": _LINK_BREAK * rest}


@link.gather("crowd_x", "crowd_y", radius="range", estimate=(), when="bare")
def springs(p: ParticleView, q: NeighbourView, body: BodyView) -> Pair:
    stretch = q.d * (1 / (_LINK_REST * body.range)) - 1
    return q.ux * stretch, q.uy * stretch


@link.stage("before", when="in_formation")
def weave(p: ParticleView, body: BodyView) -> Effect:
    return Effect(state={"woven": 1})


@link.gather("thread_x", "thread_y", radius="longest", among="woven", most=24, when="in_formation")
def threads(p: ParticleView, q: NeighbourView, body: BodyView) -> Pair:
    """Soft under tension, or second neighbours would pull the mesh into dense strands."""
    stretch = q.d * (_LINK_BREAK / body.longest) - 1
    pull = np.where(stretch < 0, np.float32(2), np.float32(0.3)) * stretch
    return q.ux * pull, q.uy * pull


@link.ambience
def cloth(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    """The law draws a crowd into one knot. A cloth joins the nearest, at a length that fits."""
    (push_x, push_y), kept = effect.push or (0, 0), 1 - body.ambience
    gain = body.ambience * body.strength / 2
    return effect._replace(
        push=(kept * push_x + gain * p.thread_x, kept * push_y + gain * p.thread_y)
    )
