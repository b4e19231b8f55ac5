"""Advance all the movers of a scene at once.

Every mover rides on a carrier that follows Velocity Verlet. A dynamic mover is its carrier. A
kinematic one has a carrier that feels only gravity, with its path added on top. So a change of
mode only has to say where the carrier is.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..compiler.graph import Value
from ..formulas import Formula
from .arrays import Floats, Indices
from .ground import Ground
from .reading import Formulas
from .settings import MoverSettings, SceneSettings

ROWS = {name: row for row, name in enumerate(("x", "y", "z", "vx", "vy", "vz"))}
_VELOCITIES = frozenset(("vx", "vy", "vz"))
_PROBE = 1e-5  # Seconds. Balances truncation against rounding in a path's derivative.


class State(NamedTuple):
    """One instant, with a column for each mover. It is never changed, so it can be shared."""

    time: Value  # One number, or one for each mover while a crossing is refined.
    seen: Floats  # Position and velocity.
    carrier: Floats  # The same for the carrier.
    origin: Floats  # The value of the path that counts as no displacement.
    acceleration: Floats  # Of the carrier, leaving out the ground.
    work: Floats  # Done by the force formulas since the launch.

    @classmethod
    def still(cls, time: float, count: int) -> State:
        return cls(time, *(np.zeros((rows, count)) for rows in (6, 6, 3, 3, 1)))


class Move(NamedTuple):
    """The outcome of one step of Velocity Verlet."""

    end: State
    impact: Floats | None = None  # When in the step each mover landed, or infinity.
    guessed: Floats | None = None  # The last acceleration, as the first guess of velocity gave it.


class _Term(NamedTuple):
    """One formula along one axis, with all the movers that share it."""

    axis: int
    formula: Formula
    movers: slice | Indices
    weight: Floats


def _terms(formulas_by_mover: Iterable[Sequence[Formulas]], scale: Floats) -> list[_Term]:
    uses: dict[tuple[int, Formula], Counter[int]] = defaultdict(Counter)
    for mover, triples in enumerate(formulas_by_mover):
        for triple in triples:
            for axis, formula in enumerate(triple):
                if not formula.is_zero:
                    uses[axis, formula][mover] += 1
    terms = []
    for (axis, formula), counts in uses.items():
        first, last = min(counts), max(counts)
        # A slice is a view; a list of indices costs a copy each way.
        movers = slice(first, last + 1) if last - first < len(counts) else np.array(list(counts))
        terms.append(_Term(axis, formula, movers, scale[movers] * list(counts.values())))
    return terms


class Motion:
    """The laws of one set of movers. Call it under `np.errstate(all="ignore")`."""

    def __init__(
        self,
        scene: SceneSettings,
        movers: Sequence[MoverSettings],
        launched: Sequence[float],
        report: Callable[[str], None],
    ) -> None:
        self.mass = np.array([mover.mass for mover in movers])
        self.dynamic = np.array([mover.mode == "dynamic" for mover in movers], bool)
        self.launched: Value = launched[0] if len(set(launched)) == 1 else np.array(launched)
        self.ground = Ground(scene.restitution, scene.friction, scene.dt) if scene.ground else None
        self._scene = scene
        self._report = report
        self._forces = _terms(
            (mover.forces if mover.mode == "dynamic" else () for mover in movers), 1 / self.mass
        )
        self._paths = _terms(
            ([mover.path] if mover.mode == "kinematic" else () for mover in movers),
            np.ones(len(movers)),
        )
        # Movers that smaller steps could not follow. They are not tried again until an edit.
        self.lost = np.zeros(len(movers), bool)
        self._pushed_axes = sorted({term.axis for term in self._forces})
        self._drags = any(term.formula.names & _VELOCITIES for term in self._forces)

    @property
    def has_forces(self) -> bool:
        return bool(self._forces)

    def acceleration(self, time: Value, p: Floats, v: Floats) -> Floats:
        a = np.zeros(p.shape)
        a[2] -= self._scene.gravity
        for term in self._forces:
            a[term.axis, term.movers] += self._evaluate(term, time, p, v) * term.weight
        return a

    def path(self, time: Value, previous: Floats) -> Floats:
        """Each path's displacement and rate of change, given the previous position."""
        path = np.zeros(previous.shape)
        for term in self._paths:
            now, soon, later = (
                self._evaluate(term, time + probe * _PROBE, previous[:3], previous[3:])
                for probe in range(3)
            )
            path[term.axis, term.movers] = now
            path[term.axis + 3, term.movers] = _slope(soon - now, later - soon) / _PROBE
        return path

    def advance(self, state: State, span: Value, time: Value) -> Move:
        """To `time`, which is `span` later."""
        if not self._paths:
            return self.carry(state, state.carrier, span, time)
        path = self._displacement(state, time)
        start = state.carrier
        if self.ground:  # It stops the mover, not the carrier, so lend the carrier the path's rise.
            lift = state.seen[2] - start[2]
            climb = np.where(span > 0, (path[2] - lift) / span, 0)
            start = start.copy()
            start[2], start[5] = state.seen[2], start[5] + climb
        move = self.carry(state, start, span, time)
        end = move.end
        seen = end.carrier + path
        if self.ground:
            down = (end.carrier[2] == 0) & (end.carrier[5] == 0)
            seen[2], seen[5] = end.carrier[2], np.where(down, 0, seen[5] - climb)
            end.carrier[2] -= path[2]
            end.carrier[5] -= climb
        return move._replace(end=end._replace(seen=seen))

    def _displacement(self, state: State, time: Value) -> Floats:
        path = self.path(time, state.seen)
        path[:3] -= state.origin
        for axis, formula, movers, _ in self._paths:
            if formula.names - {"t"}:  # A recurrence: it has no derivative but its last step.
                before = state.seen[axis, movers] - state.carrier[axis, movers]
                path[axis + 3, movers] = (path[axis, movers] - before) / self._scene.dt
        return path

    def carry(self, state: State, start: Floats, span: Value, time: Value) -> Move:
        """Advance the carriers alone, from `start`."""
        a, carrier, impact = state.acceleration, start.copy(), None
        p, v = carrier[:3], carrier[3:]
        if self.ground:
            impact = self.ground.glide(p, v, a, span)
        else:
            gain = a * span
            p += (v + 0.5 * gain) * span
            v += gain
        if not self._forces:
            return Move(State(time, carrier, carrier, state.origin, a, state.work), impact)
        after = guessed = self.acceleration(time, p, v)
        if self._drags:  # That used a first-order guess of the velocity; repeat with a better one.
            after = self.acceleration(time, p, self._corrected(p, v, a, after, span))
        v[:] = self._corrected(p, v, a, after, span)
        work = state.work
        for axis in self._pushed_axes:
            push = 0.5 * (a[axis] + after[axis]) + (self._scene.gravity if axis == 2 else 0)
            work = work + self.mass * push * (p[axis] - start[axis])
        end = State(time, carrier, carrier, state.origin, after, work)
        return Move(end, impact, guessed if self._drags else None)

    def _corrected(
        self, p: Floats, v: Floats, before: Floats, after: Floats, span: Value
    ) -> Floats:
        if self.ground:
            return self.ground.correct(p, v, before, after, span)
        corrected: Floats = v + (after - before) * (0.5 * span)
        return corrected

    def _evaluate(self, term: _Term, time: Value, p: Floats, v: Floats) -> Value:
        variables = {}
        for name in term.formula.names:
            if name == "t":
                age = time - self.launched
                variables[name] = age[term.movers] if isinstance(age, np.ndarray) else age
            else:
                variables[name] = (v if name in _VELOCITIES else p)[ROWS[name] % 3, term.movers]
        value = term.formula.program.run(variables)
        finite = np.isfinite(value)
        if finite.all():
            return value
        self._report(term.formula.not_finite)
        return np.where(finite, value, 0.0)


def _slope(first: Value, second: Value) -> Value:
    """The rise at the start of two successive ones, ignoring a jump such as floor's."""
    gentler: Value = np.where(np.abs(first) < np.abs(second), first, second)
    smooth = abs(first - second) < 0.1 * abs(gentler) + 10 * _PROBE
    return np.where(smooth, 1.5 * first - 0.5 * second, gentler)
