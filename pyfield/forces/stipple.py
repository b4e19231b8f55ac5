"""A picture as an even pattern of dots, fine enough for its thinnest strokes."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..laws import Array, Random

# In pixels.
_FINEST, _COARSEST = 1.35, 3.8
_DOTS_ACROSS_A_STROKE = 3.4
# The distance between rows, in a pattern of triangles with sides of 1.
_ROW = math.sqrt(3) / 2
_JITTER = 0.3
# Colours this close are the same one, as JPEG stores it.
_SAME = 24


class Picture(NamedTuple):
    # Rows of red, green, blue and opacity.
    pixels: Array
    # Its left, top, width and height, as shares of the body's box. None fits it inside.
    within: tuple[float, ...] | None = None
    colored: bool = True

    def frame(self, width: float, height: float) -> tuple[float, float, float, float]:
        """Where it is in a box of that size, from the centre."""
        if self.within:
            left, top, across, down = self.within
            return (left - 0.5) * width, (top - 0.5) * height, across * width, down * height
        rows, columns = self.pixels.shape[:2]
        scale = min(width / columns, height / rows)
        return -columns * scale / 2, -rows * scale / 2, columns * scale, rows * scale


class Dots(NamedTuple):
    """From left to right. Places are from the centre of the box, and colours in three rows."""

    x: Array
    y: Array
    radius: Array
    color: Array
    spacing: float


def without_ground(pixels: Array) -> Array:
    """An opaque picture with one colour all round is a mark on a ground. Any other is a photo."""
    rim = np.concatenate((pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1])).astype(np.int16)
    ground = np.sort(rim, axis=0)[len(rim) // 2]
    mark = abs(pixels - ground).max(axis=2) > _SAME
    is_plain = (abs(rim - ground).max(axis=1) <= _SAME).mean() > 0.9
    if pixels[..., 3].min() < 128 or not is_plain or not mark.any():
        return pixels
    return np.dstack((pixels[..., :3], pixels[..., 3] * mark))


def stipple(picture: Picture, width: float, height: float, most: int) -> Dots:
    left, top, across, down = picture.frame(max(width, 1), max(height, 1))
    alpha = picture.pixels[..., 3].astype(np.float32) / 255
    rows, columns = alpha.shape
    solid = alpha / max(float(alpha.max()), 1e-6)
    pixel = math.sqrt(across * down / solid.size)
    area = float(solid.sum()) * pixel * pixel
    edges = sum(float(abs(np.diff(solid, axis=axis)).sum()) for axis in (0, 1)) * pixel
    stroke = 2 * area / edges if edges else math.inf
    # Colours may hold detail that the outline does not show, so a small picture gets small dots.
    spacing = min(stroke / _DOTS_ACROSS_A_STROKE, math.sqrt(area) / 70, _COARSEST)
    spacing = max(spacing, _FINEST, math.sqrt(area / _ROW / max(most, 1)))
    # A huge box with little in it must not cost a huge pattern.
    spacing = max(spacing, math.sqrt(across * down / 1e6))
    while True:
        row, column = np.indices(
            (math.ceil(down / spacing / _ROW), math.ceil(across / spacing))
        ).reshape(2, -1)
        x, y = (column + 0.25 + 0.5 * (row % 2)) * spacing, (row + 0.5) * (spacing * _ROW)
        at = (y * (rows / down)).astype(np.intp) * columns + (x * (columns / across)).astype(
            np.intp
        )
        cover = solid.take(at, mode="clip")
        kept = np.flatnonzero((cover > 0.2) & (x < across) & (y < down))
        if len(kept) <= most or most < 1:
            break
        spacing *= 1.01 * math.sqrt(len(kept) / most)
    kept = kept[np.argsort(x[kept], kind="stable")][:most]
    random = Random(1)
    u, v, w = (random.uniform(len(kept)) - 0.5 for _ in range(3))
    return Dots(
        left + x[kept] + _JITTER * spacing * u,
        top + y[kept] + _JITTER * spacing * v,
        # Smaller dots along an edge smooth it, as in a halftone.
        spacing * (0.5 + 0.16 * w) * np.sqrt(cover[kept]),
        picture.pixels.reshape(-1, 4)[at[kept], :3].T.astype(np.float32),
        spacing,
    )
