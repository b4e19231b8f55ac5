"""Forces that change other forces."""

from __future__ import annotations

import numpy as np

from ..laws import BodyView, Modulation, Param, ParticleView
from .stock import force


@force(
    kind="modifier",
    params={"strength": None, "spin": 1},
    formula="the body's other forces use S·(1 + sin(3·spin·t))",
    use="A heartbeat for something that is waiting.",
    example={"body": "resonate swirl"},
)
def resonate(p: ParticleView, body: BodyView) -> Modulation:
    """Makes the body's other forces pulse."""
    return Modulation(strength=1 + np.sin(3 * body.spin * body.t))


@force(
    kind="modifier",
    params={"strength": None, "angle": 0},
    formula="the body's other forces act only where −û·ĥ ≥ 0.5",
    use="Aim a force at the content beside it.",
    example={"body": "spotlight repel", "strength": "2"},
)
def spotlight(p: ParticleView, body: BodyView) -> Modulation:
    """Narrows the body's other forces to a cone along its heading."""
    return Modulation(where=p.ux * body.hx + p.uy * body.hy <= -0.5)


@force(
    kind="modifier",
    params={"strength": 4, "screen_min": Param(0, "", 0, 1, about="the least that gets through")},
    formula="every other body's S is multiplied by clamp(1 − S·w², screen-min, 1)",
    use="Keep a quiet zone around a text field.",
    example={"range": "220", "strength": "8"},
    beside={"body": "thermal", "range": "0"},
    scope="field",
)
def screen(p: ParticleView, body: BodyView) -> Modulation:
    """Shelters its surroundings from every other body."""
    passes = np.minimum(np.maximum(1 - body.strength * p.w**2, body.screen_min), 1)
    return Modulation(strength=passes)
