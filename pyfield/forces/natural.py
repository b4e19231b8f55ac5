"""Forces taken from physics."""

from __future__ import annotations

import numpy as np

from ..laws import SPEED_LIMIT, BodyView, Effect, Param, ParticleView, Value, rotated
from .stock import force

_BREEZE = {"body": "stream", "range": "0", "strength": "0.2"}


def _inverse_square(p: ParticleView, body: BodyView) -> Value:
    softening = body.strength * (2 / SPEED_LIMIT**2)
    return body.strength / (p.d * p.d + softening * softening)


def _charge_of(p: ParticleView, body: BodyView) -> Value:
    """A neutral particle takes the sign of the side it comes in on."""
    return np.where(p.charge != 0, p.charge, np.where(p.x < body.x, 1, -1))


@force(
    params={
        "strength": 900,
        "grip": Param(0, "", 0, 2, about="a further pull that reaches the rim, in a formation"),
    },
    formula="v += û·S/(d² + ε²), ε = 2S/c²",
    use="Give weight to the most important card on a page.",
    gathers=True,
)
def gravity(p: ParticleView, body: BodyView) -> Effect:
    """An inverse-square pull: faint far away, fierce close in."""
    pull = _inverse_square(p, body)
    return Effect(push=(pull * p.ux, pull * p.uy), cap=True)


@force(
    params={"strength": 900, "spin": 1},
    formula="v −= û·spin·charge·S/(d² + ε²), ε = 2S/c²",
    use="Split a field in two for a comparison or a vote.",
)
def charge(p: ParticleView, body: BodyView) -> Effect:
    """Signs particles, then pulls one sign in and drives the other away."""
    sign = _charge_of(p, body)
    pull = _inverse_square(p, body) * sign * -body.spin
    return Effect(push=(pull * p.ux, pull * p.uy), cap=True, state={"charge": sign})


@force(
    params={"strength": 0.08, "spin": 1},
    formula="v = rot(v, charge·spin·S·w)",
    use="Sort a stream into two by sign.",
    beside={**_BREEZE, "angle": "90"},
)
def magnetism(p: ParticleView, body: BodyView) -> Effect:
    """Curves moving particles one way or the other by their sign, without changing speed."""
    sign = _charge_of(p, body)
    turn = sign * p.w * (body.spin * body.strength)
    return Effect(velocity=rotated(p.vx, p.vy, turn), state={"charge": sign})


@force(
    params={"strength": Param(0.12, low=0, usual=(0, 1), about="the temperature")},
    formula="v += √(2·S·w)·ξ, ξ standard normal per axis",
    use="Make something look hot, urgent or live.",
    carries=True,
)
def thermal(p: ParticleView, body: BodyView) -> Effect:
    """Shakes particles with random kicks, as heat does."""
    kick = np.sqrt(np.maximum(2 * body.strength * p.w, 0))
    along_x, along_y = p.normal()
    heat = 0.4 * p.w if body.engaged else None
    return Effect(push=(kick * along_x, kick * along_y), cap=True, heat=heat)


@force(
    params={"strength": 0.2},
    formula="vy −= S·(1 − 1/(size·(1 + heat)))",
    use="Bubbles rising behind a drink, or embers over a fire.",
    carries=True,
)
def buoyancy(p: ParticleView, body: BodyView) -> Effect:
    """Lifts large and hot particles, and lets small cool ones sink."""
    return Effect(push=(0, body.strength * (1 / (p.size * (1 + p.heat)) - 1)))


@force(
    params={"strength": 0.08},
    formula="if heat < 0.5: v += S·(node − p); v *= 0.9; nodes every 32 px",
    use="Show something settling into order, such as a saved state.",
)
def crystallize(p: ParticleView, body: BodyView) -> Effect:
    """Snaps cool particles onto a lattice. Heat melts it."""

    def to_node(offset: Value) -> Value:
        return body.strength * (32 * np.rint(offset / 32) - offset)

    push = to_node(p.x - body.x), to_node(p.y - body.y)
    return Effect(where=p.heat < 0.5, push=push, drag=0.9)
