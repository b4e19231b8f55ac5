"""Project a scene onto a box of the canvas, and keep its run in view."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import PyfieldError
from ..markup.readers import Reader, between, numbers, one_of, optional
from ..markup.values import quote, read_angle, read_flag
from .arrays import Floats
from .quantities import DURATIONS, TIMES, quantity

Box = tuple[float, ...]  # Left, top, width and height.

_FILL = 0.8  # How much of the box a fitted run takes up.
_FARTHEST_EASED = 1_000  # In margins. Easing back from a runaway would take many seconds.
_DISTANCE = 3.5  # From the eye to the middle, in radii of the run.


@dataclass(frozen=True)
class ViewSettings:
    view: str = "side"
    yaw: float = 30.0
    pitch: float = 22.0
    zoom: float = 1.0
    scale: float | None = None
    center: tuple[float, ...] | None = None
    orbit: bool = True
    arrows: bool = True
    grid: bool = True
    speed: float = 1.0
    loop: float = 0.0


def _read_pitch(value: object) -> float:
    if abs(pitch := read_angle(value)) > 90:
        raise PyfieldError(f"{quote(value)} is not between -90 and 90 degrees")
    return pitch


VIEW_READERS: dict[str, Reader[Any]] = {
    "view": one_of("view", "side", "above", "perspective"),
    "yaw": read_angle,
    "pitch": _read_pitch,
    "zoom": between(0.01, 100),
    "scale": optional(between(1e-30, 1e30)),
    "center": optional(numbers(3)),
    "orbit": read_flag,
    "arrows": read_flag,
    "grid": read_flag,
    "speed": quantity(0, 1e9, TIMES, {}),
    "loop": quantity(0, 1e15, DURATIONS, {}),
}


class Framing:
    """A box around everywhere the movers have been. It only grows, so the view comes to rest."""

    def __init__(self) -> None:
        self.corners = np.array([[-1.0] * 3, [1.0] * 3])
        self.arrived = True
        self._wanted: Floats | None = None

    def forget(self) -> None:
        self._wanted = None

    def include(self, points: Floats, ease: float) -> None:
        """Take in `points` (axis, point), and move `ease` of the way there."""
        if not points.size:
            self.arrived = True
            return
        low, high = np.fmin.reduce(points, axis=1), np.fmax.reduce(points, axis=1)
        if self._wanted is not None:
            low, high = np.minimum(low, self._wanted[0]), np.maximum(high, self._wanted[1])
        self._wanted = np.array([low, high])
        spare = 0.05 * (high - low).max() or 1.0
        goal = np.array([low - spare, high + spare])
        if abs(self.corners - goal).max() > _FARTHEST_EASED * spare:
            self.corners = goal
        self.corners += ease * (goal - self.corners)
        self.arrived = bool(abs(goal - self.corners).max() < 0.01 * spare)


class Camera:
    """`scale` is in pixels per metre, at the depth of `center`."""

    def __init__(self, settings: ViewSettings, box: Box, framing: Framing) -> None:
        self.box = box
        self.perspective = settings.view == "perspective"
        angles = {"side": (0, 0), "above": (0, 90)}.get(settings.view)
        yaw, pitch = map(math.radians, angles or (settings.yaw, settings.pitch))
        ahead = np.array([-math.sin(yaw), math.cos(yaw), 0])
        up = np.array([0, 0, 1])
        right = np.array([math.cos(yaw), math.sin(yaw), 0])
        down = -(ahead * math.sin(pitch) + up * math.cos(pitch))
        self.axes = np.array([right, down, ahead * math.cos(pitch) - up * math.sin(pitch)])

        low, high = framing.corners
        self.center = np.array(settings.center or (low + high) / 2)
        half = np.maximum(np.maximum(high - self.center, self.center - low), 1e-30)
        self.radius = math.hypot(*half)
        # A sphere looks the same from all sides, so orbiting does not zoom.
        spans = [self.radius * _FILL * 1.1] * 2 if self.perspective else abs(self.axes[:2]) @ half
        fitted = _FILL / 2 * min(max(box[2], 1) / spans[0], max(box[3], 1) / spans[1])
        self.scale: float = (settings.scale or float(fitted)) * settings.zoom
        if settings.scale:
            self.radius = max(min(box[2:]), 1) / 2 / settings.scale

    @property
    def cell(self) -> float:
        """A round number of metres that is 40 to 100 pixels long."""
        least = 40 / self.scale
        decade = 10.0 ** math.floor(math.log10(least))
        return next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= least * 0.999)

    def project(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """Pixel x and y of `points` (axis, point), and how near each looks: 1 in the middle."""
        x, y, depth = self.axes @ (points - self.center[:, None])
        near = np.ones_like(depth)
        if self.perspective:
            away = 1 + depth / (_DISTANCE * self.radius)
            near = 1 / np.where(away > 0.2, away, np.nan)  # NaN: at or behind the eye.
        left, top, width, height = self.box
        return (
            left + width / 2 + x * near * self.scale,
            top + height / 2 + y * near * self.scale,
            near,
        )

    def sees(self, x: Floats, y: Floats) -> Any:
        left, top, width, height = self.box
        return (abs(x - left - width / 2) <= width / 2 + 1) & (
            abs(y - top - height / 2) <= height / 2 + 1
        )
