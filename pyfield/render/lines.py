"""Looks that draw lines from the particles."""

from __future__ import annotations

import math

import numpy as np

from ..compiler.neighbours import near_pairs
from ..compiler.stage import Results, Source
from ..engine.pool import TAIL_LINKS
from ..laws.effect import SPEED_LIMIT
from .look import Look
from .palette import Palette
from .sketch import Points, Segments, Sketch, columns

_TAIL = [(f"tail_x{link}", f"tail_y{link}") for link in range(TAIL_LINKS)]
_CATCH_UP = 0.16
_MOST_TRAILS, _MOST_LINKED = 5000, 1400


def _follow(source: Source) -> Results:
    """A chain of points, each chasing the one before. It bends as the path did, with no history."""
    x, y = source.column("x"), source.column("y")
    gap = np.maximum(abs(x - source.column(_TAIL[0][0])), abs(y - source.column(_TAIL[0][1])))
    flew = gap < (SPEED_LIMIT + 1) / _CATCH_UP
    writes = {}
    for axis, head in enumerate((x, y)):
        leader = head
        for link in _TAIL:
            old = source.column(link[axis])
            leader = writes[link[axis]] = np.where(flew, old + _CATCH_UP * (leader - old), head)
    return Results(writes)


class Trails(Look):
    """Each particle draws a fading tail, longer the faster it goes."""

    followers = (_follow,)

    def draw(self, sketch: Sketch, dots: Points, palette: Palette) -> None:
        pool, some = self.world.pool, self.some(_MOST_TRAILS)
        x = np.array([dots.x[some], *(pool[name][some] for name, _ in _TAIL)])
        y = np.array([dots.y[some], *(pool[name][some] for _, name in _TAIL)])
        # A particle that has just been put somewhere has not had a step to gather its tail in.
        attached = np.maximum(abs(x[1] - x[0]), abs(y[1] - y[0])) < (SPEED_LIMIT + 1) / _CATCH_UP
        if "holder" in pool:
            attached &= pool["holder"][some] == 0
        alpha = np.linspace(0.6, 0, TAIL_LINKS + 1)[:, None] * (dots.alpha[some] * attached)
        width = np.linspace(1.2, 0.7, TAIL_LINKS)[:, None] * dots.radius[some]
        ends = x[:-1], y[:-1], x[1:], y[1:]
        sketch.picture.segments.append(
            Segments(*columns(*ends, width, dots.color[some], alpha[:-1], alpha[1:]))
        )

    def close(self) -> None:
        for names in _TAIL:
            for name in names:
                self.world.pool.drop(name)


class Links(Look):
    """Nearby particles are joined by lines, like a constellation."""

    def draw(self, sketch: Sketch, dots: Points, palette: Palette) -> None:
        some = self.some(_MOST_LINKED)
        some = some[np.argsort(self.world.pool.ids[some])]
        x, y, alpha = dots.x[some], dots.y[some], dots.alpha[some]
        radius = min(140, 1.7 * math.sqrt(self.world.width * self.world.height / max(len(some), 1)))
        i, j = near_pairs(x, y, radius, limit=6)
        # Links fade in a crowd, which would otherwise turn into a blot.
        degree = np.bincount(i, minlength=len(some)) + np.bincount(j, minlength=len(some))
        alpha = alpha * np.minimum(9 / np.maximum(degree, 1), 1)
        closeness = 1 - np.hypot(x[j] - x[i], y[j] - y[i]) / radius
        faded = 1.1 * closeness * np.minimum(alpha[i], alpha[j])
        ends = x[i], y[i], x[j], y[j]
        sketch.picture.segments.append(
            Segments(*columns(*ends, 0.9, dots.color[some[i]], faded, faded))
        )
