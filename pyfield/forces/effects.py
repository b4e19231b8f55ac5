"""What moves a script's groups: an element's dust, a stream between two, and the dots of a chart.

Each makes one particle for every row of its buffers. It puts that in its place as a function of
time, so that it arrives exactly, also while the page scrolls. `core/groups.py` fills the buffers.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..laws import (
    THROWN,
    BodyView,
    Declaration,
    Effect,
    Param,
    ParticleView,
    Value,
    noise,
    unpack,
    wave,
)
from .stock import unlisted_force

# Shares of a dust's duration. A grain covers the element for `_LEAD` before that is cut away, since
# the page and the canvas can be a frame or two apart.
_SWEEP, _LEAD, _RAGGED, _FLIGHT = 0.42, 0.035, 0.125, 0.42
# How much of the way to a new colour, size or opacity a dot goes in a step.
_EASING = 0.2
# `mark_alpha` is its opacity as `own_marks` draws it. No other look shows it.
STATE = {"group_row": -1} | dict.fromkeys(
    ("mark_alpha", "from_x", "from_y", "group_x", "group_y"), 0
)


def _seconds(default: float) -> Param:
    return Param(default, "s", 0, 60)


def _unborn(body: BodyView) -> Value:
    return body.cap * body.is_new


def _born(p: ParticleView, body: BodyView) -> Effect:
    return Effect(opacity=0, life=np.inf, z=0)


def _queue(p: ParticleView, body: BodyView) -> Effect:
    return Effect(state={"turn": p.mine})


def _number(p: ParticleView, body: BodyView) -> Effect:
    return Effect(where=p.mine, state={"group_row": p.turn - 1})


def _begun(body: BodyView) -> dict[str, Value]:
    return {"is_new": 0, "restarts": 0, "hurries": 0}


def _end(p: ParticleView, body: BodyView) -> Effect:
    return Effect(where=p.mine, life=0, state={"mark_alpha": 0})


def _group(
    params: Mapping[str, Param], kept: tuple[str, ...] = ()
) -> Callable[[Callable[..., Any]], Declaration]:
    """The function that it is put on places the particles, after the field has moved them."""

    def clock(body: BodyView) -> dict[str, Value]:
        started = np.where(body.restarts > 0, body.field.step, body.started)
        started = np.where(body.hurries > 0, -1e6, started)
        steps = 60 * (body.duration + (body.stagger if "stagger" in params else 0))
        elapsed = body.field.step - started
        progress = np.where(elapsed < steps, elapsed / np.maximum(steps, 1), 1)
        return {"started": started, "progress": progress}

    def declare(place: Callable[..., Any]) -> Declaration:
        group = unlisted_force(
            name=place.__name__,
            kind="source",
            params={"strength": None, "range": None, "life": None, **params},
            rate=_unborn,
            boxed=True,
            reach=lambda values: 1e7,
            state=STATE,
            scratch={"turn": 0},
            buffers=("x", "y", "size", "opacity", "color", "shape"),
            # A page sets `restarts` to start the clock, and `hurries` to go to the end.
            body_state={"is_new": 1, "restarts": 1}
            | dict.fromkeys(("started", "progress", "edge", "hurries", *kept), 0),
        )(_born)
        group.stage("moved", "once")(clock)
        group.stage("moved", when="is_new", everywhere=True, ranks="turn")(_queue)
        group.stage("moved", when="is_new", everywhere=True)(_number)
        group.stage("moved", everywhere=True)(place)
        group.stage("end", "once")(_begun)
        group.stage("leave", everywhere=True)(_end)
        return group

    return declare


def put(p: ParticleView, x: Value, y: Value, was_shown: Value) -> dict[str, Value]:
    """The state of one that has gone there, so that a picture between two steps is between."""
    return {
        "x": x,
        "y": y,
        "last_x": np.where(was_shown, p.last_x, x),
        "last_y": np.where(was_shown, p.last_y, y),
        "unbounded": 1,
    }


def smooth(time: Value) -> Value:
    time = np.clip(time, 0, 1)
    return time * time * time * (10 + time * (6 * time - 15))


def _own_color(p: ParticleView, body: BodyView) -> tuple[Value, Value, Value]:
    packed = body.buffer("color", p.group_row)
    red, green, blue = unpack(packed)
    return np.where(packed < 0, -1, red), green, blue


def _dust_time(body: BodyView) -> Value:
    return np.where(body.backward > 0, 1 - body.progress, body.progress)


def _half_depth(body: BodyView) -> Value:
    """From the centre to the corner that is farthest downwind."""
    return np.maximum((abs(body.hx) * body.width + abs(body.hy) * body.height) / 2, 1)


@_group(
    {"duration": _seconds(1.2), "angle": Param(-30, "deg")}, kept=("backward", "columns", "rows")
)
def dust(p: ParticleView, body: BodyView) -> Effect:
    """A picture that crumbles from its downwind side. Its rows give cells of that picture."""
    x = ((body.buffer("x", p.group_row) + 0.5) / body.columns - 0.5) * body.width
    y = ((body.buffer("y", p.group_row) + 0.5) / body.rows - 0.5) * body.height
    depth, time = _half_depth(body), _dust_time(body)
    along, across = x * body.hx + y * body.hy, y * body.hx - x * body.hy
    since = time - _SWEEP * (0.5 - 0.5 * along / depth)
    a, b, c = (noise(p.seed, stream) for stream in (1.0, 2.0, 3.0))
    patches = 0.5 + 0.5 * wave(across / 83 + 0.3 * wave(along / 71)) * wave(across / 197 + 0.2)
    waits = _LEAD + _RAGGED * (0.4 * patches + 0.6 * a * a)
    age = np.clip((since - waits) / (_FLIGHT * (0.55 + 0.45 * b)), 0, 1)

    # Neighbours meet the same eddies, which draws the dust out into wisps.
    way = (20 + 8.5 * np.sqrt(depth)) * age * (0.45 + 0.55 * age)
    ahead = way * (0.3 + 1.1 * c + 0.3 * wave(across / 110 + 0.25 * age))
    eddy = wave((along + ahead) / 170 + across / 260) + 0.5 * wave(across / 67 - along / 130)
    aside = way * (0.3 * eddy + 0.4 * (p.seed - 0.5))
    # What the page's forces have added. It has shrunk to nothing when a grain comes home.
    blown_x, blown_y = (np.where(age > 0, v, 0) for v in (p.from_x + p.vx, p.from_y + p.vy))
    share = np.where(body.backward > 0, age, 1)
    x = body.x + x + ahead * body.hx - aside * body.hy + share * blown_x
    y = body.y + y + ahead * body.hy + aside * body.hx + share * blown_y
    visible = np.where(
        since > 0, body.buffer("opacity", p.group_row) * (1 - age * age) * (1 - 0.4 * age), 0
    )
    state = {"mark_alpha": visible, "from_x": blown_x, "from_y": blown_y, "origin": THROWN}
    return Effect(
        where=p.mine,
        state=put(p, x, y, p.mark_alpha > 0) | state,
        drag=1.0 * (age > 0),
        color=_own_color(p, body),
        size=body.width / body.columns * (0.74 - np.minimum(5 * age, 1) * (0.44 - 0.26 * c * c)),
        opacity=0,
    )


@dust.stage("moved", "once")
def find_edge(body: BodyView) -> dict[str, Value]:
    """The element itself shows up to this far downwind of its centre."""
    return {"edge": _half_depth(body) * (1 - 2 * (_dust_time(body) - _LEAD) / _SWEEP)}


@_group(
    {"duration": _seconds(0.8), "count": Param(30, "particles", 0, 10_000)}, kept=("to_x", "to_y")
)
def fly(p: ParticleView, body: BodyView) -> Effect:
    """From the box to a point, in an arc that bends upward."""
    a, b, c = (noise(p.seed, stream) - 0.5 for stream in (1.0, 2.0, 3.0))
    time = np.clip((body.progress - 0.35 * p.group_row / np.maximum(body.cap, 1)) / 0.65, 0, 1)
    gone = time * time * (2.2 - 1.2 * time) * 0.75 + 0.25 * time
    x, y = body.x + a * np.minimum(body.width, 90), body.y + b * np.minimum(body.height, 40)
    dx, dy = body.to_x - x, body.to_y - y
    bend = gone * (1 - gone) * np.where(dx < 0, -1, 1) * (0.95 + 0.5 * c)
    shape, flies = body.buffer("shape", p.group_row), (time > 0) & (time < 1)
    size = np.where(shape < 0, 2, 6) * (1 + 1.2 * p.seed * p.seed) * (1 - 0.5 * gone * gone)
    # An arc to a cart in the page's header would leave the screen.
    y = y + gone * dy - bend * dx
    y = np.where(y < 12, np.maximum(y, np.minimum(12, body.to_y) + 0.1 * (y - 12)), y)
    state = {"mark_alpha": np.where(flies, np.minimum(8 * time, 1), 0), "origin": THROWN}
    state |= {"sprite": shape, "sprite_angle": 3 * c * gone}
    return Effect(
        where=p.mine,
        state=put(p, x + gone * dx + bend * dy, y, p.mark_alpha > 0) | state,
        drag=0,
        color=_own_color(p, body),
        size=size,
        opacity=0,
    )


@_group({"duration": _seconds(1), "stagger": _seconds(0.3)})
def dots(p: ParticleView, body: BodyView) -> Effect:
    """Each stands where its row says, and goes there in its turn when that changes."""
    is_new = body.is_new > 0
    waits = 60 * body.stagger * p.group_row / np.maximum(body.cap - 1, 1)
    time = (body.field.step - body.started - waits) / np.maximum(60 * body.duration, 1e-3)
    left = np.where(body.progress >= 1, 0, 1 - smooth(time))
    starts = body.restarts > 0
    x, y = body.buffer("x", p.group_row), body.buffer("y", p.group_row)
    from_x: Value = np.where(is_new, x, np.where(starts, p.group_x, p.from_x))
    from_y: Value = np.where(is_new, y, np.where(starts, p.group_y, p.from_y))
    x, y = x + left * (from_x - x), y + left * (from_y - y)
    jumps = is_new | (body.hurries > 0)

    def eased(now: Value, wanted: Value, near: float) -> Value:
        return np.where(jumps | (abs(wanted - now) < near), wanted, now + _EASING * (wanted - now))

    color = _own_color(p, body)
    state = {"x": x, "y": y, "group_x": x, "group_y": y, "from_x": from_x, "from_y": from_y}
    state |= {"last_x": np.where(jumps, x, p.group_x), "last_y": np.where(jumps, y, p.group_y)}
    state |= {"mark_alpha": eased(p.mark_alpha, body.buffer("opacity", p.group_row), 0.01)}
    state |= {"sprite": body.buffer("shape", p.group_row), "unbounded": 1, "holder": 0}
    pairs = zip((p.red, p.green, p.blue), color, strict=True)
    return Effect(
        where=p.mine,
        state=state,
        drag=0,
        color=[np.where(p.red < 0, wanted, eased(now, wanted, 2)) for now, wanted in pairs],
        size=eased(p.size, body.buffer("size", p.group_row), 0.02),
        opacity=0,
    )
