"""Forces that dress an element or the pointer: a spoiler's shimmer, a traced line and a trail."""

from __future__ import annotations

import math

import numpy as np

from ..laws import BodyView, Effect, Pair, Param, ParticleView, Value, noise, wave
from .effects import put
from .stock import force, unlisted_force

_AREA_PER_SPECK, _OPENING_STEPS = 7, 36
# The border is traced from just outside, or an opaque element would hide half of the line.
_GAP = 1.5


def _fraction(value: Value) -> Value:
    return value - np.floor(value)


def _specks_lacking(body: BodyView) -> Value:
    return np.where(body.spoiler < 0, body.area / _AREA_PER_SPECK - body.specks, 0)


@unlisted_force(
    kind="source",
    params={
        "strength": None,
        "range": None,
        "life": None,
        "cap": 12_000,
        "spoiler": Param(-1, words=("open",)),
    },
    rate=_specks_lacking,
    boxed=True,
    reach=lambda values: 40,
    state={"mark_alpha": 0},
    scratch={"area_seen": 0, "lines_seen": 0},
    sums=("specks",),
    body_state={"area": 0, "opened": 0},
)
def spoiler(p: ParticleView, body: BodyView) -> Effect:
    """Specks that shimmer over each line of an element, and scatter when it is opened."""
    return Effect(opacity=0, life=np.inf, z=0)


@spoiler.stage("start", "once")
def begin(body: BodyView) -> dict[str, Value]:
    opened = np.where(body.spoiler < 0, 0, np.minimum(body.opened + 1 / _OPENING_STEPS, 1))
    return {"area": 0, "opened": opened}


@spoiler.stage("after", "once")
def add_line(body: BodyView) -> dict[str, Value]:
    return {"area": body.area + body.width * body.height}


@spoiler.stage("after", everywhere=True)
def shimmer(p: ParticleView, body: BodyView) -> Effect:
    """Each line takes its share of the specks from the lines before it."""
    clock = body.field.step / (50 + 60 * p.seed) + 31 * p.seed
    age, turn = _fraction(clock), noise(p.seed, 0.37 * (np.floor(clock) % 512))
    u, v, heading = (noise(turn, stream) for stream in (1.0, 2.0, 3.0))
    area = body.width * body.height
    is_here = noise(p.seed, p.lines_seen + 4) * (p.area_seen + area) <= area
    way = 7 * (age - 0.5) + 26 * u * body.opened * (2 - body.opened)
    x = body.x + (u - 0.5) * (body.width - 3) + way * wave(heading + 0.25)
    y = body.y + (v - 0.5) * (body.height - 4) + 0.6 * way * wave(heading)
    visible = 4 * age * (1 - age) * (0.45 + 0.55 * turn) * (1 - body.opened)
    colors = zip(body.pick_color(turn), body.own_color, strict=True)
    state = {"x": np.where(is_here, x, p.x), "y": np.where(is_here, y, p.y)}
    state |= {"area_seen": p.area_seen + area, "lines_seen": p.lines_seen + 1}
    return Effect(
        where=p.mine,
        state=state | {"mark_alpha": visible, "unbounded": 1, "holder": 0},
        color=[np.where(body.colors > 0, given, own) for given, own in colors],
        size=0.55 + 0.4 * v,
        life=np.where(body.opened < 1, np.inf, 0),
    )


@spoiler.stage("moved", everywhere=True)
def keep_still(p: ParticleView, body: BodyView) -> Effect:
    """Whatever the other forces have just done is undone."""
    state = {"x": p.last_x, "y": p.last_y}
    return Effect(where=p.mine, state=state, drag=0, sums={"specks": 1})


def _vanish(p: ParticleView, body: BodyView) -> Effect:
    return Effect(where=p.mine, life=0, opacity=0, state={"mark_alpha": 0})


spoiler.stage("leave", everywhere=True)(_vanish)


def _border(body: BodyView) -> tuple[Value, Value, Value]:
    """The lengths of its level sides and of its upright ones, and the radius of its corners."""
    radius = body.corner_radii[0]
    return body.width - 2 * radius, body.height - 2 * radius, radius + _GAP


def _on_border(along: Value, body: BodyView) -> Pair:
    """Clockwise. The second half is the first, turned about the centre."""
    (level, upright, radius), half = _border(body), np.floor(2 * along)
    arc = math.pi / 2 * radius
    way = (2 * along - half) * (level + upright + 2 * arc)
    first, second = (np.clip((way - at) / arc, 0, 1) for at in (level, level + arc + upright))
    angle = math.pi / 2 * (first + second)
    x = np.minimum(way, level) - level / 2 + radius * np.sin(angle)
    y = np.clip(way - level - arc, 0, upright) - upright / 2 - radius * np.cos(angle)
    return np.where(half > 0, -x, x), np.where(half > 0, -y, y)


def _on_path(along: Value, body: BodyView) -> Pair:
    """A path is a shape of one row. Each pixel is a point: two bytes across, and two down."""
    shape = body.shape
    place = along * (shape.columns - 1)
    ends = [shape.pixel(np.floor(place) + step, 0) for step in (0, 1)]
    (x0, y0), (x1, y1) = (((256 * r + g) / 65535, (256 * b + a) / 65535) for r, g, b, a in ends)
    # It jumps from one stroke of a drawing to the next.
    share = np.where(abs(x1 - x0) + abs(y1 - y0) < 0.05, _fraction(place), 0)
    x = shape.frame_left - 0.5 + shape.frame_width * (x0 + share * (x1 - x0))
    y = shape.frame_top - 0.5 + shape.frame_height * (y0 + share * (y1 - y0))
    return x * body.width, y * body.height


def _trace_rate(body: BodyView) -> Value:
    return body.strength * np.clip(body.length / 75, 3, 30)


@force(
    kind="source",
    params={
        "range": None,
        "life": 130,
        "cap": 4000,
        "speed": Param(3, "px/step", -50, 50, (-8, 8), "how fast they run; below 0 is backward"),
        "spread": Param(5, "px", 0, 1000, (0, 30), "how far they stray from the line"),
    },
    rate=_trace_rate,
    boxed=True,
    reach=lambda values: 200 + values["spread"],
    formula="a comet for each 700 px runs along the line at speed, and sheds what lags and strays",
    use="Light that runs round a card or a button, or along a drawing.",
    example={"color": "#f96a0f"},
    needs=("shape", "path"),
    state={"mark_alpha": 0, "trace_place": 0, "traced_at": 0},
    body_state={"length": 0, "head": 0},
)
def trace(p: ParticleView, body: BodyView) -> Effect:
    """Makes particles that run along the SVG shape that `data-target` selects, or the border."""
    length = np.maximum(body.length, 1)
    comets = np.maximum(np.rint(length / 700), 1)
    along = body.head + np.floor(p.random() * comets) / comets + p.random() * body.speed / length
    return Effect(
        state={"trace_place": along, "traced_at": body.field.step},
        opacity=0,
        z=0,
    )


@trace.stage("start", "once")
def advance(body: BodyView) -> dict[str, Value]:
    level, upright, radius = _border(body)
    # The page puts a path's points two pixels apart.
    length = np.where(
        body.shape.rows > 0, 2 * body.shape.columns, 2 * (level + upright) + math.tau * radius
    )
    return {"length": length, "head": _fraction(body.head + body.speed / np.maximum(length, 1))}


@trace.stage("moved", everywhere=True)
def run(p: ParticleView, body: BodyView) -> Effect:
    age = np.minimum((body.field.step - p.traced_at) / (body.life * (0.4 + 0.6 * p.seed)), 1)
    a, b, c = (noise(p.seed, stream) for stream in (1.0, 2.0, 3.0))
    along = _fraction(p.trace_place + 0.7 * a * (1 - age) * body.speed / np.maximum(body.length, 1))
    places = zip(_on_path(along, body), _on_border(along, body), strict=True)
    x, y = (np.where(body.shape.rows > 0, on_path, on_border) for on_path, on_border in places)
    stray = body.spread * c * c * (0.15 + 2.5 * age)
    x, y = body.x + x + stray * wave(b + 0.25), body.y + y + stray * wave(b)
    was_near = (p.mark_alpha > 0) & (abs(x - p.last_x) + abs(y - p.last_y) < 20)
    return Effect(
        where=p.mine,
        state=put(p, x, y, was_near)
        | {"trace_place": along, "mark_alpha": (1 - age) * (1 - 0.6 * age)},
        drag=0,
        size=(0.7 + 1.2 * (1 - c) * b) * (1.2 - 0.6 * age),
    )


trace.stage("leave", everywhere=True)(_vanish)


def _trail_rate(body: BodyView) -> Value:
    return body.strength * (0.8 * np.minimum(body.travelled, 200) + 2 * body.engaged)


@force(
    kind="source",
    params={"range": None, "life": 60, "cap": 4000},
    rate=_trail_rate,
    formula="emit 0.8·S for each pixel that it moves, and 2S a step while engaged",
    use='Sparks behind the pointer, with data-pointer="trail", or behind an element that moves.',
    example={"active": ""},
)
def trail(p: ParticleView, body: BodyView) -> Effect:
    """Leaves particles along the way that it moves."""
    across, down = p.normal()
    speed = 0.12 + 0.75 * p.seed * p.seed * p.seed + 0.6 * body.engaged
    return Effect(
        velocity=(speed * across, speed * down),
        life=body.life * (0.5 + 0.7 * p.random()),
        heat=0.7 * p.random(),
    )


@force(
    params={"range": 150},
    formula="a line of opacity 2.6·S·(1 − d/r) to each particle, and v += 0.04·S·(1 − d/r)·û",
    use='Lines from the pointer to the particles near it, with data-pointer="grab".',
    state={"grab_step": -1e6, "grab_alpha": 0, "grab_x": 0, "grab_y": 0},
)
def grab(p: ParticleView, body: BodyView) -> Effect:
    """Links itself to the particles near it, and tugs at them."""
    tug = 0.04 * body.strength * p.w * p.approach
    state = {"grab_step": body.field.step, "grab_x": body.x, "grab_y": body.y}
    return Effect(
        push=(tug * p.ux, tug * p.uy), state=state | {"grab_alpha": 2.6 * body.strength * p.w}
    )
