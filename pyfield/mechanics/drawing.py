"""The parts of a scene's picture: grid, trails, force arrows and movers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..compiler.graph import Value
from .arrays import Floats
from .camera import Camera
from .motion import ROWS
from .mover import Mover
from .settings import GRAY

if TYPE_CHECKING:
    from ..render import Sketch
    from .simulation import Simulation

_LONGEST_ARROW = 64.0
_ARROWHEAD = 7.0
_FLATTEN = np.array([[1], [1], [0]])


class Pen(NamedTuple):
    sketch: Sketch
    camera: Camera

    def lines(self, start: Floats, end: Floats, width: float, color: Value, alpha: Value) -> None:
        """Lines between points of the scene (axis, line), cut at the edges of the box."""
        tail, head = (np.array(self.camera.project(points)[:2]) for points in (start, end))
        corner, size = np.reshape(self.camera.box, (2, 2, 1))
        run = np.where(head == tail, 1e-9, head - tail)
        edges = (corner - tail) / run, (corner + size - tail) / run
        enter, leave = np.minimum(*edges).max(axis=0), np.maximum(*edges).min(axis=0)
        enter, leave = np.maximum(enter, 0), np.minimum(leave, 1)
        shown = (enter < leave) & (np.asarray(alpha) > 0.004)
        color = color[shown] if isinstance(color, np.ndarray) else color
        alpha = alpha[shown] if isinstance(alpha, np.ndarray) else alpha
        (x0, y0), (x1, y1) = ((tail + share * run)[:, shown] for share in (enter, leave))
        self.sketch.segments(x0, y0, x1, y1, width, color, alpha)


class Looks(NamedTuple):
    """The movers' settings as arrays."""

    color: Floats
    radius: Floats
    trail: Floats

    @classmethod
    def of(cls, movers: Sequence[Mover]) -> Looks:
        rows = [(*mover.color, mover.settings.radius, mover.settings.trail) for mover in movers]
        table = np.array(rows, float).reshape(-1, 5)
        return cls(table[:, :3], table[:, 3], table[:, 4])


def draw_grid(pen: Pen, view: str, *, ground: bool) -> None:
    if view == "perspective":
        _draw_floor(pen, ground=ground)
        return
    camera = pen.camera
    left, top, width, height = camera.box
    origin_x, origin_y, _ = camera.project(np.zeros((3, 1)))
    cell = camera.cell * camera.scale
    floor = origin_y[0] if ground and view == "side" else np.inf
    bottom = min(top + height, max(top, floor))
    x = np.arange(left + (origin_x[0] - left) % cell, left + width, cell)
    y = np.arange(top + (origin_y[0] - top) % cell, bottom, cell)
    pen.sketch.segments(x, top, x, bottom, 1, GRAY, np.where(abs(x - origin_x) < 1, 0.4, 0.13))
    pen.sketch.segments(
        left, y, left + width, y, 1, GRAY, np.where(abs(y - origin_y) < 1, 0.4, 0.13)
    )
    if top < floor < top + height:
        pen.sketch.segments(left, floor, left + width, floor, 2, GRAY, 0.9)
        hatch = np.arange(left + 10, left + width, 12)
        pen.sketch.segments(hatch, floor, hatch - 9, floor + 9, 1, GRAY, 0.45)


def _draw_floor(pen: Pen, *, ground: bool) -> None:
    """The plane z = 0 as a disc of squares that fades out, with the z axis standing on it."""
    camera, cell = pen.camera, pen.camera.cell
    reach = min(24, int(1.7 * camera.radius / cell) + 2)
    steps = np.arange(-reach, reach + 1.0)
    i, j = steps.repeat(len(steps)), np.tile(steps, len(steps))
    fade = np.maximum(0, 1 - (i * i + j * j) / reach**2)
    middle = np.rint(camera.center / cell)
    start = np.array([i + middle[0], j + middle[1], 0 * i])
    for axis in (0, 1):
        end = start + np.eye(3)[:, [axis]]
        strength = np.where(start[1 - axis] == 0, 0.7, 0.35 if ground else 0.2)
        pen.lines(start * cell, end * cell, 1, GRAY, fade * strength)
    mast = np.array([0 * steps, 0 * steps, steps])[:, reach:] * cell / 2
    pen.lines(mast[:, :-1], mast[:, 1:], 1, GRAY, 0.6 * (1 - steps[reach:-1] / reach))


def draw_trails(pen: Pen, looks: Looks, ages: Floats, trails: Floats) -> None:
    """`trails` is (sample, axis, mover), oldest first."""
    alpha = 0.9 * (1 - ages[:-1, None] / np.maximum(looks.trail, 1e-9)).clip(0, 1) ** 0.7
    start, end = (part.transpose(1, 0, 2).reshape(3, -1) for part in (trails[:-1], trails[1:]))
    color = np.tile(looks.color, (len(trails) - 1, 1))
    pen.lines(start, end, 2, color, alpha.ravel())
    if pen.camera.perspective:  # Shadows and stalks are what shows the depth.
        pen.lines(start * _FLATTEN, end * _FLATTEN, 1.5, GRAY, 0.3 * alpha.ravel())
        pen.lines(trails[-1] * _FLATTEN, trails[-1], 1, looks.color, 0.35)


def draw_movers(pen: Pen, looks: Looks, positions: Floats) -> None:
    x, y, near = pen.camera.project(positions)
    order = np.argsort(near)
    order = order[pen.camera.sees(x, y)[order]]
    pen.sketch.points(x[order], y[order], (looks.radius * near)[order], looks.color[order], 1.0)


class Arrows:
    """Each force on a dynamic mover, and its weight, to one scale: the longest so far fits."""

    def __init__(self) -> None:
        self._strongest = 1e-300

    def draw(self, pen: Pen, scene: Simulation, positions: Floats) -> None:
        columns, colors, pushes = [], [], []
        for column, mover in enumerate(scene.movers):
            if mover.mode != "dynamic":
                continue
            variables = dict(zip(ROWS, scene.state.seen[:, column], strict=True), t=mover.age)
            forces = [[axis.program.run(variables) for axis in force] for force in mover.forces]
            pushes += [*forces, [0, 0, -mover.mass * scene.gravity]]
            colors += [*[mover.color] * len(forces), GRAY]
            columns += [column] * (len(forces) + 1)
        if not columns:
            return
        push = np.nan_to_num(np.array(pushes, float).T, posinf=0, neginf=0)
        self._strongest = max(self._strongest, float(abs(push).max()))
        dx, dy = pen.camera.axes[:2] @ (push / self._strongest * _LONGEST_ARROW)
        x, y, _ = pen.camera.project(positions[:, columns])
        length = np.hypot(dx, dy)
        shown = (length > _ARROWHEAD) & pen.camera.sees(x, y)
        x, y, dx, dy, length = (values[shown] for values in (x, y, dx, dy, length))
        color, tip_x, tip_y = np.array(colors)[shown], x + dx, y + dy
        pen.sketch.segments(x, y, tip_x, tip_y, 1.6, color, 0.9)
        back_x, back_y = dx / length * _ARROWHEAD, dy / length * _ARROWHEAD
        for side in (-0.55, 0.55):
            barb = tip_x - back_x - side * back_y, tip_y - back_y + side * back_x
            pen.sketch.segments(tip_x, tip_y, *barb, 1.6, color, 0.9)
