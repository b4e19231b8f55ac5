"""A named particle of a scene."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from ..errors import PyfieldError
from ..markup.colors import Color
from ..markup.readers import Reader
from ..markup.values import quote
from .arrays import Floats
from .motion import Motion, State
from .reading import Formulas, Setting, read_all
from .settings import MoverSettings, SceneSettings


class _Host(Protocol):
    """What a mover needs of its scene."""

    settings: SceneSettings
    state: State
    mover_readers: dict[str, Reader[Any]]

    @property
    def time(self) -> float: ...

    def restate(self, mover: Mover, column: State) -> None: ...

    def require_free_name(self, name: str, owner: Mover | None) -> None: ...

    def report(self, message: str) -> None: ...


class Mover:
    """Made by `Scene.add_dynamic` or `Scene.add_kinematic`. Every attribute can be assigned."""

    name = Setting[str]()
    mode = Setting[str]()
    mass = Setting[float]()
    forces = Setting[tuple[Formulas, ...]]()
    path = Setting[Formulas]()
    radius = Setting[float]()
    trail = Setting[float]()

    def __init__(self, scene: _Host, settings: MoverSettings, id: int, column: int) -> None:
        self.scene = scene
        self.settings = settings
        self.id = id
        self.column: int | None = column
        self.launched = scene.time
        self.recolored: Color | None = None

    @property
    def age(self) -> float:
        """Seconds since the launch: the `t` of its formulas and conditions."""
        return self.scene.time - self.launched

    @property
    def color(self) -> Color:
        return self.recolored or self.settings.color

    @color.setter
    def color(self, value: object) -> None:
        self.set(color=value)

    @property
    def position(self) -> Floats:
        return self._read_only(self.state.seen[:3, 0])

    @position.setter
    def position(self, value: object) -> None:
        self.place(position=value)

    @property
    def velocity(self) -> Floats:
        return self._read_only(self.state.seen[3:, 0])

    @velocity.setter
    def velocity(self, value: object) -> None:
        self.place(velocity=value)

    @property
    def speed(self) -> float:
        return float(np.sqrt(np.sum(self.velocity**2)))

    @property
    def state(self) -> State:
        """A copy of this mover's column of the scene's state."""
        time, *arrays = self.scene.state
        return State(time, *(array[:, [self.require_column()]] for array in arrays))

    def require_column(self) -> int:
        if self.column is None:
            raise PyfieldError(f"the mover {quote(self.name)} is no longer in its scene")
        return self.column

    def set(self, **changes: object) -> None:
        """Change settings, all or none. A new `position` or `velocity` launches it again."""
        self.require_column()
        new = replace(self.settings, **read_all(self.scene.mover_readers, changes))
        self.scene.require_free_name(new.name, self)
        if "color" in changes:
            self.recolored = None
        self.adopt(new)

    def adopt(self, new: MoverSettings) -> None:
        """As `set`, for settings that have been read already."""
        old, self.settings = self.settings, new
        if (new.position, new.velocity) != (old.position, old.velocity):
            self.launch()
        elif (new.mode, new.path) == (old.mode, old.path):
            self.scene.restate(self, self.state)
        elif self.age == 0:
            self.launch()
        else:
            self._refit(self.state.seen, keep_drift=new.mode == old.mode)

    def place(self, position: object = None, velocity: object = None) -> None:
        """Put it somewhere, or give it a velocity, and leave its launch as it is."""
        given = {"position": position, "velocity": velocity}
        values = read_all(
            self.scene.mover_readers, {k: v for k, v in given.items() if v is not None}
        )
        seen = self.state.seen
        seen[:3, 0] = values.get("position", seen[:3, 0])
        seen[3:, 0] = values.get("velocity", seen[3:, 0])
        self._refit(seen, keep_drift=False)

    def launch(self) -> None:
        """Start again from the launch position and velocity, with `t` at 0."""
        self.launched, self.recolored = self.scene.time, None
        carrier = np.array([[*self.settings.position, *self.settings.velocity]]).T
        still = State.still(self.scene.time, 1)
        seen = carrier + self._path(carrier)
        self.scene.restate(self, still._replace(seen=seen, carrier=carrier))

    def _refit(self, seen: Floats, *, keep_drift: bool) -> None:
        """Choose the carrier and the path's origin so that the mover is at `seen`."""
        state, path, carrier = self.state, self._path(seen), seen.copy()
        carrier[3:] = state.carrier[3:] if keep_drift else seen[3:] - path[3:]
        self.scene.restate(self, state._replace(seen=seen, carrier=carrier, origin=path[:3]))

    def _path(self, previous: Floats) -> Floats:
        if self.mode == "dynamic":
            return np.zeros_like(previous)
        alone = Motion(self.scene.settings, [self.settings], [self.launched], self.scene.report)
        with np.errstate(all="ignore"):
            return alone.path(self.scene.time, previous)

    @staticmethod
    def _read_only(values: Floats) -> Floats:
        values.flags.writeable = False  # `mover.position[0] = 1` would change only a copy.
        return values

    def __repr__(self) -> str:
        return f"<Mover {self.name!r}, {self.mode}>"
