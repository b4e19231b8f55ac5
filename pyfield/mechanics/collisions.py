"""Collisions of balls with each other and with the bounds."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pyfield.mechanics.arrays import Floats, Indices
from pyfield.neighbours import disjoint_rounds, near_pairs

GOLDEN_ANGLE = 2.399963229728653
_MOST_PASSES = 8  # Parting one pair may push a ball into the next.
_SETTLED = 0.1  # Pixels of overlap that are not worth another pass.
_MARGIN = 1.15  # Pairs this close may come to touch during the passes.
_CANDIDATES = 32  # For each ball, so that a heap cannot cost the square of its size.


class Balls(NamedTuple):
    p: Floats
    v: Floats
    radius: Floats
    lightness: Floats  # One over the mass; 0 for a ball that cannot be pushed.
    restitution: Floats
    low: Floats
    high: Floats

    def collide(self) -> None:
        """Part the balls that overlap and exchange their momentum, in place."""
        x, y = self.p
        i, j = near_pairs(x, y, 2 * _MARGIN * float(self.radius.max()), _CANDIDATES)
        reach = _MARGIN * (self.radius[i] + self.radius[j])
        close = (x[j] - x[i]) ** 2 + (y[j] - y[i]) ** 2 < reach**2
        close &= self.lightness[i] + self.lightness[j] > 0
        # A ball takes part in one collision at a time, which is what keeps the energy.
        rounds = list(disjoint_rounds(i[close], j[close], len(x)))
        for _ in range(_MOST_PASSES):
            deepest = max((self._collide_pairs(*pairs) for pairs in rounds), default=0)
            bounce(self.p, self.v, self.low, self.high, self.restitution)
            if deepest < _SETTLED:
                break

    def _collide_pairs(self, i: Indices, j: Indices) -> float:
        p, v = self.p, self.v
        normal, distance = directions(p.take(j, 1) - p.take(i, 1), i + j)
        overlap = self.radius[i] + self.radius[j] - distance
        touching = np.flatnonzero(overlap > 0)
        if not len(touching):
            return 0
        i, j, normal, overlap = i[touching], j[touching], normal[:, touching], overlap[touching]
        share = self.lightness[i] / (self.lightness[i] + self.lightness[j])
        approach = np.maximum(((v[:, i] - v[:, j]) * normal).sum(axis=0), 0)
        exchange = (1 + np.minimum(self.restitution[i], self.restitution[j])) * approach
        for balls, push in ((i, normal * -share), (j, normal * (1 - share))):
            p[:, balls] += push * overlap
            v[:, balls] += push * exchange
        return float(overlap.max())


def bounce(p: Floats, v: Floats, low: Floats, high: Floats, restitution: Floats) -> None:
    """Keep `p` between `low` and `high`, turning back whatever was heading out, in place."""
    leaving = ((p < low) & (v < 0)) | ((p > high) & (v > 0))
    np.copyto(v, -restitution * v, where=leaving)
    np.clip(p, low, high, out=p)


def directions(offset: Floats, seed: Indices) -> tuple[Floats, Floats]:
    """Unit vectors and lengths of `offset`. A zero offset gets a direction from its `seed`."""
    length = np.sqrt(offset[0] * offset[0] + offset[1] * offset[1])
    coincide = length == 0
    unit = offset / (length + coincide)
    if coincide.any():
        angle = (seed[coincide] + 1) * GOLDEN_ANGLE
        unit[:, coincide] = np.cos(angle), np.sin(angle)
    return unit, length
