"""The points that `morph` sends particles to, as offsets from the centre of a box."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from ..laws import Array, Random

POINTS = 8192
_BAR_HEIGHTS = np.array([0.35, 0.6, 0.45, 0.8, 1.0])


def _polygon(t: Array, radii: list[float]) -> tuple[Array, Array]:
    turns = np.linspace(0, 1, len(radii) + 1)
    closed, angles = np.array([*radii, radii[0]]), math.tau * turns
    return np.interp(t, turns, closed * np.sin(angles)), np.interp(
        t, turns, -closed * np.cos(angles)
    )


def _polar(radius: Array | float, turns: Array) -> tuple[Array, Array]:
    return radius * np.cos(math.tau * turns), radius * np.sin(math.tau * turns)


def _heart(t: Array, _: Array) -> tuple[Array, Array]:
    a = math.tau * t
    height = 13 * np.cos(a) - 5 * np.cos(2 * a) - 2 * np.cos(3 * a) - np.cos(4 * a)
    return np.sin(a) ** 3, (-2.5 - height) / 16


def _bars(t: Array, u: Array) -> tuple[Array, Array]:
    ends = _BAR_HEIGHTS.cumsum()
    bar = np.searchsorted(ends, t * ends[-1]).clip(max=len(ends) - 1)
    return (bar + 0.15 + 0.7 * u) * 0.4 - 1, 1 - 2 * (ends[bar] - t * ends[-1])


# Each maps two numbers in [0, 1) into the square from -1 to 1.
MARKS: dict[str, Callable[[Array, Array], tuple[Array, Array]]] = {
    "circle": lambda t, _: _polar(1, t),
    "disc": lambda t, u: _polar(np.sqrt(t), u),
    "triangle": lambda t, _: _polygon(t, [1] * 3),
    "hexagon": lambda t, _: _polygon(t, [1] * 6),
    "star": lambda t, _: _polygon(t, [1, 0.42] * 5),
    "heart": _heart,
    "spiral": lambda t, _: _polar(np.sqrt(t), 3 * np.sqrt(t)),
    "wave": lambda t, _: (2 * t - 1, 0.5 * np.sin(2 * math.tau * t)),
    "bars": _bars,
}


def _samples() -> tuple[Array, Array, Array]:
    random = Random(1)
    return (np.arange(POINTS) + 0.5) / POINTS, random.uniform(POINTS), random.uniform(POINTS)


def mark_points(name: str, width: float, height: float) -> Array:
    t, u, _ = _samples()
    return np.asarray(np.array(MARKS[name](t, u)) * min(width, height) / 2)


def mask_points(mask: Array, width: float, height: float) -> Array:
    """Spread evenly over the opaque pixels, with the picture fitted inside the box."""
    t, u, v = _samples()
    rows, columns = mask.shape
    total = mask.cumsum(dtype=np.float64)
    row, column = np.divmod(np.searchsorted(total, t * total[-1]), columns)
    scale = min(width / columns, height / rows)
    return np.asarray(np.array((column + u - columns / 2, row + v - rows / 2)) * scale)


def outline_points(width: float, height: float, radius: float) -> Array:
    t, _, _ = _samples()
    quarter = np.linspace(0, 0.25, 9)
    corners = []
    for turn, (side_x, side_y) in enumerate(((1, 1), (-1, 1), (-1, -1), (1, -1))):
        x, y = _polar(radius, quarter + turn / 4)
        corners.append((x + side_x * (width / 2 - radius), y + side_y * (height / 2 - radius)))
    path = np.concatenate([*corners, np.array(corners[0])[:, :1]], axis=1)
    along = np.concatenate(([0], np.hypot(*np.diff(path)).cumsum()))
    return np.array([np.interp(t * along[-1], along, axis) for axis in path])
