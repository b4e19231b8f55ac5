"""General fields: any formula, a radial field with any falloff, and a constant pull."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..laws import STANDARD, BodyView, Pair, Param, ParticleView
from .stock import force

if TYPE_CHECKING:
    from ..formulas import Formula


def _read_formula(text: str | float) -> Formula:
    from ..formulas import Formula  # Most pages have no formula, and need not load the parser.

    return text if isinstance(text, Formula) else Formula(text)


@force(
    params={
        "strength": STANDARD["strength"]._replace(default=1.0, about="a factor on both formulas"),
        "fx": Param("0", about="the push to the right, in px per step", read=_read_formula),
        "fy": Param("0", about="the push downward", read=_read_formula),
    },
    checked=True,
    formula="v += S·(fx, fy), with x and y measured from the centre and t in seconds",
    use="A field of your own, with no Python.",
    example={"fx": "0.15 sin(y/40 + t)", "fy": "0.15 sin(x/40)"},
)
def formula(p: ParticleView, body: BodyView) -> Pair:
    """Pushes by two formulas of position, velocity and time."""
    variables = {"x": p.x - body.x, "y": p.y - body.y, "vx": p.vx, "vy": p.vy, "t": body.t}
    variables |= {"z": 0.0, "vz": 0.0}
    fx, fy = body.fx.program.run(variables), body.fy.program.run(variables)
    return body.strength * fx, body.strength * fy


@force(
    params={
        "strength": STANDARD["strength"]._replace(default=1.0, about="a factor on both parts"),
        "inward": Param(0.12, usual=(-1, 1), about="the pull toward the centre"),
        "swirl": Param(0.0, usual=(-1, 1), about="the push around it"),
        "falloff": Param(0.0, "", -4, 8, (0, 2), "the power of distance that divides both"),
    },
    formula="v += S·(inward·û + swirl·(−ûy, ûx)) / d^falloff",
    use="A black hole, a nebula or a tornado, from three numbers.",
    gathers=True,
    example={"inward": "16", "swirl": "14", "falloff": "1"},
)
def radial(p: ParticleView, body: BodyView) -> Pair:
    """Pulls inward and around, fading by any power of the distance."""
    scale = body.strength * np.exp(-body.falloff * np.log(p.d))
    inward, swirl = body.inward * scale, body.swirl * scale
    return inward * p.ux - swirl * p.uy, inward * p.uy + swirl * p.ux


@force(
    params={
        "strength": STANDARD["strength"]._replace(default=0.06, usual=(0, 0.5)),
        "range": STANDARD["range"]._replace(default=0.0),
        "angle": STANDARD["angle"]._replace(default=90.0),
    },
    formula="v += S·ĥ",
    use="Snow, rain, or the arc of a firework.",
)
def fall(p: ParticleView, body: BodyView) -> Pair:
    """Pulls everything one way, down unless it is given an angle."""
    return body.strength * body.hx, body.strength * body.hy
