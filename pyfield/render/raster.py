"""Paint a picture with numpy, with the same fades as the browser's painters (web/paint)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .film import Reals, rgb
from .sketch import Points, Segments, Sprites

Indices = NDArray[np.intp]

LEAST_FEATHER = 0.7
LEAST_ALPHA = 1 / 255
CELLS_AT_ONCE = 1_000_000
TEXTURE_SIDE = 256


class Cell(NamedTuple):
    """One shape of an atlas, stretched to `extent` times the radius on either side."""

    # A square of premultiplied RGBA from 0 to 1. A tinted cell uses only the alpha.
    texels: Reals
    extent: tuple[float, float]
    tinted: bool

    def sample(self, columns: int, rows: int, u: Reals, v: Reals) -> Reals:
        """Shrink it to this size, and interpolate at `u` and `v`, which run from -1 to 1."""
        blocks = self.texels.reshape(rows, TEXTURE_SIDE // rows, columns, -1, 4)
        level = np.pad(blocks.mean(axis=(1, 3)), ((1, 2), (1, 2), (0, 0)))
        x, right = np.divmod(np.clip((u + 1) * columns / 2 + 0.5, 0, columns + 1), 1)
        y, below = np.divmod(np.clip((v + 1) * rows / 2 + 0.5, 0, rows + 1), 1)
        i, j, right, below = y.astype(np.intp), x.astype(np.intp), right[:, None], below[:, None]
        upper = level[i, j] * (1 - right) + level[i, j + 1] * right
        lower = level[i + 1, j] * (1 - right) + level[i + 1, j + 1] * right
        return np.asarray(upper * (1 - below) + lower * below)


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

    def __init__(self, width: int, height: int, scale: float, adds: bool = False) -> None:
        self.width, self.height, self.scale, self.adds = width, height, scale, adds
        self._pixels = np.zeros((width * height, 4), np.float32)

    def rgba(self) -> NDArray[np.uint8]:
        """Rows of straight RGBA."""
        straight = self._pixels.copy()
        straight[:, :3] /= np.maximum(straight[:, 3:], 1e-6)
        return (
            np.rint(255 * np.clip(straight, 0, 1))
            .astype(np.uint8)
            .reshape(self.height, self.width, 4)
        )

    def lay(self, pixels: Reals, adds: bool) -> None:
        """Lay premultiplied RGBA over all of it, as light or as ink."""
        top = pixels.reshape(-1, 4).astype(np.float32)
        self._pixels = top + self._pixels * (1 - (top if adds else top[:, 3:]))

    def add(self, pixels: Reals) -> None:
        self._pixels = np.minimum(self._pixels + pixels.reshape(-1, 4), 1)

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
            alpha = cover**2 * np.minimum(1, points.alpha[i])
            self._blend(across, down, rgb(points.color[i]), alpha, not points.covers)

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
        alpha0, alpha1 = np.clip(segments.alpha0, 0, 1), np.clip(segments.alpha1, 0, 1)
        # A hairline shares each stop's ink between two pixels, and its ends are cut along v.
        ink = thickness / abs(along_u)
        hairline = (thickness <= 1) & (ink * np.maximum(alpha0, alpha1) <= 1)
        opacity = np.where(hairline, ink, np.minimum(thickness, 1))
        overhang = np.where(hairline, 0, half * abs(along_v))
        spread = np.where(hairline, 1, half / abs(along_u))
        u_size = np.where(steep, self.height, self.width)
        first, stops = _span(np.minimum(u0, u1) - overhang, np.maximum(u0, u1) + overhang, u_size)
        for i, stop, offset in _cells(stops, np.floor(2 * spread) + 1):
            u = first[i] + stop
            middle = v0[i] + (u - u0[i]) * along_v[i] / along_u[i]
            v = np.ceil(middle - spread[i]) + offset
            progress = ((u - u0[i]) * along_u[i] + (v - v0[i]) * along_v[i]) / length[i]
            progress = np.where(hairline[i], (u - u0[i]) / (u1[i] - u0[i]), progress)
            cover = np.clip(half[i] * (1 - abs(v - middle) / spread[i]), 0, 1)
            before_end = u < np.maximum(u0[i], u1[i])
            cover *= np.where(hairline[i], before_end, (progress >= 0) & (progress < 1))
            alpha = (alpha0[i] + (alpha1[i] - alpha0[i]) * progress) * opacity[i]
            x, y = np.where(steep[i], [v, u], [u, v])
            self._blend(x, y, rgb(segments.color[i]), cover * alpha, not segments.covers)

    def sprites(self, sprites: Sprites, atlas: Sequence[Cell]) -> None:
        """The last cell stands for any shape that the atlas lacks."""
        known = (sprites.shape >= 0) & (sprites.shape < len(atlas))
        shape = np.where(known, sprites.shape, len(atlas) - 1).astype(np.intp)
        size = np.array([cell.extent for cell in atlas])[shape].T * sprites.radius * self.scale
        size[1] *= abs(sprites.flip)
        # What is thinner than a pixel is painted a pixel thick, and fainter.
        half = np.maximum(size, 0.5)
        alpha = np.minimum(1, sprites.alpha) * (size / half).prod(axis=0) * (size[0] > 0)
        # The smallest power of two that gives each pixel a texel.
        texels = 2 ** np.ceil(np.log2(np.minimum(2 * half, TEXTURE_SIDE)))
        _, level = np.unique([shape, *np.nan_to_num(texels)], axis=1, return_inverse=True)
        x, y = sprites.x * self.scale - 0.5, sprites.y * self.scale - 0.5
        cos, sin = np.cos(sprites.angle), np.sin(sprites.angle)
        wide, tall = half + half / texels
        reach_x, reach_y = abs(cos) * wide + abs(sin) * tall, abs(sin) * wide + abs(cos) * tall
        left, columns = _span(x - reach_x, x + reach_x, self.width)
        top, rows = _span(y - reach_y, y + reach_y, self.height)
        for i, column, row in _cells(columns, rows * (alpha > LEAST_ALPHA)):
            across, down = left[i] + column, top[i] + row
            dx, dy = across - x[i], down - y[i]
            u = (dx * cos[i] + dy * sin[i]) / half[0, i]
            v = (dy * cos[i] - dx * sin[i]) / np.copysign(half[1, i], sprites.flip[i])
            color, cover, levels = rgb(sprites.color[i]), np.zeros(len(i)), level.ravel()[i]
            for each in np.unique(levels):
                some = np.flatnonzero(levels == each)
                cell, (level_columns, level_rows) = atlas[shape[i[some[0]]]], texels[:, i[some[0]]]
                sample = cell.sample(int(level_columns), int(level_rows), u[some], v[some])
                cover[some] = sample[:, 3]
                if not cell.tinted:
                    color[some] = sample[:, :3] / np.maximum(sample[:, 3:], 1e-6)
            # Emoji and images are ink, also among light.
            is_light = np.array([cell.tinted for cell in atlas])[shape[i]] & (not sprites.covers)
            self._blend(across, down, color, cover * alpha[i], is_light)

    def _blend(self, x: Reals, y: Reals, color: Reals, alpha: Reals, is_light: Any) -> None:
        """Lay fragments over the pixels as if one after another: later ones dim earlier ones.

        Ink dims every channel by its alpha. Light dims each by what it adds to that channel.
        """
        inside = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
        kept = np.flatnonzero(inside & (alpha >= LEAST_ALPHA / 2))
        if kept.size == 0:
            return
        pixel = y[kept].astype(np.intp) * self.width + x[kept].astype(np.intp)
        order = np.argsort(pixel, kind="stable")
        pixel, kept = pixel[order], kept[order]
        ink = np.ones((kept.size, 4))
        ink[:, :3] = color[kept]
        ink *= np.minimum(alpha[kept, None].astype(np.float64), 1 - 1e-6)
        dimming = ink[:, 3:]
        if self.adds:
            dimming = np.where(np.broadcast_to(is_light, x.shape)[kept, None], ink, dimming)

        starts = np.flatnonzero(np.diff(pixel, prepend=-1))
        counts = np.diff(starts, append=pixel.size)
        log_clear = np.log1p(-np.minimum(dimming, 1 - 1e-6))
        running = np.cumsum(log_clear, axis=0)
        showing = np.exp(np.repeat(running[starts + counts - 1], counts, axis=0) - running)
        under = self._pixels[pixel[starts]] * np.exp(np.add.reduceat(log_clear, starts))
        self._pixels[pixel[starts]] = under + np.add.reduceat(ink * showing, starts)
