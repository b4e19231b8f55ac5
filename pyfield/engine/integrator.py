"""The move: cap the speed, advance, meet the edges, damp, and add the formation's motion."""

from __future__ import annotations

import numpy as np

from ..compiler.graph import Value
from ..compiler.kernel import Results, Source, is_tracing
from ..compiler.noise import noise
from ..core.world import MARGIN
from ..laws.effect import Pair
from ..limits import MAX_COORDINATE

EDGES = ("wrap", "bounce", "none", "periodic")
DAMPING, COOLING = 0.95, 0.972
DRIFT, WANDER, SPREAD, PULL = 0.02, 0.013, 0.0006, 0.06
# Farther from home than this, the pull stops growing, so that it cannot pass the speed limit.
_FARTHEST_HOME = 900.0
_CREST = 1 / 16
_FAR_SLOWING = 0.35
_AXES = (("x", "field.width"), ("y", "field.height"))


def move(source: Source, edges: str, terms: tuple[str, ...], has_held: bool) -> Results:
    """`terms` names the parts of the formation that are not 0, "wraps" if `_wraps` is wanted, and
    "unbounded" if the field has that column."""
    vx, vy, heat = map(source.column, ("vx", "vy", "heat"))
    squared, limit = vx * vx + vy * vy, source.number("field.max_speed")
    # Decaying for ever would reach the denormal numbers, which are many times slower.
    moving = squared > 1e-12
    if has_held:
        moving = moving & (source.column("holder") == 0)
    # Mostly nothing is too fast, and numpy can tell in one pass.
    if is_tracing() or not squared.max(initial=0) <= limit * limit:
        # A velocity that is not finite stops here, before it can reach the position.
        moving, cap = moving & (squared < np.inf), limit / np.maximum(np.sqrt(squared), limit)
        vx, vy = vx * cap, vy * cap
    columns: dict[str, Value] = {}
    wraps = []
    # What is far covers less of the page in a step.
    pace = 1 + _FAR_SLOWING * source.number("field.depth") * (source.column("z") - 1)
    for (axis, side), speed in zip(_AXES, (vx, vy), strict=True):
        size, speed = source.number(side), np.where(moving, speed, 0)
        stride = speed * pace
        position = ahead = source.column(axis) + stride
        if edges == "wrap":
            position, turns = wrapped(position, size)
            wraps.append(turns)
        elif edges == "periodic":
            position = _finite(position - size * np.floor(position / size))
            # Rounding can leave it a hair outside.
            position = np.where((position >= 0) & (position < size), position, 0)
        elif edges == "bounce":
            # Turning on the spot retraces the path exactly, so energy is kept. A mirror would not.
            under, over = position < 0, position > size
            position = np.clip(
                _finite(np.where(under | over, source.column(axis), position)), 0, size
            )
            speed = np.where(under, abs(speed), np.where(over, -abs(speed), speed))
            stride = speed * pace
        else:
            position = np.clip(_finite(position), -MAX_COORDINATE, MAX_COORDINATE)
        if "unbounded" in terms:
            position = np.where(source.column("unbounded") > 0, ahead, position)
        columns |= {axis: position, f"last_{axis}": position - stride}
        columns[f"v{axis}"] = speed * source.number("field.damping")
    if "wraps" in terms and wraps:
        columns["_wraps"] = wraps[0] + 3 * wraps[1]
        if "unbounded" in terms:
            columns["_wraps"] = np.where(source.column("unbounded") > 0, 0, columns["_wraps"])
    for name, term in (("wander", _wander), ("spread", _spread), ("pull", _pull)):
        if name in terms:
            dvx, dvy = term(source, columns["x"], columns["y"])
            columns |= {"vx": columns["vx"] + dvx, "vy": columns["vy"] + dvy}
    if is_tracing() or heat.any():
        columns["heat"] = np.where(heat > 1e-6, heat * COOLING, 0)
    return Results(columns)


def wrapped(position: Value, size: Value, margin: Value = MARGIN) -> Pair:
    """The position within the field and its margin, and how many times round that took."""
    period = size + 2 * margin
    turns = np.rint((position - size / 2) * (1 / period))
    return _finite(position - period * turns), turns


def shift(source: Source) -> Results:
    """Carry every particle along with a page that scrolls. Those that leave come in opposite."""
    columns: dict[str, Value] = {}
    by_depth = source.column("z") - source.number("field.still_depth")
    for axis, side in _AXES:
        old = source.column(axis)
        carried = old + source.number(f"field.shift_{axis}")
        slid = carried + source.number(f"field.slide_{axis}") * by_depth
        within, _ = wrapped(slid, source.number(side), _margin(source))
        new = np.where(source.column("unbounded") > 0, carried, within)
        columns |= {axis: new, f"last_{axis}": source.column(f"last_{axis}") + (new - old)}
    return Results(columns)


def add_shift(source: Source) -> Results:
    """Apart from `shift`, so that the painter has the totals without waiting for a GPU."""
    totals = {
        f"field.shifted_{axis}": source.number(f"field.shifted_{axis}")
        + source.number(f"field.shift_{axis}")
        for axis in "xy"
    }
    return Results(numbers=totals)


def _margin(source: Source) -> Value:
    return MARGIN * (1 - source.number("field.periodic"))


def _finite(position: Value) -> Value:
    # A user may have written NaN into the arrays. In numpy, one sum shows that none has.
    if not is_tracing() and abs(position.sum()) < np.inf:
        return position
    return np.where(abs(position) < np.inf, position, 0)


def _wander(source: Source, x: Value, y: Value) -> Pair:
    """Shear waves that repeat with the field: with no divergence, they cannot bunch particles."""
    t, (width, height) = source.number("field.step") / 60, (source.number(s) for _, s in _AXES)
    size = WANDER * source.number("field.wander") / _CREST
    beyond = 2 * _margin(source)
    across, down = x * (1 / (width + beyond)), y * (1 / (height + beyond))
    slant, own = _arches(across + down - t * 0.017), source.column("seed")
    tilt, drift = 7 / 6 / np.sqrt(width * width + height * height), source.number("field.drift")
    dvx = _arches(down + t * 0.013) + _arches(own * 31 + t * 0.03) + slant * (tilt * width)
    dvy = _arches(across + t * 0.011) + _arches(own * 57 + t * 0.023) - slant * (tilt * height)
    return dvx * (0.6 * size) + DRIFT * drift, dvy * (0.6 * size)


def _arches(turns: Value) -> Value:
    """`wave` times `_CREST`. Scaling a sum of them once saves numpy a pass for each."""
    phase = turns - np.rint(turns)
    return phase * (0.5 - abs(phase))


def _spread(source: Source, x: Value, y: Value) -> Pair:
    seed, rate = source.column("seed"), SPREAD * source.number("field.spread")
    to_x = noise(seed, 1.0) * source.number("field.width") - x
    to_y = noise(seed, 2.0) * source.number("field.height") - y
    far = _FARTHEST_HOME
    return rate * np.clip(to_x, -far, far), rate * np.clip(to_y, -far, far)


def _pull(source: Source, x: Value, y: Value) -> Pair:
    """Toward the first body that holds particles, which plays the role of "box" here."""
    dx, dy = source.number("box.origin_x") - x, source.number("box.origin_y") - y
    pull = source.number("field.pull") * source.number("field.has_holder")
    rate = PULL * pull / np.maximum(np.sqrt(dx * dx + dy * dy), 1)
    return rate * dx, rate * dy
