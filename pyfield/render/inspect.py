"""The inspect overlay: each body's box, range, heading and forces."""

from __future__ import annotations

import math

import numpy as np

from ..core.applied import AppliedForce
from ..core.world import World
from . import lettering
from .sketch import Sketch

_TEXT_SCALE = 1.5
_DASHES = np.linspace(0, math.tau, 160, endpoint=False)


def draw_inspection(sketch: Sketch, world: World) -> None:
    for body in world.bodies:
        if not (body.visible and body.is_near and body.stacks):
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
        for force in body.applied:
            _draw_reach(sketch, force, color, 0.7 * alpha)


def _draw_reach(
    sketch: Sketch, force: AppliedForce, color: tuple[int, int, int], alpha: float
) -> None:
    box, declaration = force.body.box, force.force
    x, y = box["origin_x"], box["origin_y"]
    if "angle" in declaration.params:
        heading = math.radians(force.numbers["angle"])
        tip_x, tip_y = x + 44 * math.cos(heading), y + 44 * math.sin(heading)
        turns, lengths = heading + np.array([0, -0.45, 0.45]), np.array([44, 10, 10])
        ends = tip_x - lengths * np.cos(turns), tip_y - lengths * np.sin(turns)
        sketch.segments(tip_x, tip_y, *ends, 1.5, color, alpha)
    within_body = declaration.kind == "modifier" and declaration.scope == "body"
    if math.isfinite(force.reach) and not (declaration.boxed or within_body):
        cos, sin = np.cos(_DASHES + 0.02), np.sin(_DASHES + 0.02)
        xs = x + force.reach * cos + box["shaped"] * np.sign(cos) * box["half_width"]
        ys = y + force.reach * sin + box["shaped"] * np.sign(sin) * box["half_height"]
        sketch.segments(
            xs[1::2], ys[1::2], np.roll(xs[::2], -1), np.roll(ys[::2], -1), 1, color, alpha
        )
