"""The marks that `morph` can draw. Each maps two numbers in [0, 1) into the square from -1 to 1."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ..laws import Pair, Table, Value

_BAR_HEIGHTS = np.array([0.35, 0.6, 0.45, 0.8, 1.0])
_BAR_ENDS = _BAR_HEIGHTS.cumsum().tolist()


def _polygon(radii: list[float]) -> Callable[[Value, Value], Pair]:
    closed, angles = np.array([*radii, radii[0]]), np.linspace(0, math.tau, len(radii) + 1)
    corners = Table(np.column_stack((closed * np.sin(angles), -closed * np.cos(angles))))
    return lambda t, _: corners.sample(t)


def _polar(radius: Value, turns: Value) -> Pair:
    return radius * np.cos(math.tau * turns), radius * np.sin(math.tau * turns)


def _heart(t: Value, _: Value) -> Pair:
    cos, sin = _polar(1, t)
    # 13 cos a − 5 cos 2a − 2 cos 3a − cos 4a, in powers of cos a.
    height = 4 + cos * (19 - cos * (2 + 8 * cos * (1 + cos)))
    return sin * sin * sin, (-2.5 - height) / 16


def _bars(t: Value, u: Value) -> Pair:
    along, bar, end = t * _BAR_ENDS[-1], 0 * t, 0 * t + _BAR_ENDS[0]
    for before, after in pairwise(_BAR_ENDS):
        bar, end = bar + (along > before), np.where(along > before, after, end)
    return (bar + 0.15 + 0.7 * u) * 0.4 - 1, 1 - 2 * (end - along)


MARKS: dict[str, Callable[[Value, Value], Pair]] = {
    "circle": lambda t, _: _polar(1, t),
    "disc": lambda t, u: _polar(np.sqrt(t), u),
    "triangle": _polygon([1] * 3),
    "hexagon": _polygon([1] * 6),
    "star": _polygon([1, 0.42] * 5),
    "heart": _heart,
    "spiral": lambda t, _: _polar(np.sqrt(t), 3 * np.sqrt(t)),
    "wave": lambda t, _: (2 * t - 1, 0.5 * _polar(1, 2 * t)[1]),
    "bars": _bars,
}


def outline(t: Value, width: Value, height: Value, radius: Value) -> Pair:
    """Evenly along a rounded box, from its centre. Each quarter is a mirror image of the first."""
    flat_x, flat_y = np.maximum(width / 2 - radius, 0), np.maximum(height / 2 - radius, 0)
    quarter, arc = np.floor(4 * t), math.pi / 2 * radius
    along = (4 * t - quarter) * (flat_y + arc + flat_x)
    cos, sin = _polar(radius, np.clip((along - flat_y) / arc, 0, 1) / 4)
    x = flat_x + cos - np.maximum(along - flat_y - arc, 0)
    y = np.minimum(along, flat_y) + sin
    return np.where(quarter % 2 == 0, x, -x), np.where(quarter < 2, y, -y)
