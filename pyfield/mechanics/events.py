"""Find the moments within a step at which conditions become true."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..compiler.graph import Value
from ..formulas import Condition
from ..markup.colors import Color, read_color
from ..markup.readers import Reader, optional
from ..markup.values import quote, read_flag
from .arrays import Flags, Floats
from .motion import ROWS
from .mover import Mover
from .reading import read_all
from .settings import SceneSettings
from .stepping import Step

MAX_EVENTS = 100
_HALVINGS = 26  # A step of 0.01 s is resolved to 1.5e-10 s.
_READERS: dict[str, Reader[Any]] = {
    "pause": read_flag,
    "color": optional(read_color),
    "once": read_flag,
}


class _Host(Protocol):
    """What an event needs of its scene."""

    @property
    def constants(self) -> Mapping[str, float]: ...

    @property
    def settings(self) -> SceneSettings: ...

    def mover(self, which: Mover | str | int) -> Mover: ...


class Event:
    """What happens when `condition` turns true for `mover`, or for any mover if that is None."""

    condition: Condition
    mover: Mover | None
    pause: bool
    color: Color | None
    once: bool

    def __init__(self, scene: _Host, id: int, call: Callable[[Crossing], object] | None) -> None:
        self.scene = scene
        self.id = id
        self.call = call
        self.fired: set[Mover] = set()

    def set(self, **changes: object) -> None:
        """Change `when`, `mover`, `pause`, `color` or `once`, all or none. It may fire again."""
        readers = _READERS | {
            "when": lambda text: Condition(str(text), self.scene.constants),
            "mover": optional(self.scene.mover),
        }
        values = read_all(readers, changes)
        if "when" in values:
            values["condition"] = values.pop("when")
        vars(self).update(values)
        self.fired.clear()

    @property
    def hint(self) -> str | None:
        """Why it can never act, where that is plain."""
        never = f"{quote(self.condition.text)} never turns true"
        if self.scene.settings.ground and self.condition.needs_negative("z"):
            return f"{never}, as the ground keeps z from going below 0; a landing is z <= 0"
        if self.condition.needs_negative("speed"):
            return f"{never}, as a speed is not negative; a stop is speed <= 0"
        return None


class Crossing(NamedTuple):
    """An event that took place, with the mover as it was at that moment."""

    event: Event
    mover: Mover
    time: float
    position: Floats
    velocity: Floats
    age: float  # Seconds since the mover's launch, where `time` is the scene's.


class _Knot(NamedTuple):
    """Each mover's position and velocity, at its own time into the step."""

    span: Floats
    time: Value
    seen: Floats


class Search:
    """One step in which to look for crossings."""

    def __init__(self, step: Step) -> None:
        self._step = step
        start, end, dt, impact = step.start, step.end, step.dt, step.impact
        none = np.zeros(start.seen.shape[1])
        self._knots = [_Knot(none, start.time, start.seen), _Knot(none + dt, end.time, end.seen)]
        if impact is not None and (landed := impact < dt).any():
            # A bounce touches z = 0 for an instant that neither end of the step would show.
            touch = self._at(np.where(landed, impact, 0))
            touch.seen[2, landed] = 0
            touch.seen[:, ~landed] = start.seen[:, ~landed]
            self._knots.insert(1, touch)

    def crossings(self, event: Event, movers: Sequence[Mover]) -> Iterator[tuple[float, Crossing]]:
        """Each time that the event takes place, with how far into the step that is."""
        condition = event.condition
        for before, after in pairwise(self._knots):
            taken: set[tuple[int, float]] = set()
            for index in range(len(condition.margins)):
                flips = self._flips(condition, index, before, after)
                if flips.any():
                    flips &= _watched(event, movers)
                if not flips.any():
                    continue
                early, late = self._narrow(condition, index, before, after)
                turned = flips & self._turns_true(condition, early, late)
                for column in np.flatnonzero(turned).tolist():
                    span = float(late.span[column])
                    if (column, span) not in taken:  # Two comparisons may flip together.
                        taken.add((column, span))
                        p, v = late.seen[:3, column], late.seen[3:, column]
                        mover, time = movers[column], self._step.start.time + span
                        yield span, Crossing(event, mover, time, p, v, time - mover.launched)

    def _at(self, span: Floats) -> _Knot:
        state = self._step.at(span)
        return _Knot(span, state.time, state.seen)

    def _narrow(
        self, condition: Condition, index: int, early: _Knot, late: _Knot
    ) -> tuple[_Knot, _Knot]:
        """Bisection, because a margin may jump, as the velocity does in a bounce."""
        for _ in range(_HALVINGS):
            middle = self._at((early.span + late.span) / 2)
            passed = self._flips(condition, index, early, middle)
            early = _Knot(*(np.where(passed, *pair) for pair in zip(early, middle, strict=True)))
            late = _Knot(*(np.where(passed, *pair) for pair in zip(middle, late, strict=True)))
        return early, late

    def _margin(self, condition: Condition, index: int, knot: _Knot) -> Value:
        variables = {name: knot.seen[ROWS[name]] for name in condition.names if name in ROWS}
        variables["t"] = knot.time - self._step.motion.launched
        if "speed" in condition.names:
            variables["speed"] = np.sqrt((knot.seen[3:] ** 2).sum(axis=0))
        return condition.margins[index].run(variables) + np.zeros_like(knot.span)

    def _truths(
        self, condition: Condition, index: int, early: _Knot, late: _Knot
    ) -> tuple[Flags, Flags]:
        """Whether a comparison holds at each knot. Equality holds on passing through."""
        first, second = (self._margin(condition, index, knot) for knot in (early, late))
        if condition.relations[index] == "equal":
            return first == 0, (second == 0) | (np.sign(first) == -np.sign(second))
        relation = getattr(np, condition.relations[index])
        return relation(first, 0), relation(second, 0)

    def _flips(self, condition: Condition, index: int, early: _Knot, late: _Knot) -> Flags:
        # `and` and `or` never turn true because a part turns false, so only rises matter.
        before, after = self._truths(condition, index, early, late)
        return after & ~before

    def _turns_true(self, condition: Condition, early: _Knot, late: _Knot) -> Flags:
        truths = [self._truths(condition, i, early, late) for i in range(len(condition.margins))]
        before, after = (condition.holds(side) for side in zip(*truths, strict=True))
        turned: Flags = after & ~before
        return turned


def _watched(event: Event, movers: Sequence[Mover]) -> Flags:
    spent = event.fired if event.once else ()
    return np.array([event.mover in (None, mover) and mover not in spent for mover in movers])
