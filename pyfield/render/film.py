"""The light that particles leave behind, in numpy, as web/paint/raster/trails.ts keeps it."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .sketch import Strokes

Reals = NDArray[np.floating]

# Over the length of a trail, its light falls by a factor of e this many times.
FADES = 5
MOST_LIGHT = 3
_SPACING, _LONGEST, _WIDEST = 0.7, 2048, 64
_DOTS_AT_ONCE = 1_000_000


def rgb(packed: Reals) -> Reals:
    return np.asarray((packed.astype(np.intp)[:, None] >> [0, 8, 16] & 255) / 255)


def light_of(packed: Reals, adds: bool) -> Reals:
    """What colours add to each channel as light, or take from it as ink, and an alpha of 1."""
    color = rgb(packed)
    return np.column_stack((color if adds else 1 - color, np.ones(len(color))))


def toned(light: Reals, adds: bool) -> Reals:
    """Premultiplied RGBA, in which each channel rises quickly with its light, and then slowly."""
    share = np.minimum(light / MOST_LIGHT, 1)
    pixels = (np.minimum(4 * share, 1) + share) / 2
    if not adds:
        pixels[..., :3] = pixels[..., 3:] - pixels[..., :3]
    return np.asarray(pixels)


def scatter(cells: Reals, x: Reals, y: Reals, light: Reals, amount: Reals) -> None:
    """Share each amount of light between the four cells around its place."""
    rows, columns, _ = cells.shape
    kept = np.flatnonzero((x >= 0) & (x < columns - 1) & (y >= 0) & (y < rows - 1) & (amount > 0))
    (column, right), (row, below) = np.divmod(x[kept], 1), np.divmod(y[kept], 1)
    first = row.astype(np.intp) * columns + column.astype(np.intp)
    places = (first + np.array([[0], [1], [columns], [columns + 1]])).ravel()
    shares = np.array([1 - below, below])[:, None] * [1 - right, right] * amount[kept]
    for channel in range(4):
        weights = (shares * light[kept, channel]).ravel()
        cells[..., channel] += np.bincount(places, weights, rows * columns).reshape(rows, columns)


class Film:
    """It has `scale` pixels for each of the field's, and a spare one on every side."""

    def __init__(self, width: int, height: int, scale: float) -> None:
        self._light: Reals = np.zeros((height + 2, width + 2, 4), np.float32)
        self._scale = scale
        # The field's step when light was last laid.
        self.step = -np.inf

    def fade(self, step: float, trail: float) -> None:
        self._light = np.minimum(self._light, MOST_LIGHT)
        self._light *= np.exp(FADES * (self.step - step) / trail)
        self.step = step

    def lay(self, strokes: Strokes, adds: bool) -> None:
        """Each stroke becomes rows of dots, no more than a pixel apart."""
        x0, y0, x1, y1, width = (column * self._scale for column in strokes[:5])
        dx, dy, width = x1 - x0, y1 - y0, np.minimum(width, _WIDEST)
        length = np.hypot(dx, dy)
        shows = (strokes.alpha > 0) & (length > 0.002) & (length < _LONGEST) & (width > 0)
        stops, threads = np.ceil(length / _SPACING), np.ceil(width)
        dots = np.where(shows, stops * threads, 0).astype(np.intp)
        ends = np.cumsum(dots)
        for start in range(0, dots.sum(), _DOTS_AT_ONCE):
            dot = np.arange(start, min(start + _DOTS_AT_ONCE, ends[-1]))
            i = np.searchsorted(ends, dot, side="right")
            thread, stop = np.divmod(dot - (ends - dots)[i], stops[i])
            along = (stop + 0.5) / stops[i]
            across = ((thread + 0.5) / threads[i] - 0.5) * width[i] / length[i]
            x, y = x0[i] + dx[i] * along - dy[i] * across, y0[i] + dy[i] * along + dx[i] * across
            amount = np.minimum(strokes.alpha[i], 1) * length[i] * width[i] / dots[i]
            scatter(self._light, x + 0.5, y + 0.5, light_of(strokes.color[i], adds), amount)

    def shown(self, adds: bool) -> Reals:
        return toned(self._light[1:-1, 1:-1], adds)
