"""The energy that a mover's forces store, as a spring or a sun does.

It is that of the terms that read position alone. Drag and driving terms store nothing.
"""

from __future__ import annotations

import numpy as np

from ..formulas.expressions import Evaluator
from .arrays import Floats
from .settings import MoverSettings

# Gauss-Legendre's three points on 0..1, and their weights.
_POINTS = 0.5 + 0.15**0.5 * np.array([-1, 0, 1])
_WEIGHTS = np.array([5, 8, 5]) / 18
_ASIDE = np.array([[0.31], [0.23], [0.17]])  # A direction that no scene is likely to favour.
_MOST_HALVINGS = 12
_MOST_LEGS = 100_000
_SHARES = np.linspace(0, 1, 401)
_DISTANCES = np.concatenate(([0], np.geomspace(1e-8, 1e12, 600)))


class Potential:
    """Made from a mover's position and velocity in `seen`. Use it under `np.errstate`."""

    def __init__(self, mover: MoverSettings, seen: Floats, gravity: float) -> None:
        forces = mover.forces if mover.mode == "dynamic" else ()
        moves = (seen[3:] != 0) | [False, False, gravity != 0]
        moves |= [any(not force[axis].is_zero for force in forces) for axis in range(3)]
        self._launch = np.array(mover.position)[:, None]
        # Each force has its own zero. Those that are one axis of a pull make sense only together.
        self._fields: list[_Field] = []
        parts: list[tuple[int, Evaluator]] = []
        for force in forces:
            terms = [
                (axis, part)
                for axis, formula in enumerate(force)
                if not formula.is_zero and (part := formula.positional_part())
            ]
            # A steady push beside a spring, along another axis, is no part of the spring.
            for is_steady in (True, False):
                if own := [term for term in terms if is_steady != bool(term[1].names)]:
                    if (field := _Field(own)).has_curl(seen[:3], moves):
                        parts += own
                    else:
                        self._fields.append(field)
        if parts and not (field := _Field(parts)).has_curl(seen[:3], moves):
            self._fields.append(field)

    def along(self, path: Floats, start: float | None = None) -> Floats:
        """The energy at each point of `path` (axis, point), given that at the first if known."""
        if start is None:
            start = sum(field.level(path[:, :1], self._launch) for field in self._fields)
        work = sum(
            (field.work(path[:, :-1], path[:, 1:]) for field in self._fields),
            np.zeros(path.shape[1] - 1),
        )
        return start - np.concatenate(([0], work.cumsum()))


class _Field:
    """A force that depends on position alone, as its terms along each axis."""

    def __init__(self, terms: list[tuple[int, Evaluator]]) -> None:
        self._terms = terms

    def _force(self, points: Floats) -> Floats:
        force = np.zeros(points.shape)
        for axis, part in self._terms:
            force[axis] += part.run(dict(zip("xyz", points, strict=True)))
        force[~np.isfinite(force)] = 0
        return force

    def work(self, starts: Floats, ends: Floats, halvings: int = _MOST_HALVINGS) -> Floats:
        """Over each leg. One that is too long for how the force changes along it is halved."""
        legs = (ends - starts)[..., None]
        power = (self._force(starts[..., None] + legs * _POINTS) * legs).sum(axis=0)
        work: Floats = (power * _WEIGHTS).sum(axis=1)
        bend = abs(power[:, 0] + power[:, 2] - 2 * power[:, 1])
        if halvings and (coarse := bend > 0.02 * abs(power).max(axis=1)).any():
            start, end = starts[:, coarse], ends[:, coarse]
            points = np.concatenate((start, (start + end) / 2, end), axis=1)
            count = start.shape[1]
            if count < _MOST_LEGS:
                halves = self.work(points[:, :-count], points[:, count:], halvings - 1)
                work[coarse] = halves[:count] + halves[count:]
        return work

    def _slopes(self, point: Floats) -> Floats:
        """The change of each force (row) along each axis (column)."""
        nudges = 1e-6 * (abs(point).max() or 1) * np.eye(3)
        change = self._force(point + nudges) - self._force(point - nudges)
        return change / float(2 * nudges[0, 0])

    def has_curl(self, position: Floats, moves: Floats) -> bool:
        """Work round a loop is stored nowhere. Only the axes that the mover moves along count."""
        aside = moves * _ASIDE[:, 0] * (abs(position).max() or 1)
        slopes = self._slopes((position + aside)[:, None]) * moves * moves[:, None]
        return bool(abs(slopes - slopes.T).max() > 1e-4 * abs(slopes).max())

    def level(self, point: Floats, launch: Floats) -> float:
        """Zero is where textbooks put it: far away, or else at rest, or else at the origin.

        A steady push has stored nothing before the mover has moved.
        """
        force = self._force(point)
        if not any(part.names for _, part in self._terms):
            return float((force * (launch - point)).sum())
        # One way or the other leads out, and a slant passes any sun that lies in line.
        along = force / (abs(force).max() or 1)
        for heading in (-along, along, _ASIDE - along, _ASIDE + along):
            far = point + heading * (abs(point).max() or 1) * _DISTANCES
            if heading.any() and (work := self._total_work(far, tail=40)) is not None:
                return work
        return self._total_work(point + (self._rest(point) - point) * _SHARES) or 0.0

    def _total_work(self, route: Floats, tail: int = 0) -> float | None:
        """An integral that depends on how finely it is taken, or on its `tail`, has no value."""
        work, coarse = (self.work(way[:, :-1], way[:, 1:], 0) for way in (route, route[:, ::2]))
        doubt = abs(work.sum() - coarse.sum()) + abs(work[len(work) - tail :]).sum()
        return float(work.sum()) if doubt <= 1e-4 * abs(work.sum()) < np.inf else None

    def _rest(self, point: Floats) -> Floats:
        """Where the force vanishes, by Newton's method, or the origin if that finds no place."""
        start, enough = point, 1e-6 * abs(self._force(point)).max()
        stiffness = self._slopes(point).diagonal()[:, None]
        point = point - np.where(stiffness == 0, 0, self._force(point) / stiffness)
        if abs(self._force(point)).max() <= enough:  # Each axis has a spring of its own.
            return point
        point = start
        for _ in range(60):
            if abs(force := self._force(point)).max() <= enough:
                return point
            if not (firmness := -(force.T @ self._slopes(point) @ force).item()) > 0:
                break
            point = point + force * ((force**2).sum() / firmness)
        return 0 * start
