"""A picture as an even pattern of dots, fine enough for its thinnest strokes."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..laws import Array, noise

# In pixels.
_FINEST, _COARSEST = 1.5, 4.2
_DOTS_ACROSS_A_STROKE = 2.7
# The distance between rows, in a pattern of triangles with sides of 1.
_ROW = math.sqrt(3) / 2
_JITTER = 0.26
# Colours this close are the same one, as JPEG stores it.
_SAME = 24


class Bitmap(NamedTuple):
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


def _spacing(solid: Array, pixel: float, most: int, is_photo: bool) -> float:
    """`pixel` is the side of one of the picture's, in the field."""
    area = float(solid.sum()) * pixel * pixel
    edges = sum(float(abs(np.diff(solid, axis=axis)).sum()) for axis in (0, 1)) * pixel
    stroke = 2 * area / edges if edges else math.inf
    detail = math.sqrt(area) / (75 if is_photo else 36)
    wanted = min(stroke / _DOTS_ACROSS_A_STROKE, detail, _COARSEST)
    # A huge box with little in it must not cost a huge pattern.
    return max(wanted, _FINEST, math.sqrt(area / _ROW / most), math.sqrt(solid.size / 1e6) * pixel)


def stipple(picture: Bitmap, width: float, height: float, most: int, before: float = 0) -> Dots:
    """It keeps the spacing from `before` if that will do, and then what is unchanged stays put."""
    left, top, across, down = picture.frame(max(width, 1), max(height, 1))
    alpha = picture.pixels[..., 3].astype(np.float32)
    solid, (rows, columns) = alpha / max(float(alpha.max()), 1), alpha.shape
    # A photo's detail is in its colours, and its dots must leave no gaps to wash them out.
    is_photo = bool(solid.mean() > 0.7)
    spacing = _spacing(solid, math.sqrt(across * down / solid.size), most, is_photo)
    spacing = before if abs(before / spacing - 1) < 0.2 else spacing
    while True:
        pitch = spacing * _ROW
        row, column = np.mgrid[
            math.floor(top / pitch) : math.ceil((top + down) / pitch),
            math.floor(left / spacing) : math.ceil((left + across) / spacing),
        ].reshape(2, -1)
        x, y = (column + 0.25 + 0.5 * (row % 2)) * spacing, (row + 0.5) * pitch
        u, v = (x - left) / across, (y - top) / down
        at = (v * rows).astype(np.intp) * columns + (u * columns).astype(np.intp)
        cover = solid.take(at, mode="clip")
        kept = np.flatnonzero((cover > 0.2) & (np.maximum(abs(u - 0.5), abs(v - 0.5)) < 0.5))
        if len(kept) <= most:
            break
        spacing *= 1.01 * math.sqrt(len(kept) / most)
    kept = kept[np.argsort(x[kept], kind="stable")]
    seed = noise(*(np.float32(0.01) * whole[kept].astype(np.float32) for whole in (row, column)))
    u, v, w = (noise(seed, np.float32(stream)) - 0.5 for stream in (1, 2, 3))
    return Dots(
        x[kept] + _JITTER * spacing * u,
        y[kept] + _JITTER * spacing * v,
        # Smaller dots along an edge smooth it, as in a halftone.
        spacing * (0.58 + 0.08 * w if is_photo else 0.52 + 0.2 * w) * np.sqrt(cover[kept]),
        picture.pixels.reshape(-1, 4)[at[kept], :3].T.astype(np.float32),
        spacing,
    )
