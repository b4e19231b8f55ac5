"""Looks that draw the flow itself, on a grid of probes."""

from __future__ import annotations

import math

import numpy as np

from ..compiler.noise import Random
from ..compiler.program import Program
from ..compiler.stage import Stage
from ..engine.grids import Array, Lattice, sampled
from ..engine.integrator import DAMPING, wave
from ..engine.pool import Pool
from ..engine.world import World
from .images import blurred
from .look import Look
from .palette import Palette
from .sketch import Points, Sketch

_SPACING, _MOST_PROBES = 26, 3000
_STREAM_STEPS, _STREAM_STRIDE = 9, 9.0


class _Flow(Look):
    """The mean of two velocities: the one the laws would give a resting probe, which is known
    also where no particle is, and the one the particles have, which covers every kind of force."""

    shows_dots = False

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._size = (0.0, 0.0)
        self._made_for: object = None
        self._measured_at = -math.inf

    def _lay_out(self) -> None:
        width, height = self._size = self.world.width, self.world.height
        cell = max(_SPACING, math.sqrt(width * height / _MOST_PROBES), max(width, height) / 200)
        rows, columns = int(height / cell) + 2, int(width / cell) + 2
        left, top = (width - (columns - 1) * cell) / 2, (height - (rows - 1) * cell) / 2
        self.lattice = Lattice(left, top, cell, (rows, columns))
        self.x, self.y = np.meshgrid(left + cell * np.arange(columns), top + cell * np.arange(rows))
        self._probes = Pool(0)
        self._probes.add(self.x.size, {"x": 0, "y": 0})
        self._velocity: Array = np.zeros((2, rows, columns))
        self._made_for, self._measured_at = None, -math.inf

    def velocity(self) -> Array:
        world = self.world
        if self._size != (world.width, world.height):
            self._lay_out()
        pool, some = world.pool, self.some(6000)
        nodes = self.lattice.nearest(pool["x"][some], pool["y"][some])
        crowd = blurred(self.lattice.totals(nodes).astype(float), 2) + 0.05
        moving = [
            blurred(self.lattice.totals(nodes, pool[v][some]), 2) / crowd for v in ("vx", "vy")
        ]
        latest = (np.nan_to_num(self._probed()) + np.nan_to_num(moving)) / 2
        # Smoothed over time, so that a random force does not flicker. A still picture is not.
        elapsed, self._measured_at = world.population.now - self._measured_at, world.population.now
        self._velocity += (1 - 0.85**elapsed if elapsed else 1) * (latest - self._velocity)
        return self._velocity

    def _probed(self) -> Array:
        probes, plan = self._probes, self.world.plan
        if plan is not self._made_for:
            stages = (
                step for step in plan.passes if isinstance(step, Stage) and "box" in step.uniforms
            )
            copies = [
                Stage(s.recipe, probes.column, s.uniforms, s.reach, elementwise=False)
                for s in stages
            ]
            self._program = Program(
                copies, probes.column("x"), probes.column("y"), kernels=self.world.kernels
            )
            self._made_for = plan
        probes.move(np.arange(probes.count), self.x.ravel(), self.y.ravel())
        for name in ("vx", "vy", "heat", "holder", "seed", "flow_x", "flow_y"):
            probes[name][:] = 0
        probes["charge"][:] = probes["shield"][:] = 1
        # The field's own step reports a law that raises.
        self._program.run(probes.count, lambda _: None)
        push = np.array((probes["vx"], probes["vy"])).reshape(2, *self.lattice.shape)
        return np.asarray(np.clip(push * (DAMPING / (1 - DAMPING)), -12, 12))


class Vectors(_Flow):
    """A grid of arrows that show the push at each place."""

    def draw(self, sketch: Sketch, dots: Points, palette: Palette) -> None:
        vx, vy = self.velocity()
        speed = np.hypot(vx, vy)
        vigour = speed / (speed + 0.5)
        half = 0.44 * self.lattice.cell * (0.25 + 0.75 * vigour) / np.maximum(speed, 1e-6)
        dx, dy = vx * half, vy * half
        tip_x, tip_y = self.x + dx, self.y + dy
        color, alpha = palette.ramp(speed / 2.5 - 0.1), 0.25 + 0.7 * vigour
        sketch.segments(tip_x, tip_y, self.x - dx, self.y - dy, 1.3, color, alpha, 0.35 * alpha)
        for side in (-0.36, 0.36):
            barb = tip_x - 0.55 * dx + side * dy, tip_y - 0.55 * dy - side * dx
            sketch.segments(tip_x, tip_y, *barb, 1.2, color, alpha)


class Streamlines(_Flow):
    """Curves that follow the flow, with light running along them."""

    def draw(self, sketch: Sketch, dots: Points, palette: Palette) -> None:
        flow, random, cell = self.velocity(), Random(7), self.lattice.cell
        count = self.x.size
        x = self.x.ravel() + random.uniform(count, -cell / 2, cell / 2)
        y = self.y.ravel() + random.uniform(count, -cell / 2, cell / 2)
        phase = random.uniform(count)
        kept = random.uniform(count) < 0.48
        x, y, phase = x[kept], y[kept], phase[kept]
        path = []
        for _ in range(_STREAM_STEPS + 1):
            corners = self.lattice.corners(x, y)
            vx, vy = sampled(flow[0], corners), sampled(flow[1], corners)
            speed = np.sqrt(vx * vx + vy * vy)
            path.append((x, y, speed))
            stride = _STREAM_STRIDE / (speed + 0.04)
            x, y = x + vx * stride, y + vy * stride
        xs, ys, speeds = np.array(path).transpose(1, 0, 2)
        along = np.linspace(0, 1, _STREAM_STEPS + 1)[:, None]
        pulse = 0.68 + 0.32 * wave(along + phase - self.world.population.now / 100)
        alpha = np.sin(np.pi * along) * pulse * (0.45 + 0.55 * speeds / (speeds + 0.6))
        color = palette.ramp(speeds[1:] / 2.5 - 0.1)
        sketch.segments(xs[:-1], ys[:-1], xs[1:], ys[1:], 1.3, color, alpha[:-1], alpha[1:])
