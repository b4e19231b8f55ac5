"""Collisions of balls with each other and with the bounds. A ball may be a rounded box."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..compiler.neighbours import disjoint_rounds, near_pairs, near_pairs_between
from .arrays import Floats, Indices

GOLDEN_ANGLE = 2.399963229728653
_MOST_PARTINGS = 24
_MOST_EXCHANGES = 3
_PILE_BIAS = 1.0
_SETTLED = 0.1  # Pixels of overlap that are not worth another pass.
_MARGIN = 1.15  # Pairs this close may come to touch as others are parted.
_SIZE_RATIO = 3  # Of the largest to the smallest ball that share a grid.
_CANDIDATES = 48  # For each ball, so that a heap cannot cost the square of its size.


class Balls(NamedTuple):
    p: Floats
    v: Floats
    radius: Floats
    core: Floats  # Half the sides of the box that the radius lies around; 0 for a circle.
    lightness: Floats  # One over the mass; 0 for a ball that cannot be pushed.
    restitution: Floats
    gravity: Floats
    low: Floats
    high: Floats

    def collide(self) -> None:
        """Part the balls that overlap and exchange their momentum, in place."""
        y = self.p[1]
        i, j = self._candidates()
        normal, distance = self._between(i, j)
        reach, outer = self.radius[i] + self.radius[j], self._outer_radius()
        margin = (_MARGIN - 1) * (outer[i] + outer[j])
        close = (distance < reach + margin) & (self.lightness[i] + self.lightness[j] > 0)
        touching = close & (distance < reach)
        if touching.any():
            before = y.copy()
            self._part(i[close], j[close], reach[close])
            self._exchange(i[touching], j[touching], normal[:, touching])
            self._rest(before - y)

    def _outer_radius(self) -> Floats:
        outer: Floats = self.radius + np.hypot(*self.core)
        return outer

    def _between(self, i: Indices, j: Indices) -> tuple[Floats, Floats]:
        """The direction and the distance from core to core, which is negative if they overlap."""
        offset = self.p.take(j, 1) - self.p.take(i, 1)
        if not self.core.any():
            return directions(offset, i + j)
        gaps = abs(offset) - self.core.take(i, 1) - self.core.take(j, 1)
        side, depth = np.where(offset < 0, -1, 1), gaps.max(axis=0)
        normal, distance = directions(side * np.maximum(gaps, 0), i + j)
        shortest_way_out = side * (np.arange(2)[:, None] == gaps.argmax(axis=0))
        return np.where(depth > 0, normal, shortest_way_out), np.where(depth > 0, distance, depth)

    def _candidates(self) -> tuple[Indices, Indices]:
        """Each size of ball has its own grid. A large ball's cells hold too many small ones."""
        radius = self._outer_radius()
        if (largest := radius.max()) <= _SIZE_RATIO * radius.min():
            return near_pairs(self.p[0], self.p[1], 2 * _MARGIN * largest, _CANDIDATES)
        pairs, rest = [], np.arange(len(self.radius))
        while len(rest):
            largest = radius[rest].max()
            is_large = radius[rest] >= largest / _SIZE_RATIO
            large, rest = rest[is_large], rest[~is_large]
            p = self.p.take(large, 1)
            i, j = near_pairs(p[0], p[1], 2 * _MARGIN * largest, _CANDIDATES)
            pairs.append((large[i], large[j]))
            if len(rest):
                reach = _MARGIN * (largest + radius[rest].max())
                i, j = near_pairs_between(self.p.take(rest, 1), p, reach, _CANDIDATES)
                pairs.append((rest[i], large[j]))
        i, j = np.concatenate(pairs, axis=1)
        return i, j

    def _rest(self, lifted: Floats) -> None:
        """An inelastic ball that a pile has pushed back up is no longer falling that fast."""
        down = np.sign(self.gravity) * (self.restitution < 1)
        self.v[1] -= down * np.minimum(down * lifted, down * self.v[1]).clip(0)

    def _part(self, i: Indices, j: Indices, reach: Floats) -> None:
        """All pairs at once, and again while that pushes balls into their neighbours."""
        p, count = self.p, len(self.radius)
        ends = np.concatenate((i, j))
        # In a pile the upper ball gives way, or the weight of the rest would sink the lowest.
        height = np.maximum(reach + self.core[1, i] + self.core[1, j], 1e-9)
        above = np.sign(self.gravity[i] + self.gravity[j]) * (p[1, j] - p[1, i]) / height
        yielding = self.lightness[i] * np.exp(_PILE_BIAS * above)
        share = yielding / (yielding + self.lightness[j])
        shares = np.array([-share, 1 - share])
        for _ in range(_MOST_PARTINGS):
            normal, distance = self._between(i, j)
            overlap = np.maximum(reach - distance, 0)
            for axis in (0, 1):
                p[axis] += np.bincount(ends, (shares * (normal[axis] * overlap)).ravel(), count)
            np.clip(p, self.low, self.high, out=p)
            if overlap.max() < _SETTLED:
                break

    def _exchange(self, i: Indices, j: Indices, normal: Floats) -> None:
        """A ball takes part in one collision at a time, which is what keeps the energy."""
        v = self.v
        for _ in range(_MOST_EXCHANGES):
            approaching = ((v.take(i, 1) - v.take(j, 1)) * normal).sum(axis=0) > 0
            if not approaching.any():
                break
            for a, b in disjoint_rounds(i[approaching], j[approaching], len(self.radius)):
                unit, _ = self._between(a, b)
                approach = np.maximum(((v.take(a, 1) - v.take(b, 1)) * unit).sum(axis=0), 0)
                kick = unit * (
                    approach * (1 + np.minimum(self.restitution[a], self.restitution[b]))
                )
                share = self.lightness[a] / (self.lightness[a] + self.lightness[b])
                v[:, a] -= kick * share
                v[:, b] += kick * (1 - share)
            bounce(self.p, v, self.low, self.high, self.restitution)


def bounce(p: Floats, v: Floats, low: Floats, high: Floats, restitution: Floats) -> None:
    """Keep `p` between `low` and `high`, turning back whatever was heading out, in place."""
    leaving = ((p <= low) & (v < 0)) | ((p >= high) & (v > 0))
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
