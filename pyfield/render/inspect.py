"""The inspect overlay: each body's box, range, heading and forces."""

from __future__ import annotations

import math

import numpy as np

from ..engine.parts import Part
from ..engine.world import World
from . import lettering
from .sketch import Sketch

_TEXT_SCALE = 1.5
_DASHES = np.linspace(0, math.tau, 160, endpoint=False)


def draw_inspection(sketch: Sketch, world: World) -> None:
    for body in world.bodies:
        parts = [part for part in body.parts if part.near]
        if not (body.visible and parts):
            continue
        color = sketch.warm if body.engaged else sketch.ink
        alpha = 0.95 if body.acts else 0.4
        left, top, width, height = body.rect
        x = left + width * np.array([0, 1, 1, 0, 0])
        y = top + height * np.array([0, 0, 1, 1, 0])
        sketch.segments(x[:-1], y[:-1], x[1:], y[1:], 1.5, color, alpha)
        text_top = max(top - 6 - lettering.HEIGHT * _TEXT_SCALE, 2)
        x0, y0, x1, y1 = lettering.strokes(" ".join(body.forces)) * _TEXT_SCALE
        sketch.segments(left + x0, text_top + y0, left + x1, text_top + y1, 1.3, color, alpha)
        for part in parts:
            _draw_reach(sketch, part, color, 0.7 * alpha)


def _draw_reach(sketch: Sketch, part: Part, color: tuple[int, int, int], alpha: float) -> None:
    box = part.box
    for site in part.sites:
        if "angle" in site.declaration.params:
            heading = math.radians(site.values["angle"])
            tip_x, tip_y = box.x + 44 * math.cos(heading), box.y + 44 * math.sin(heading)
            turns, lengths = heading + np.array([0, -0.45, 0.45]), np.array([44, 10, 10])
            ends = tip_x - lengths * np.cos(turns), tip_y - lengths * np.sin(turns)
            sketch.segments(tip_x, tip_y, *ends, 1.5, color, alpha)
        if math.isfinite(site.reach) and not (site.declaration.boxed or site.declaration.modulates):
            shaped = part.body.settings.shaped
            cos, sin = np.cos(_DASHES + 0.02), np.sin(_DASHES + 0.02)
            x = box.x + site.reach * cos + shaped * np.sign(cos) * box.half_width
            y = box.y + site.reach * sin + shaped * np.sign(sin) * box.half_height
            sketch.segments(
                x[1::2], y[1::2], np.roll(x[::2], -1), np.roll(y[::2], -1), 1, color, alpha
            )
