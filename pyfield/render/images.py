"""Looks that paint how dense the particles are."""

from __future__ import annotations

import math

import numpy as np

from ..laws.grids import Array, Bilinear, Lattice
from .looks import DrawnView, StyleView, look
from .probes import blurred

_LEVELS = 256
_MOST_COUNTED = 8000


def _doubled(values: Array) -> Array:
    for _ in range(2):
        padded = np.concatenate((values[:1], values, values[-1:])) * 0.25
        near = values * 0.75
        values = (
            np.stack((near + padded[:-2], near + padded[2:]), axis=1).reshape(-1, values.shape[1]).T
        )
    return values


def _density(p: DrawnView, style: StyleView, cell: float, passes: int, most: float) -> Array:
    """How crowded each cell is, where 1 is the field's average."""
    width, height, some = float(style.width), float(style.height), np.flatnonzero(p.among(most))
    cell = max(cell, math.sqrt(width * height / 40_000))
    rows, columns = (max(2, round(side / cell)) for side in (height, width))
    # A border of one node takes what is past the edge, so that the edge is no denser for it.
    lattice = Lattice(-0.5, -0.5, 1, rows + 2, columns + 2)
    spots = Bilinear(lattice, p.x[some] * (columns / width), p.y[some] * (rows / height))
    weight = p.alpha[some] * (rows * columns / max(float(p.alpha[some].sum()), 1))
    return blurred(spots.spread(weight)[1:-1, 1:-1], passes)


def _painted(levels: Array, colors: tuple[Array, ...], alpha: Array) -> Array:
    """Look up each level, from 0 to 1, in a table of colours and opacities."""
    table = np.column_stack((*colors, 255 * alpha)).round().astype(np.uint8).view(np.uint32).ravel()
    pixels = table.take((levels * (_LEVELS - 1)).astype(np.intp), mode="clip")
    return np.ascontiguousarray(pixels).view(np.uint8).reshape(*levels.shape, 4)


@look(over="arrays", dots=False)
def metaballs(p: DrawnView, style: StyleView) -> Array:
    """Particles melt into liquid blobs where they crowd."""
    density = _density(p, style, 6, 6, style.width * style.height / 900)
    level = np.linspace(0, 1, _LEVELS)
    inside = np.clip((level - 0.47) / 0.045, 0, 1)
    rim = np.exp(-(((level - 0.51) / 0.03) ** 2))
    alpha = inside * (0.3 + 0.3 * rim + 0.9 * np.maximum(level - 0.55, 0))
    return _painted(_doubled(density / (density + 1.9)), style.ramp((level - 0.7) * 3.5), alpha)


@look(over="arrays", dots=False)
def heatmap(p: DrawnView, style: StyleView) -> Array:
    """A smooth map of where particles are, warmer where they crowd."""
    density = _density(p, style, 14, 7, _MOST_COUNTED)
    level = np.linspace(0, 1, _LEVELS)
    levels = _doubled(density / (density + 2.5))
    return _painted(levels, style.ramp((level - 0.4) * 2.3), 0.85 * level**1.35)
