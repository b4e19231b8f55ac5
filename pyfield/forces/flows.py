"""Forces that steer and stir."""

from __future__ import annotations

import numpy as np

from ..laws import BodyView, Effect, Param, ParticleView, rotated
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
