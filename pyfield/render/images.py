"""Looks that paint how dense the particles are."""

from __future__ import annotations

import math

import numpy as np

from ..engine.grids import Array, Lattice
from .look import Look
from .palette import Palette
from .sketch import Points, Sketch

_LEVELS = 256
_MOST_COUNTED = 8000


def blurred(values: Array, passes: int) -> Array:
    """Each pass is a 1-2-1 blur along both axes."""
    for _ in range(2 * passes):
        padded = np.concatenate((values[:1], values, values[-1:]))
        values = ((padded[:-2] + padded[2:] + 2 * values) * 0.25).T
    return values


def _doubled(values: Array) -> Array:
    for _ in range(2):
        padded = np.concatenate((values[:1], values, values[-1:])) * 0.25
        near = values * 0.75
        values = (
            np.stack((near + padded[:-2], near + padded[2:]), axis=1).reshape(-1, values.shape[1]).T
        )
    return values


class _Density(Look):
    shows_dots = False

    def density(self, dots: Points, cell: float, passes: int, most: int) -> Array:
        """How crowded each cell is, where 1 is the field's average."""
        world, some = self.world, self.some(most)
        cell = max(cell, math.sqrt(world.width * world.height / 40_000))
        rows, columns = (max(2, round(side / cell)) for side in (world.height, world.width))
        # A border of one node takes what is past the edge, so that the edge is no denser for it.
        lattice = Lattice(-0.5, -0.5, 1, (rows + 2, columns + 2))
        x, y = dots.x[some] * (columns / world.width), dots.y[some] * (rows / world.height)
        weight = dots.alpha[some] * (rows * columns / max(float(dots.alpha[some].sum()), 1))
        totals = sum(
            lattice.totals(nodes, share * weight) for nodes, share in lattice.corners(x, y)
        )
        return blurred(np.asarray(totals, np.float32)[1:-1, 1:-1], passes)


def _painted(levels: Array, colors: Array, alpha: Array) -> Array:
    """Look up each level, from 0 to 1, in a table of colours and opacities."""
    table = np.column_stack((colors, 255 * alpha)).round().astype(np.uint8).view(np.uint32).ravel()
    pixels = table.take((levels * (_LEVELS - 1)).astype(np.intp), mode="clip")
    return np.ascontiguousarray(pixels).view(np.uint8).reshape(*levels.shape, 4)


class Metaballs(_Density):
    """Particles melt into liquid blobs where they crowd."""

    def draw(self, sketch: Sketch, dots: Points, palette: Palette) -> None:
        most = round(self.world.width * self.world.height / 900)
        density = self.density(dots, 6, 6, most)
        level = np.linspace(0, 1, _LEVELS)
        inside = np.clip((level - 0.47) / 0.045, 0, 1)
        rim = np.exp(-(((level - 0.51) / 0.03) ** 2))
        alpha = inside * (0.3 + 0.3 * rim + 0.9 * np.maximum(level - 0.55, 0))
        levels = _doubled(density / (density + 1.9))
        sketch.image(_painted(levels, palette.ramp((level - 0.7) * 3.5), alpha))


class Heatmap(_Density):
    """A smooth map of where particles are, warmer where they crowd."""

    def draw(self, sketch: Sketch, dots: Points, palette: Palette) -> None:
        density = self.density(dots, 14, 7, _MOST_COUNTED)
        level = np.linspace(0, 1, _LEVELS)
        levels = _doubled(density / (density + 2.5))
        sketch.image(_painted(levels, palette.ramp((level - 0.4) * 2.3), 0.85 * level**1.35))
