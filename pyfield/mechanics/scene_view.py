"""A scene as a layer of a field: run in real time, and drawn from the side, above or in 3D."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from . import drawing
from .arrays import Floats
from .camera import VIEW_READERS, Box, Camera, Framing, ViewSettings
from .ground import below
from .reading import read_all
from .series import Roster

if TYPE_CHECKING:
    from ..field import Field
    from ..render import Sketch
    from .simulation import Simulation

STEP_SECONDS = 1 / 60
_MOST_STEPS = 100  # In one step of the field. A finer `dt` runs slow, and stalls nothing.
_MOST_TRAIL_SEGMENTS = 8_000
_MOST_MOVERS_WITH_ARROWS = 24
_DEGREES_PER_PIXEL = 0.4


class SceneView:
    """`box` is where on the field to draw, as `(left, top, width, height)`; None is all of it."""

    def __init__(self, scene: Simulation, field: Field, **settings: object) -> None:
        self.scene = scene
        self.settings = ViewSettings(**read_all(VIEW_READERS, settings))
        self.box: Box | None = None
        self.visible = True
        self._field = field
        self._framing = Framing()
        self._arrows = drawing.Arrows()
        self._owed = 0.0  # Scene time that is due, but less than a whole step.
        self._steps_undrawn = 0
        self._drawn_state: object = None
        self._roster: Roster | None = None
        self._definition: object = None
        self._history = scene.history

    @property
    def camera(self) -> Camera:
        box = self.box or (0, 0, self._field.width, self._field.height)
        return Camera(self.settings, box, self._framing)

    @property
    def resting(self) -> bool:
        """Whether another step would leave the picture as it is."""
        scene = self.scene
        if scene.movers and not scene.paused and self.settings.speed:
            return False
        drawn = self._drawn_state is (scene.state if scene.movers else None)
        return not self.visible or (drawn and self._framing.arrived)

    @property
    def can_orbit(self) -> bool:
        return self.visible and self.settings.orbit and self.settings.view == "perspective"

    def set(self, **changes: object) -> None:
        self.settings = replace(self.settings, **read_all(VIEW_READERS, changes))

    def orbit(self, dx: float, dy: float) -> None:
        """Turn the perspective view, as a drag of so many pixels does."""
        yaw = self.settings.yaw - dx * _DEGREES_PER_PIXEL
        pitch = self.settings.pitch + dy * _DEGREES_PER_PIXEL
        self.set(yaw=(yaw + 180) % 360 - 180, pitch=min(90, max(-90, pitch)))

    def step(self) -> None:
        scene, settings = self.scene, self.settings
        self._steps_undrawn += 1
        if scene.paused or not scene.movers:
            self._owed = 0
            return
        # A trail lasts its seconds as they are watched, or a planet would have none.
        scene.pace = max(1, min(settings.speed, _MOST_STEPS * scene.dt / STEP_SECONDS))
        self._owed += settings.speed * STEP_SECONDS
        steps = int(self._owed / scene.dt + 1e-9)
        self._owed = max(0, self._owed - steps * scene.dt)
        scene.step(min(steps, _MOST_STEPS))
        if 0 < settings.loop <= scene.time:
            scene.repeat()
            self._history = scene.history

    def draw(self, sketch: Sketch) -> None:
        if self.visible:
            with np.errstate(all="ignore"):
                self._draw(sketch)

    def _draw(self, sketch: Sketch) -> None:
        scene = self.scene
        present = scene.sample()
        points = min(400, _MOST_TRAIL_SEGMENTS // max(1, len(scene.movers)))
        times, trails = scene.history.trails(present, points)
        # `dt` seldom divides a frame, so the remainder is drawn ahead to keep the motion even.
        trails[-1] += present.seen[3:] * (0 if scene.paused else self._owed)
        if scene.ground:
            trails[-1, 2] = np.maximum(trails[-1, 2], np.where(below(present.seen), -np.inf, 0))
        self._notice_edits(present.roster)
        self._frame(trails.transpose(1, 0, 2).reshape(3, -1))

        pen = drawing.Pen(sketch, self.camera)
        if self.settings.grid:
            drawing.draw_grid(pen, self.settings.view, ground=scene.ground)
        if scene.movers:
            looks, pace = drawing.Looks.of(scene.movers), scene.history.pace
            drawing.draw_trails(pen, looks, (scene.time - times) / pace, trails)
            if self.settings.arrows and len(scene.movers) <= _MOST_MOVERS_WITH_ARROWS:
                self._arrows.draw(pen, scene, trails[-1])
            drawing.draw_movers(pen, looks, trails[-1])

    def _notice_edits(self, roster: Roster) -> None:
        """A scene that is changed or reset is framed afresh. One that loops keeps its frame."""
        if roster is self._roster:
            return
        self._roster = roster
        definition = (self.scene.settings, [mover.settings for mover in self.scene.movers])
        if definition != self._definition or self.scene.history is not self._history:
            self._history = self.scene.history
            self._definition, self._arrows = definition, drawing.Arrows()
            self._framing.forget()

    def _frame(self, points: Floats) -> None:
        scene = self.scene
        if scene.ground or self.settings.view == "perspective":
            points = np.concatenate((points, points[:, -1:] * [[1], [1], [0]]), axis=1)
        if scene.time < 1:  # Where the movers are heading, so that a run does not open in close-up.
            seen = scene.state.seen
            points = np.concatenate((points, seen[:3] + seen[3:] * (1 - scene.time) / 2), axis=1)
        ease = 1 - 0.85**self._steps_undrawn
        if self._drawn_state is None or not (ease or scene.state is self._drawn_state):
            ease = 1  # Nothing is running that could ease it.
        self._framing.include(points, ease)
        self._steps_undrawn, self._drawn_state = 0, scene.state if scene.movers else None
