"""Looks that paint how dense the particles are."""

from __future__ import annotations

import math

import numpy as np

from ..compiler.graph import Value
from .looks import DrawnView, StyleView, stock_look
from .sketch import Density

# The usual opacity of a particle.
_OPACITY = 0.68


def _radius(style: StyleView, count: Value) -> Value:
    """That of discs which, spread evenly, have a density of 1."""
    return np.sqrt(style.width * style.height / (math.pi * _OPACITY * np.maximum(count, 1)))


@stock_look(dots=False)
def metaballs(p: DrawnView, style: StyleView) -> Density:
    """Particles melt into liquid blobs where they crowd."""
    most = style.width * style.height / 900
    radius, alpha = (
        _radius(style, np.minimum(style.count, most)),
        np.where(p.among(most), p.alpha, 0),
    )
    return Density(p.x, p.y, radius, alpha, spread=8, low=1.55, high=2.4)


@stock_look(dots=False)
def heatmap(p: DrawnView, style: StyleView) -> Density:
    """A smooth map of where particles are, warmer where they crowd."""
    return Density(p.x, p.y, _radius(style, style.count), p.alpha, spread=22, low=0, high=5)
