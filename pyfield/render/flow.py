"""Looks that draw the flow itself, on a lattice of probes."""

from __future__ import annotations

import math

import numpy as np

from ..laws.effect import wave
from .appearance import fraction
from .looks import DrawnView, StyleView, stock_look
from .sketch import Segments

_STREAM_STEPS, _STREAM_STRIDE = 6, 13.5


@stock_look(over="flow", dots=False)
def streamlines(p: DrawnView, style: StyleView) -> list[Segments]:
    """Curves that follow the flow, with light running along them."""
    x = p.x + style.spacing * (fraction(p.seed * 37) - 0.5)
    y = p.y + style.spacing * (fraction(p.seed * 211) - 0.5)
    pieces, before, shows = [], 0.0, fraction(p.seed * 613) < 0.48
    for step in range(1, _STREAM_STEPS + 1):
        vx, vy = style.flow(x, y)
        speed, along = np.sqrt(vx * vx + vy * vy), step / _STREAM_STEPS
        stride, pulse = _STREAM_STRIDE / (speed + 0.04), wave(along + p.seed - style.step / 100)
        alpha = math.sin(math.pi * along) * (0.68 + 0.32 * pulse) * shows
        alpha = alpha * (0.45 + 0.55 * speed / (speed + 0.6))
        if step == 1:
            color = style.ramp(speed / 2.5 - 0.1)
        pieces.append(Segments(x, y, x + vx * stride, y + vy * stride, 1.3, color, before, alpha))
        x, y, before = pieces[-1].x1, pieces[-1].y1, alpha
    return pieces


@stock_look(over="flow", dots=False)
def vectors(p: DrawnView, style: StyleView) -> list[Segments]:
    """A grid of arrows that show the push at each place."""
    vigour = p.speed / (p.speed + 0.5)
    half = 0.44 * style.spacing * (0.25 + 0.75 * vigour) / np.maximum(p.speed, 1e-6)
    dx, dy = p.vx * half, p.vy * half
    tip_x, tip_y = p.x + dx, p.y + dy
    color, alpha = style.ramp(p.speed / 2.5 - 0.1), 0.25 + 0.7 * vigour
    arrows = [Segments(tip_x, tip_y, p.x - dx, p.y - dy, 1.3, color, alpha, 0.35 * alpha)]
    for side in (-0.36, 0.36):
        barb = tip_x - 0.55 * dx + side * dy, tip_y - 0.55 * dy - side * dx
        arrows.append(Segments(tip_x, tip_y, *barb, 1.2, color, alpha, alpha))
    return arrows


@stock_look(name="none", dots=False)
def nothing(p: DrawnView, style: StyleView) -> None:
    """No particles are drawn. Feedback, events and mechanics run on."""
