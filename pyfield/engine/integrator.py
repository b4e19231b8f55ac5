"""The end of every step: cap the speed, move, damp, add ambient motion, wrap."""

from __future__ import annotations

import numpy as np

from ..compiler.graph import Value
from ..compiler.noise import noise
from ..compiler.stage import Results, Source, recipe
from ..forces.formations import Formation
from ..laws.effect import SPEED_LIMIT, Pair

DAMPING, COOLING, MARGIN = 0.95, 0.972, 10.0
DRIFT, WANDER, SPREAD, PULL = 0.02, 0.013, 0.0006, 0.06
# Farther from home than this, the pull stops growing, so that it cannot pass the speed limit.
_FARTHEST_HOME = 900.0
FIELD_UNIFORMS = ("t", "salt", "width", "height", "sink_x", "sink_y", *Formation._fields)


def wave(turns: Value) -> Value:
    """Within 6% of sin(2π·turns), at a fraction of the cost."""
    phase = turns - np.rint(turns)
    return phase * (8 - 16 * abs(phase))


@recipe
def integration(
    wanders: bool, spreads: bool, pulls: bool, has_held: bool, source: Source
) -> Results:
    x, y, vx, vy, heat = map(source.column, ("x", "y", "vx", "vy", "heat"))
    squared = vx * vx + vy * vy
    # Decaying for ever would reach the denormal numbers, which are many times slower. A
    # velocity that is not finite stops here too, before it can reach the position.
    moving = (squared > 1e-12) & (squared < np.inf)
    if has_held:
        moving = moving & (source.column("holder") == 0)
    cap = SPEED_LIMIT / np.maximum(np.sqrt(squared), SPEED_LIMIT)
    vx, vy = np.where(moving, vx * cap, 0), np.where(moving, vy * cap, 0)
    x = wrapped(x + vx, source.uniform("field.width"))
    y = wrapped(y + vy, source.uniform("field.height"))
    writes = {"x": x, "y": y, "last_x": x - vx, "last_y": y - vy}

    vx, vy = vx * DAMPING, vy * DAMPING
    for on, term in ((wanders, _wander), (spreads, _spread), (pulls, _pull)):
        if on:
            dvx, dvy = term(source, x, y)
            vx, vy = vx + dvx, vy + dvy
    heat = np.where(heat > 1e-6, heat * COOLING, 0)
    return Results({**writes, "vx": vx, "vy": vy, "heat": heat})


def wrapped(position: Value, size: Value) -> Value:
    period = size + 2 * MARGIN
    inside = position - period * np.rint((position - size / 2) * (1 / period))
    # A user may have written NaN into the arrays.
    return np.where(abs(inside) < np.inf, inside, 0)


def _wander(source: Source, x: Value, y: Value) -> Pair:
    """Shear waves that repeat with the field: with no divergence, they cannot bunch particles."""
    t, width, height = (source.uniform(f"field.{name}") for name in ("t", "width", "height"))
    size = WANDER * source.uniform("field.wander")
    across, down = x * (1 / (width + 2 * MARGIN)), y * (1 / (height + 2 * MARGIN))
    slant = wave(across + down - t * 0.017) * (
        0.7 * size / np.sqrt(width * width + height * height)
    )
    own = source.column("seed")
    drift = DRIFT * source.uniform("field.drift")
    dvx = wave(down + t * 0.013) * (0.6 * size) + wave(own * 31 + t * 0.03) * (0.6 * size)
    dvy = wave(across + t * 0.011) * (0.6 * size) + wave(own * 57 + t * 0.023) * (0.6 * size)
    return dvx + slant * width + drift, dvy - slant * height


def _spread(source: Source, x: Value, y: Value) -> Pair:
    seed, rate = source.column("seed"), SPREAD * source.uniform("field.spread")
    to_x = noise(seed, 1.0) * source.uniform("field.width") - x
    to_y = noise(seed, 2.0) * source.uniform("field.height") - y
    far = _FARTHEST_HOME
    return rate * np.clip(to_x, -far, far), rate * np.clip(to_y, -far, far)


def _pull(source: Source, x: Value, y: Value) -> Pair:
    dx, dy = source.uniform("field.sink_x") - x, source.uniform("field.sink_y") - y
    rate = PULL * source.uniform("field.pull") / np.maximum(np.sqrt(dx * dx + dy * dy), 1)
    return rate * dx, rate * dy
