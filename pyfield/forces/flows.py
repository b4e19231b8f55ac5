"""Forces that steer and stir."""

from __future__ import annotations

import math

import numpy as np

from ..laws import BodyView, Effect, Param, ParticleView, Value, rotated
from .stock import force

# A strong lens turns a swirl inward, and would wind a preset's disc down to a dot.
_CORE = Param(0, "", 0, 1, about="how much it spares the middle, in a formation")


@force(
    params={"strength": 0.09, "spin": 1, "core": _CORE},
    formula="v = rot(v, S·w·spin)",
    use="Bend a passing stream around a feature.",
    beside={"body": "stream", "range": "0", "strength": "0.2"},
)
def lens(p: ParticleView, body: BodyView) -> Effect:
    """Bends the paths of moving particles, without changing their speed."""
    return Effect(velocity=rotated(p.vx, p.vy, p.w * (body.strength * body.spin)))


@force(
    params={"strength": 0.8, "angle": 0},
    formula="v += ĥ·S·w·o/r, o = (p − centre)·(−ĥy, ĥx)",
    use="Mark a divider with traffic that runs both ways.",
    carries=True,
)
def shear(p: ParticleView, body: BodyView) -> Effect:
    """Slides the two sides of the element in opposite directions."""
    offset = (p.y - body.y) * body.hx - (p.x - body.x) * body.hy
    f = p.w * offset * (body.strength / body.range)
    return Effect(push=(f * body.hx, f * body.hy))


@force(
    params={"strength": 9},
    formula="a = 0.01x + 0.2t, b = 0.01y − 0.2t; v −= 0.01·S·(sin a·sin b, cos a·cos b)",
    use="Weather for a whole page, with a range of 0.",
    carries=True,
)
def wind(p: ParticleView, body: BodyView) -> Effect:
    """Stirs particles with slowly drifting eddies."""
    a, b = 0.01 * p.x + 0.2 * body.t, 0.01 * p.y - 0.2 * body.t
    # The products of the formula, from two cosines instead of four.
    difference, total = np.cos(a - b), np.cos(a + b)
    gain = -0.005 * body.strength
    return Effect(push=(gain * (difference - total), gain * (difference + total)))


# Each wave's heading in turns, its wavelength in eddies, and the turns that it drifts in a second.
_WAVES = (
    (0.03, 2.9, 0.021),
    (0.21, 2.3, -0.034),
    (0.37, 1.9, 0.043),
    (0.12, 1.25, -0.055),
    (0.30, 1.05, 0.067),
    (0.46, 0.8, -0.089),
)
# A particle wraps round this far outside the field.
_MARGIN = 10


def _swirling(body: BodyView, x: Value, y: Value, t: Value) -> tuple[Value, Value]:
    """The curl of a sum of waves, which fade out toward the range. It has no divergence."""
    periods = body.field.width + 2 * _MARGIN, body.field.height + 2 * _MARGIN
    height: Value = 0
    vx: Value = 0
    vy: Value = 0
    for index, (heading, length, rate) in enumerate(_WAVES):
        # Whole waves fit the field, or particles would pile up where they wrap round.
        sides = zip(rotated(1.0, 0.0, math.tau * heading), periods, strict=True)
        kx, ky = (np.rint(float(k) * side / (length * body.scale)) / side for k, side in sides)
        kx = np.where((kx == 0) & (ky == 0), (index % 2) / periods[0], kx)
        ky = np.where((kx == 0) & (ky == 0), 1 / periods[1], ky)
        size = 0.42 * math.sqrt(length) / np.sqrt(kx * kx + ky * ky)
        phase = math.tau * (kx * x + ky * y + (rate * t + 0.37 * index * index))
        slope = np.cos(phase)
        height, vx, vy = (
            height + size * np.sin(phase),
            vx + size * ky * slope,
            vy - size * kx * slope,
        )
    dx, dy, inverse = x - body.x, y - body.y, 1 / (body.reach * body.reach)
    room = np.maximum(1 - (dx * dx + dy * dy) * inverse, 0)
    bend = height * room * (inverse * 4 / math.tau)
    return room * room * vx - bend * dy, room * room * vy + bend * dx


@force(
    params={
        "strength": 1,
        "range": 0,
        "scale": Param(240, "px", 10, 1e5, (60, 800), "the size of its eddies"),
    },
    formula="v follows S·∇×ψ, at about S px a step; ψ is six slow waves, and fades out toward r",
    use="Ink in water, behind a whole page.",
)
def curl(p: ParticleView, body: BodyView) -> Effect:
    """A smooth, swirling flow that neither gathers nor thins particles."""
    # A push toward the flow would fling particles out of its eddies. So this one takes away what
    # is left of the flow at the middle of the last step, and gives that at the middle of the next.
    half_x, half_y = (p.x - p.last_x) / 2, (p.y - p.last_y) / 2
    next_x, next_y = _swirling(body, p.x + half_x, p.y + half_y, body.t)
    last_x, last_y = _swirling(body, p.x - half_x, p.y - half_y, body.t - 1 / 60)
    kept, speed = np.minimum(body.field.damping, 0.995), body.strength
    return Effect(push=(speed * (next_x - kept * last_x), speed * (next_y - kept * last_y)))
