"""The energy that a mover's forces store, as a spring or a sun does.

It is that of the terms that read position alone. Drag and driving terms store nothing.
"""

from __future__ import annotations

import numpy as np

from .arrays import Floats
from .settings import MoverSettings

# Gauss-Legendre's three points on 0..1, and their weights.
_POINTS = 0.5 + 0.15**0.5 * np.array([-1, 0, 1])
_WEIGHTS = np.array([5, 8, 5]) / 18


class Potential:
    """Made from a mover's position and velocity in `seen`. Use it under `np.errstate`."""

    def __init__(self, mover: MoverSettings, seen: Floats, gravity: float) -> None:
        forces = mover.forces if mover.mode == "dynamic" else ()
        self._terms = [
            (axis, part)
            for force in forces
            for axis, formula in enumerate(force)
            if not formula.is_zero and (part := formula.positional_part())
        ]
        moves = (seen[3:] != 0) | [False, False, gravity != 0]
        moves |= [any(not force[axis].is_zero for force in forces) for axis in range(3)]
        if self._terms and self._has_curl(seen[:3], moves):
            self._terms = []

    def along(self, path: Floats, start: float | None = None) -> Floats:
        """The energy at each point of `path` (axis, point), given that at the first if known."""
        if not self._terms:
            return np.zeros(path.shape[1])
        start = self._level(path[:, :1]) if start is None else start
        return start - np.concatenate(([0], self._work(path).cumsum()))

    def _force(self, points: Floats) -> Floats:
        force = np.zeros(points.shape)
        for axis, part in self._terms:
            force[axis] += part.run(dict(zip("xyz", points, strict=True)))
        force[~np.isfinite(force)] = 0
        return force

    def _work(self, path: Floats) -> Floats:
        """Over each leg of `path`."""
        legs = (path[:, 1:] - path[:, :-1])[..., None]
        push = self._force(path[:, :-1, None] + legs * _POINTS)
        work: Floats = ((push * legs).sum(axis=0) * _WEIGHTS).sum(axis=1)
        return work

    def _slopes(self, point: Floats) -> Floats:
        """The change of each force (row) along each axis (column)."""
        nudges = 1e-6 * (abs(point).max() or 1) * np.eye(3)
        change = self._force(point + nudges) - self._force(point - nudges)
        return change / float(2 * nudges[0, 0])

    def _has_curl(self, position: Floats, moves: Floats) -> bool:
        """Work round a loop is stored nowhere. Only the axes that the mover moves along count."""
        aside = moves * [0.31, 0.23, 0.17] * (abs(position).max() or 1)
        slopes = self._slopes((position + aside)[:, None]) * moves * moves[:, None]
        return bool(abs(slopes - slopes.T).max() > 1e-4 * abs(slopes).max())

    def _level(self, point: Floats) -> float:
        """Zero is where textbooks put it: far away, or else at rest, or else at the origin."""
        stiffness = self._slopes(point).diagonal()[:, None]
        force = self._force(point)
        rest = point - np.where(stiffness == 0, 0, force / stiffness)
        if abs(self._force(rest)).max() > 1e-6 * abs(force).max():
            rest = 0 * point
        outward = point if point.any() else np.ones((3, 1))
        share = np.linspace(0, 1, 401)
        far = point + outward * np.expm1(25 * share)
        for route in (far, point + (rest - point) * share):
            # An integral that depends on how far or how finely it is taken has no value.
            work = self._work(route)
            doubt = abs(work.sum() - self._work(route[:, ::2]).sum())
            if route is far:
                doubt += abs(work[-40:]).sum()
            if doubt <= 1e-4 * abs(work).sum() < np.inf:
                return float(work.sum())
        return 0.0
