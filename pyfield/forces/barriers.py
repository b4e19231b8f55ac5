"""Forces that act on the element's box."""

from __future__ import annotations

import numpy as np

from ..laws import SPEED_LIMIT, BodyView, Effect, Pair, ParticleView, Value
from .stock import force

_SKIN = 6.0
# No box is thinner than the longest ordinary step. Longer ones are followed along their path.
_LEAST_HALF = SPEED_LIMIT / 2 + 0.5
_BOUNCE, _SPARK_SPEED = 0.85, 0.7
# What settles stays this far inside the skin, so that it is still in touch at the next step.
_SUNK, _HIGHEST_PERCH = 0.05, 30
_BREEZE, _SPLASH_SPEED = 0.3, 4.0
_SPARKS_PER_STEP, _SEARCHES = 2, 5
_NO_NUMBERS = {"strength": None, "range": None}


def _grown_half_sides(body: BodyView, skin: Value = _SKIN, least: Value = _LEAST_HALF) -> Pair:
    return np.maximum(body.width / 2 + skin, least), np.maximum(body.height / 2 + skin, least)


def _skin(p: ParticleView) -> Value:
    return np.where(p.perch > 0, np.minimum(p.perch, _HIGHEST_PERCH), _SKIN)


def _corner_radius(body: BodyView, off_x: Value, off_y: Value, skin: Value) -> Value:
    top_left, top_right, bottom_right, bottom_left = (
        np.where(radius > 0, radius + skin, 0) for radius in body.corner_radii
    )
    return np.where(
        off_y < 0,
        np.where(off_x < 0, top_left, top_right),
        np.where(off_x < 0, bottom_left, bottom_right),
    )


@force(
    params=_NO_NUMBERS,
    boxed=True,
    reach=lambda _: _HIGHEST_PERCH + 1,
    formula="in the box grown by 6 px: move out the short way; that part of v is scaled by −0.85",
    use="Let snow land on a heading, or keep particles off a card.",
    beside={"body": "stream", "range": "0", "strength": "0.2", "angle": "70"},
    # The steps at which it last struck a spark, and last lay on top of a wall. One with a
    # `perch` does not bounce, and comes to rest that far from the box.
    state={"struck": -1e6, "landed": -1e6, "perch": 0},
    sums=("hits",),
    body_state={"too_fast": 0},
)
def wall(p: ParticleView, body: BodyView) -> Effect:
    """Makes the element solid, rounded corners and all. Hard hits strike sparks."""
    soft, skin = p.perch > 0, _skin(p)
    half_x, half_y = _grown_half_sides(body, skin, np.where(soft, p.speed / 2, _LEAST_HALF))
    off_x, off_y = p.x - body.x, p.y - body.y
    depth_x, depth_y = half_x - abs(off_x), half_y - abs(off_y)
    # Back out on the side it came from: in a thin wall, the nearer side may be the far one.
    side_x = np.copysign(1, p.last_x - body.x)
    side_y = np.copysign(1, p.last_y - body.y)
    sideways = depth_x < depth_y
    normal_x, normal_y = np.where(sideways, side_x, 0), np.where(sideways, 0, side_y)
    depth = np.where(sideways, half_x - side_x * off_x, half_y - side_y * off_y)

    radius = _corner_radius(body, off_x, off_y, skin)
    arc_x, arc_y = radius - depth_x, radius - depth_y
    arc = np.sqrt(arc_x * arc_x + arc_y * arc_y)
    # One that was stopped just inside may have come from anywhere.
    is_near_side = ((side_x * off_x > 0) & (side_y * off_y > 0)) | (radius - arc < 2 * _SUNK)
    rounded = (arc_x > 0) & (arc_y > 0) & is_near_side
    normal_x = np.where(rounded, np.copysign(arc_x / arc, off_x), normal_x)
    normal_y = np.where(rounded, np.copysign(arc_y / arc, off_y), normal_y)
    depth = np.where(rounded, radius - arc, depth)

    on_top = normal_y < -0.7
    away = p.vx * normal_x + p.vy * normal_y
    turn = np.where(soft, np.minimum(away, 0), (1 + _BOUNCE) * away)
    # It stays on top, or under it if it rises, until something shoves harder than a breeze does.
    lies = soft & (abs(normal_y) > 0.7) & (away < np.where(on_top, _BREEZE, 0))
    lies = lies & ((abs(p.vx) < _BREEZE) | (away < -_BREEZE))
    out = np.where(soft, depth - _SUNK, depth)
    hard = p.speed > np.where(soft, _SPLASH_SPEED, _SPARK_SPEED)
    # However many hit, a few strike sparks.
    lot = p.seed * 4093 + body.field.step * 0.618
    sparks = hard & ((lot - np.floor(lot)) * body.hits < _SPARKS_PER_STEP)
    return Effect(
        where=(depth_x > 0) & (depth_y > 0) & (depth > 0),
        position=(p.x + out * normal_x, p.y + out * normal_y),
        velocity=(
            np.where(lies, 0, p.vx - turn * normal_x),
            np.where(lies, 0, p.vy - turn * normal_y),
        ),
        heat=np.where(hard & ~soft, np.minimum(0.4 * p.speed, 0.85), 0),
        state={
            "struck": np.where(sparks, body.field.step, p.struck),
            "landed": np.where(on_top | lies, body.field.step, p.landed),
        },
        sums={"hits": hard},
    )


def stop_at_wall(p: ParticleView, body: BodyView, start: Pair) -> tuple[Value, Pair, Pair]:
    """Whether the last step, taken from `start`, hit the wall, a place just inside, and the normal.

    The distance to a rounded box is convex, so Newton's method finds the first touch from outside.
    """
    skin = _skin(p)
    half_x, half_y = _grown_half_sides(body, skin, np.where(p.perch > 0, 0, _LEAST_HALF))
    step_x, step_y = p.x - p.last_x, p.y - p.last_y
    share: Value = 0.0
    for _ in range(_SEARCHES):
        x, y = start[0] + share * step_x, start[1] + share * step_y
        off_x, off_y = x - body.x, y - body.y
        radius = _corner_radius(body, off_x, off_y, skin)
        past_x, past_y = abs(off_x) - half_x + radius, abs(off_y) - half_y + radius
        out_x = np.where(past_x > past_y, np.maximum(past_x, 1e-3), np.maximum(past_x, 0))
        out_y = np.where(past_x > past_y, np.maximum(past_y, 0), np.maximum(past_y, 1e-3))
        length = np.sqrt(out_x * out_x + out_y * out_y)
        gap = length + np.minimum(np.maximum(past_x, past_y), 0) - radius
        normal = np.copysign(out_x / length, off_x), np.copysign(out_y / length, off_y)
        closing = -(step_x * normal[0] + step_y * normal[1])
        share = np.clip(share + (gap + _SUNK) / np.maximum(closing, 1e-6), 0, 1)
    hit = (abs(step_x) + abs(step_y) > _SKIN) & (closing > 0) & (gap < 0) & (share < 1)
    return hit, (x, y), normal


@wall.stage("start", "once")
def _check_speed(body: BodyView) -> dict[str, Value]:
    """An ordinary step is too long for a wall whose face is just short of where particles wrap."""
    field, (half_x, half_y) = body.field, _grown_half_sides(body)
    rooms = (
        np.where(period > 0, period / 2 - abs(middle - side / 2) + half, np.inf)
        for period, middle, side, half in zip(
            field.periods,
            (body.x, body.y),
            (field.width, field.height),
            (half_x, half_y),
            strict=True,
        )
    )
    return {"too_fast": field.max_speed > np.minimum(np.minimum(*rooms), SPEED_LIMIT)}


def _start_of_step(p: ParticleView, body: BodyView) -> Pair:
    """A step that wrapped round has a start on either side. This one leads to the wall first."""
    last, steps = (p.last_x, p.last_y), (p.x - p.last_x, p.y - p.last_y)
    middles, halves = (body.x, body.y), _grown_half_sides(body)
    sides, periods = (body.field.width, body.field.height), body.field.periods

    def along(axis: int, other: int) -> Value:
        way, period = np.copysign(1, steps[axis]), periods[axis]
        has_wrapped = (way * (sides[axis] / 2 - last[axis]) > period / 2) & (p.unbounded == 0)
        before = last[axis] + way * period
        # The share of the step after which it is level with the wall.
        gap = np.maximum(abs(last[other] - middles[other]) - halves[other], 0)
        level = np.minimum(gap / np.maximum(abs(steps[other]), 1e-6), 1)
        is_ahead = way * (before + level * steps[axis] - middles[axis]) < halves[axis]
        return np.where(has_wrapped & is_ahead, before, last[axis])

    return along(0, 1), along(1, 0)


@wall.stage("moved", when="too_fast", everywhere=True)
def _stop_the_fast(p: ParticleView, body: BodyView) -> Effect:
    """The law turns them round at the next step. A nearer wall still sees where they came from."""
    last_x, last_y = start = _start_of_step(p, body)
    hit, (x, y), _ = stop_at_wall(p, body, start)
    return Effect(where=hit, state={"x": x, "y": y, "last_x": last_x, "last_y": last_y})


@force(
    params={**_NO_NUMBERS, "angle": 0},
    boxed=True,
    reach=lambda _: _LEAST_HALF,
    formula="inside the box grown by 6 px: if v·ĥ < 0, v −= 2(v·ĥ)ĥ",
    use="Show a step that cannot be undone.",
    example={"body": "gate formula", "fx": "0.1*tanh(y/10)", "fy": "0", "range": "0"},
    options={"count-factor": "4", "size": "1.2 2.6", "render": "trails"},
)
def gate(p: ParticleView, body: BodyView) -> Effect:
    """A one-way door: particles pass along its heading and bounce back against it."""
    half_x, half_y = _grown_half_sides(body)
    against = np.minimum(p.vx * body.hx + p.vy * body.hy, 0)
    return Effect(
        where=(abs(p.x - body.x) < half_x) & (abs(p.y - body.y) < half_y),
        velocity=(p.vx - 2 * against * body.hx, p.vy - 2 * against * body.hy),
    )
