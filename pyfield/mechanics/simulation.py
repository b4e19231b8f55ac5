"""The movers of a scene, their events and their run. `Scene` adds files and pictures."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from ..errors import Problem, PyfieldError
from ..limits import check_limit
from ..markup.readers import read_count
from ..markup.values import quote
from .arrays import Floats
from .constants import read_again, read_constants
from .events import MAX_EVENTS, Crossing, Event, Search
from .ground import below
from .history import History
from .motion import Motion, State
from .mover import Mover
from .reading import Setting, SettingError, read_all, under
from .series import COLUMNS, Roster, Sample
from .settings import (
    MAX_MOVERS,
    PALETTE,
    MoverSettings,
    SceneSettings,
    mover_readers,
    scene_readers,
)
from .stepping import Step

_RUNAWAY = 1e100
_LEAST_TRAIL_STEPS = 10  # In each second of a trail.


class _Plan(NamedTuple):
    """What is worked out once after an edit, and serves every step until the next."""

    motion: Motion
    roster: Roster
    longest_trail: float


class Simulation:
    gravity = Setting[float]()
    dt = Setting[float]()
    ground = Setting[bool]()
    friction = Setting[float]()
    restitution = Setting[float]()
    state: State
    _planned: _Plan | None
    _whole_run: tuple[History, Sample] | None

    def __init__(self, **settings: object) -> None:
        self.settings = SceneSettings()
        self.mover_readers = mover_readers({})
        self._constants: dict[str, float] = {}
        self.movers: tuple[Mover, ...] = ()
        self.events: tuple[Event, ...] = ()
        self.pace = 1.0  # Its seconds in each second of a trail.
        self._ids = count(1)
        self._crossings: deque[Crossing] = deque(maxlen=MAX_MOVERS)
        self._problems: dict[str, bool] = {}  # Whether each has been taken.
        self.reset()
        self.set(**settings)

    @property
    def time(self) -> float:
        return float(self.state.time)

    @property
    def constants(self) -> Mapping[str, float]:
        """Numbers that formulas and conditions can use by name."""
        return MappingProxyType(self._constants)

    @constants.setter
    def constants(self, value: object) -> None:
        self.set(constants=value)

    def set(self, **changes: object) -> None:
        """Change settings, all or none. `constants` replaces all the constants."""
        with under("constants"):
            constants = read_constants(changes.pop("constants", self._constants))
        settings = replace(self.settings, **read_all(scene_readers(constants), changes))
        if list(constants.items()) != list(self._constants.items()):
            self._bind(constants)
        self.settings = settings
        self._set_state(self.state)

    def reset(self, time: float = 0.0) -> None:
        """Forget the run and launch every mover again."""
        self.paused = False
        self.history = History()
        self._set_state(State.still(time, len(self.movers)))
        for mover in self.movers:
            mover.launch()
        for event in self.events:
            event.fired.clear()

    def repeat(self) -> None:
        """Start again, and keep the run that has just ended for the CSV."""
        whole_run = self.history, self.sample()
        self.reset()
        self._whole_run = whole_run

    def add_dynamic(self, **settings: object) -> Mover:
        """A mover with a `mass` under `forces`, each of which is three formulas."""
        return self.add_mover(**settings, mode="dynamic")

    def add_kinematic(self, **settings: object) -> Mover:
        """A mover in free flight, displaced by the three formulas of its `path`."""
        return self.add_mover(**settings, mode="kinematic")

    def add_mover(self, **settings: object) -> Mover:
        column = len(self.movers)
        check_limit(column + 1, MAX_MOVERS, "movers")
        values = read_all(self.mover_readers, settings)
        values.setdefault("color", PALETTE[column % len(PALETTE)])
        if "name" not in values:
            taken = {mover.name for mover in self.movers}
            values["name"] = next(n for i in count(column + 1) if (n := f"mover {i}") not in taken)
        self.require_free_name(values["name"], None)
        return self._append(MoverSettings(**values))

    def _append(self, settings: MoverSettings) -> Mover:
        mover = Mover(self, settings, next(self._ids), len(self.movers))
        self.movers += (mover,)
        columns = zip(self.state[1:], State.still(0, 1)[1:], strict=True)
        self.state = State(self.time, *(np.concatenate(pair, axis=1) for pair in columns))
        mover.launch()
        return mover

    def mover(self, which: Mover | str | int) -> Mover:
        """The mover with this name or id."""
        for mover in self.movers:
            if which in (mover, mover.settings.name, mover.id):
                return mover
        raise PyfieldError(f"the scene has no mover {quote(which)}")

    def remove(self, item: Mover | Event) -> None:
        """Take out an event, or a mover with its events."""
        if not isinstance(item, Event):
            item = self.mover(item)
            self._keep_movers([mover for mover in self.movers if mover is not item])
        self.events = tuple(event for event in self.events if item not in (event, event.mover))

    def when(
        self,
        condition: str,
        *,
        mover: Mover | str | int | None = None,
        pause: object = False,
        color: object = None,
        call: Callable[[Crossing], object] | None = None,
        once: object = True,
    ) -> Event:
        """Pause, recolour or call back as `condition` turns true, for one mover or for any."""
        check_limit(len(self.events) + 1, MAX_EVENTS, "events")
        event = Event(self, next(self._ids), call)
        event.set(when=condition, mover=mover, pause=pause, color=color, once=once)
        self.events += (event,)
        return event

    def step(self, steps: int = 1) -> None:
        """Advance by `steps` times `dt`. An event that pauses stops it there, until `resume()`."""
        for _ in range(read_count(steps)):
            if self.paused:
                break
            with np.errstate(all="ignore"):
                crossings = self._step()
            for crossing in crossings:
                if crossing.event.call:
                    crossing.event.call(crossing)

    def pause(self) -> None:
        self.paused = True

    def resume(self) -> None:
        self.paused = False

    def series(
        self, mover: Mover | str | int, points: int | None = None, seconds: float | None = None
    ) -> dict[str, Floats]:
        """One mover's run, or its last `seconds`, as the CSV's columns.

        `points` thins it to about so many evenly spaced steps, and the extremes between them.
        """
        table = self.history.series(self.mover(mover), self.sample(), points, seconds)
        return dict(zip(COLUMNS, table.copy(), strict=True))

    def to_csv(self) -> str:
        """The run so far or, after `repeat` and until the next edit, the last whole one."""
        history, present = self._whole_run or (self.history, self.sample())
        return history.to_csv(self.movers, present)

    def _become(self, loaded: Simulation) -> None:
        for mover in self.movers:
            mover.column = None
        vars(self).update(vars(loaded))
        for mover in self.movers:
            mover.scene = self
        for event in self.events:
            event.scene = self
        self._planned = None

    def _revise(self, revised: Simulation) -> None:
        self.settings, self._constants = revised.settings, revised._constants
        self.mover_readers = revised.mover_readers
        named = {mover.name: mover for mover in self.movers}
        before = [named.get(mover.name) for mover in revised.movers]
        if len(before) == len(self.movers) and None in before:  # One was renamed.
            before = list(self.movers)
        movers = {}
        for mover, new in zip(before, revised.movers, strict=True):
            movers[new] = mover or self._append(new.settings)
            movers[new].adopt(new.settings)
        self._keep_movers(list(movers.values()))
        fired = {event.condition.text: event.fired for event in self.events}
        self.events = revised.events
        for event in self.events:
            event.scene, event.id = self, next(self._ids)
            event.mover = event.mover and movers[event.mover]
            event.fired = set(fired.get(event.condition.text, ()))

    def take_crossings(self) -> list[Crossing]:
        """The events that took place since the last call, up to the latest 1,000."""
        taken = list(self._crossings)
        self._crossings.clear()
        return taken

    def take_problems(self) -> list[Problem]:
        """What went wrong while running: each thing once, and again after an edit or a reset."""
        fresh = [message for message, taken in self._problems.items() if not taken]
        self._problems.update(dict.fromkeys(fresh, True))
        return [Problem(message) for message in fresh]

    def report(self, message: str) -> None:
        self._problems.setdefault(message, False)

    def require_free_name(self, name: str, owner: Mover | None) -> None:
        if any(mover.settings.name == name and mover is not owner for mover in self.movers):
            raise SettingError("name", f"there is already a mover named {quote(name)}")

    def restate(self, mover: Mover, column: State) -> None:
        """Replace one mover's part of the state."""
        arrays = [array.copy() for array in self.state[1:]]
        for array, values in zip(arrays, column[1:], strict=True):
            array[:, mover.column] = values[:, 0]
        self._set_state(State(self.time, *arrays))

    def sample(self) -> Sample:
        return Sample(self.state.time, self.state.seen, self.state.work, self.plan.roster)

    @property
    def plan(self) -> _Plan:
        if self._planned is None:
            settings = [mover.settings for mover in self.movers]
            launches = [mover.launched for mover in self.movers]
            motion = Motion(self.settings, settings, launches, self.report)
            trail = max((mover.trail for mover in settings), default=0)
            self._planned = _Plan(motion, Roster(self.movers, self.gravity), trail)
            time, seen = self.state[:2]
            with np.errstate(all="ignore"):
                acceleration = motion.acceleration(time, seen[:3], seen[3:])
            self.state = self.state._replace(acceleration=acceleration)
        return self._planned

    def _bind(self, constants: dict[str, float]) -> None:
        reread, conditions = read_again(self.movers, self.events, constants)
        self._constants, self.mover_readers = constants, mover_readers(constants)
        for mover, settings in zip(self.movers, reread, strict=True):
            if settings != mover.settings:
                mover.adopt(settings)
        for event, condition in zip(self.events, conditions, strict=True):
            event.condition = condition

    def _keep_movers(self, movers: Sequence[Mover]) -> None:
        """Keep only these, in this order."""
        columns = np.array([mover.require_column() for mover in movers], np.intp)
        for mover in self.movers:
            mover.column = None
        self.movers = tuple(movers)
        for column, mover in enumerate(movers):
            mover.column = column
        self._set_state(State(self.time, *(array[:, columns] for array in self.state[1:])))

    def _warn_of_setup(self) -> None:
        for hint in filter(None, (event.hint for event in self.events)):
            self.report(hint)
        for column in np.flatnonzero(below(self.state.seen) & self.ground):
            name = quote(self.movers[column].name)
            self.report(f"the mover {name} is below the ground, which holds only what is above it")

    def _set_state(self, state: State) -> None:
        self.state = state
        self._planned = self._whole_run = None
        self._problems = {message: False for message, taken in self._problems.items() if not taken}
        # Time is counted from here in whole steps, so that rounding does not add up.
        self._epoch, self._steps = self.time, 0

    def _step(self) -> list[Crossing]:
        motion, _, longest_trail = self.plan
        start, dt = self.state, self.settings.dt
        self.history.add(self.sample(), longest_trail, max(self.pace, _LEAST_TRAIL_STEPS * dt))
        if not self._steps:
            self._warn_of_setup()
        self._steps += 1
        step = Step(motion, start, dt, self._epoch + self._steps * dt)
        for column in step.lost:
            self.report(
                f"the forces on the mover {quote(self.movers[column].name)} change too quickly to "
                "follow, so its run is not exact from here on; try a smaller dt"
            )
        end = step.end
        if not abs(end.seen).max(initial=0) < _RUNAWAY:
            end = step.end = self._halt_runaways(start, end)
        self.state = end
        if not self.events:
            return []
        search = Search(step)
        found = [item for event in self.events for item in search.crossings(event, self.movers)]
        crossings, stop = [], dt
        for span, crossing in sorted(found, key=lambda item: item[0]):
            event, mover = crossing.event, crossing.mover
            if span <= stop and not (event.once and mover in event.fired):
                event.fired.add(mover)
                mover.recolored = event.color or mover.recolored
                crossings.append(crossing)
                if event.pause:
                    self.paused, stop = True, span
        if stop < dt:
            self._set_state(self._halt_runaways(start, step.at(stop)))
        self._crossings.extend(crossings)
        return crossings

    def _halt_runaways(self, start: State, end: State) -> State:
        lost = ~(abs(end.seen) < _RUNAWAY).all(axis=0)
        for column in np.flatnonzero(lost):
            name = quote(self.movers[column].name)
            self.report(f"the mover {name} ran off to infinity and is held; try a smaller dt")
        return State(end.time, *(np.where(lost, *a) for a in zip(start[1:], end[1:], strict=True)))
