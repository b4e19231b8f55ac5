"""Paint a picture with numpy, with the same fades as the browser's painters (web/paint)."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .sketch import Points, Segments

Reals = NDArray[np.floating]
Indices = NDArray[np.intp]

LEAST_FEATHER = 0.7
LEAST_ALPHA = 1 / 255
CELLS_AT_ONCE = 1_000_000


def _cells(columns: Reals, rows: Reals) -> Iterator[tuple[Indices, Indices, Indices]]:
    """Every (shape, column, row) of each shape's box, in order, in batches that fit in memory."""
    drawn = np.flatnonzero((columns > 0) & (rows > 0))
    widths = columns[drawn].astype(np.intp)
    sizes = widths * rows[drawn].astype(np.int64)
    ends, total = np.cumsum(sizes), int(sizes.sum())
    for start in range(0, total, CELLS_AT_ONCE):
        cell = np.arange(start, min(start + CELLS_AT_ONCE, total), dtype=np.int64)
        box = np.searchsorted(ends, cell, side="right")
        row, column = np.divmod(cell - (ends - sizes)[box], widths[box])
        yield drawn[box], column.astype(np.intp), row.astype(np.intp)


def _span(low: Reals, high: Reals, size: int | Indices) -> tuple[Reals, Reals]:
    """The first pixel from `low` to `high` that is on the canvas, and how many there are."""
    first = np.maximum(0, np.ceil(low))
    return first, np.minimum(size - 1, np.floor(high)) - first + 1


class Canvas:
    """Premultiplied RGBA from 0 to 1, with `scale` pixels for each of the field's."""

    def __init__(self, width: int, height: int, scale: float) -> None:
        self.width, self.height, self.scale = width, height, scale
        self._pixels = np.zeros((width * height, 4), np.float32)

    def rgba(self) -> NDArray[np.uint8]:
        """Rows of straight RGBA."""
        straight = self._pixels.copy()
        straight[:, :3] /= np.maximum(straight[:, 3:], 1e-6)
        return np.rint(255 * straight).astype(np.uint8).reshape(self.height, self.width, 4)

    def points(self, points: Points) -> None:
        x, y = points.x * self.scale - 0.5, points.y * self.scale - 0.5
        radius = points.radius * self.scale
        feather = np.maximum(LEAST_FEATHER, points.softness * radius)
        outer, inner = radius + feather, np.maximum(0, radius - feather)
        left, columns = _span(x - outer, x + outer, self.width)
        top, rows = _span(y - outer, y + outer, self.height)
        for i, column, row in _cells(columns, rows * (points.alpha > LEAST_ALPHA)):
            across, down = left[i] + column, top[i] + row
            room = outer[i] ** 2 - (across - x[i]) ** 2 - (down - y[i]) ** 2
            cover = np.clip(room / (outer[i] ** 2 - inner[i] ** 2), 0, 1)
            self._blend(across, down, points.color[i], cover**2 * np.minimum(1, points.alpha[i]))

    def segments(self, segments: Segments) -> None:
        """Walks along each segment's longer axis, u, and covers the few pixels across it, in v."""
        x0, y0, x1, y1 = (column * self.scale - 0.5 for column in segments[:4])
        steep = abs(y1 - y0) > abs(x1 - x0)
        u0, v0, u1, v1 = np.where(steep, [y0, x0, y1, x1], [x0, y0, x1, y1])
        length = np.hypot(u1 - u0, v1 - v0)
        length[length <= 0.01] = np.nan  # too short to have a direction, so not drawn
        along_u, along_v = (u1 - u0) / length, (v1 - v0) / length
        thickness = segments.width * self.scale
        half = np.maximum(thickness, 1) / 2 + 0.5
        overhang, spread = half * abs(along_v), half / abs(along_u)
        alpha0, alpha1 = np.minimum(1, segments.alpha0), np.minimum(1, segments.alpha1)
        u_size = np.where(steep, self.height, self.width)
        first, stops = _span(np.minimum(u0, u1) - overhang, np.maximum(u0, u1) + overhang, u_size)
        for i, stop, offset in _cells(stops, np.floor(2 * spread) + 1):
            u = first[i] + stop
            middle = v0[i] + (u - u0[i]) * along_v[i] / along_u[i]
            v = np.ceil(middle - spread[i]) + offset
            progress = ((u - u0[i]) * along_u[i] + (v - v0[i]) * along_v[i]) / length[i]
            cover = np.clip(half[i] - abs((v - middle) * along_u[i]), 0, 1)
            cover *= (progress >= 0) & (progress < 1)
            alpha = (alpha0[i] + (alpha1[i] - alpha0[i]) * progress) * np.minimum(thickness[i], 1)
            x, y = np.where(steep[i], [v, u], [u, v])
            self._blend(x, y, segments.color[i], cover * alpha)

    def _blend(self, x: Reals, y: Reals, color: Reals, alpha: Reals) -> None:
        """Lay fragments over the pixels as if one after another: later ones dim earlier ones."""
        inside = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
        kept = np.flatnonzero(inside & (alpha >= LEAST_ALPHA / 2))
        if kept.size == 0:
            return
        pixel = y[kept].astype(np.intp) * self.width + x[kept].astype(np.intp)
        order = np.argsort(pixel, kind="stable")
        pixel, kept = pixel[order], kept[order]
        opacity = np.minimum(alpha[kept].astype(np.float64), 1 - 1e-6)

        starts = np.flatnonzero(np.diff(pixel, prepend=-1))
        counts = np.diff(starts, append=pixel.size)
        log_clear = np.log1p(-opacity)
        running = np.cumsum(log_clear)
        showing = opacity * np.exp(np.repeat(running[starts + counts - 1], counts) - running)

        ink = np.ones((kept.size, 4))
        ink[:, :3] = (color[kept].astype(np.intp)[:, None] >> [0, 8, 16] & 255) / 255
        under = self._pixels[pixel[starts]] * np.exp(np.add.reduceat(log_clear, starts))[:, None]
        self._pixels[pixel[starts]] = under + np.add.reduceat(ink * showing[:, None], starts)
