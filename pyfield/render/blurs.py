"""Bloom and maps of density in numpy, with the sums of web/paint/blurs.js.

Each gives a small image of premultiplied RGBA from 0 to 1, and the box in the field that it covers.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from .film import FADES, Reals, light_of, rgb, scatter, toned
from .sketch import Density, Picture, Points, Segments, Sprites, Strokes

_BLOOM_CELL, _WIDENING = 8, (1.1, 1.1)
_GAIN_OF_LIGHT, _GAIN_OF_INK = 0.55, 0.08
_LONGEST_STRETCH = 30
_MIDDLE = 2


class Layer(NamedTuple):
    pixels: Reals
    box: tuple[float, float, float, float]


class _Grid:
    def __init__(self, size: tuple[float, float], side: float, cells: int, margin: int) -> None:
        unit = side * cells
        columns, rows = (cells * (math.ceil(length / unit) + 2 * margin) for length in size)
        self.side, self._corner = side, -margin * unit
        self.box = (self._corner, self._corner, columns * side, rows * side)
        self.cells: Reals = np.zeros((rows, columns, 4), np.float32)

    def add(self, x: Reals, y: Reals, light: Reals, area: Reals) -> None:
        x, y = ((axis - self._corner) / self.side - 0.5 for axis in (x, y))
        amount = area / self.side**2
        scatter(self.cells, x, y, light, np.where((amount > 0) & (amount < 1e3), amount, 0))

    def add_spots(self, x: Reals, y: Reals, radius: Reals, light: Reals, alpha: Reals) -> None:
        self.add(x, y, light, np.minimum(alpha, 1) * np.pi * radius**2)

    def add_lines(self, lines: Segments | Strokes, stretch: float, adds: bool) -> None:
        x0, y0, x1, y1, width, color, alpha = lines[:7]
        own = np.nan_to_num(np.hypot(x0 - x1, y0 - y1))
        # A path curves away from a long straight line.
        longer = np.maximum(np.minimum(stretch, 4 * self.side / own), 1)
        dx, dy, length = (x0 - x1) * longer, (y0 - y1) * longer, own * longer
        stops = np.minimum(np.ceil(length / self.side / 2), 16)
        i = np.repeat(np.arange(len(stops)), stops.astype(np.intp))
        along = (np.arange(len(i)) - (np.cumsum(stops) - stops)[i] + 0.5) / stops[i]
        # A lone, fast particle would otherwise be a blot.
        lit = np.maximum(np.minimum(own * stretch, 12 * self.side), own)
        area = np.minimum(alpha[i], 1) * lit[i] * width[i] / stops[i]
        self.add(x1[i] + dx[i] * along, y1[i] + dy[i] * along, light_of(color[i], adds), area)


def _blurred(cells: Reals) -> Reals:
    padded = np.pad(cells, ((1, 1), (1, 1), (0, 0)))
    down = padded[:-2] + 2 * padded[1:-1] + padded[2:]
    return np.asarray((down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]) / 16)


def stretched(pixels: Reals, rows: Reals, columns: Reals) -> Reals:
    """Interpolate at these places, which count from the image's corner in its own pixels."""
    for axis, places in enumerate((rows, columns)):
        last = pixels.shape[axis] - 1
        first, share = np.divmod(np.clip(places - 0.5, 0, last), 1)
        near, far = (pixels.take(first.astype(np.intp) + i, axis, mode="clip") for i in (0, 1))
        pixels = near + (far - near) * share.astype(np.float32).reshape(-1, *[1] * (2 - axis))
    return pixels


def _enlarged(cells: Reals, factor: int) -> Reals:
    rows, columns = ((np.arange(factor * length) + 0.5) / factor for length in cells.shape[:2])
    return stretched(cells, rows, columns)


def _widened(cells: Reals, gains: tuple[float, ...]) -> Reals:
    rows, columns, _ = cells.shape
    half = _blurred(gains[0] * cells.reshape(rows // 2, 2, columns // 2, 2, 4).mean(axis=(1, 3)))
    return cells + _enlarged(_widened(half, gains[1:]) if gains[1:] else _blurred(half), 2)


def bloom(picture: Picture, size: tuple[float, float]) -> Layer:
    grid, light = _Grid(size, _BLOOM_CELL, 4, 2), picture.light
    adds = light.adds > 0
    discs: list[Points | Sprites] = [*picture.points, *picture.sprites]
    for spots in discs:
        if not spots.covers:
            grid.add_spots(spots.x, spots.y, spots.radius, light_of(spots.color, adds), spots.alpha)
    for segments in picture.segments:
        if not segments.covers:
            grid.add_lines(segments, 1, adds)
    for strokes in picture.strokes:
        grid.add_lines(strokes, min(light.trail / FADES, _LONGEST_STRETCH), adds)
    cells = _widened(_blurred(grid.cells), _WIDENING)
    # Spread thin, a colour would look grey, so it is made deeper.
    cells[..., :3] *= cells[..., :3] / np.maximum(cells[..., :3].max(axis=2, keepdims=True), 1e-9)
    # Faint light counts for more than its share, and the faintest for nothing.
    alpha = np.maximum(cells[..., 3:], 0.012)
    shown = light.bloom * (_GAIN_OF_LIGHT if adds else _GAIN_OF_INK) * (alpha - 0.012)
    return Layer(toned(cells * (shown / np.sqrt(alpha + 0.05) / alpha), adds), grid.box)


def density_map(mark: Density, ramp: Reals, size: tuple[float, float]) -> Layer:
    grid = _Grid(size, max(mark.spread, 4), 1, 4)
    grid.add_spots(mark.x, mark.y, mark.radius, np.ones((len(mark.x), 4)), mark.alpha)
    density = _enlarged(_blurred(_blurred(grid.cells[..., 3:])), 3)[..., 0]
    level = density / (density + _MIDDLE)
    inside = np.clip((density - mark.low) / (mark.high - mark.low), 0, 1)
    alpha = inside * (2 - inside) * (0.4 + 0.55 * level)
    stops = np.linspace(0, 1, len(ramp))
    channels = [np.interp(2.5 * level - 1.25, stops, channel) for channel in rgb(ramp).T]
    return Layer(np.dstack([*channels, np.ones_like(alpha)]) * alpha[..., None], grid.box)
