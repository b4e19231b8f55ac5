"""Looks that draw the flow itself, on a grid of probes."""

from __future__ import annotations

import numpy as np

from ..compiler.noise import Random
from ..laws.effect import wave
from ..laws.grids import Bilinear
from .looks import DrawnView, StyleView, look
from .probes import node_places
from .sketch import Segments

_STREAM_STEPS, _STREAM_STRIDE = 9, 9.0


@look(over="arrays", dots=False)
def streamlines(p: DrawnView, style: StyleView) -> Segments:
    """Curves that follow the flow, with light running along them."""
    (lattice, flow), random = style.flow(), Random(7)
    count, half = flow[0].size, lattice.cell / 2
    x, y = (axis.ravel() + random.uniform(count, -half, half) for axis in node_places(lattice))
    phase = random.uniform(count)
    kept = random.uniform(count) < 0.48
    x, y, phase = x[kept], y[kept], phase[kept]
    path = []
    for _ in range(_STREAM_STEPS + 1):
        vx, vy = map(Bilinear(lattice, x, y).sample, flow)
        speed = np.sqrt(vx * vx + vy * vy)
        path.append((x, y, speed))
        stride = _STREAM_STRIDE / (speed + 0.04)
        x, y = x + vx * stride, y + vy * stride
    xs, ys, speeds = np.array(path).transpose(1, 0, 2)
    along = np.linspace(0, 1, _STREAM_STEPS + 1)[:, None]
    pulse = 0.68 + 0.32 * wave(along + phase - style.step / 100)
    alpha = np.sin(np.pi * along) * pulse * (0.45 + 0.55 * speeds / (speeds + 0.6))
    color = style.ramp(speeds[1:] / 2.5 - 0.1)
    return Segments(xs[:-1], ys[:-1], xs[1:], ys[1:], 1.3, color, alpha[:-1], alpha[1:])


@look(over="arrays", dots=False)
def vectors(p: DrawnView, style: StyleView) -> list[Segments]:
    """A grid of arrows that show the push at each place."""
    lattice, (vx, vy) = style.flow()
    (x, y), speed = node_places(lattice), np.hypot(vx, vy)
    vigour = speed / (speed + 0.5)
    half = 0.44 * lattice.cell * (0.25 + 0.75 * vigour) / np.maximum(speed, 1e-6)
    dx, dy = vx * half, vy * half
    tip_x, tip_y = x + dx, y + dy
    color, alpha = style.ramp(speed / 2.5 - 0.1), 0.25 + 0.7 * vigour
    arrows = [Segments(tip_x, tip_y, x - dx, y - dy, 1.3, color, alpha, 0.35 * alpha)]
    for side in (-0.36, 0.36):
        barb = tip_x - 0.55 * dx + side * dy, tip_y - 0.55 * dy - side * dx
        arrows.append(Segments(tip_x, tip_y, *barb, 1.2, color, alpha, alpha))
    return arrows


@look(name="none", dots=False)
def nothing(p: DrawnView, style: StyleView) -> None:
    """No particles are drawn. Feedback, events and mechanics run on."""
