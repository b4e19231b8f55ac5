"""The plain pulls and pushes."""

from __future__ import annotations

import numpy as np

from ..laws import BodyView, Effect, Engaged, Param, ParticleView, Value, rotated
from .stock import force

_NOZZLE, _MUZZLE = 24, 26


@force(
    params={},
    engaged=Engaged(range=1.5, strength=3),
    formula="f = w²·S/2; v += f·û + orbit·f·(−ûy, ûx)",
    use="Draw the eye to a heading or a call to action.",
    gathers=True,
)
def attract(p: ParticleView, body: BodyView) -> Effect:
    """Gathers particles into a cloud around the element."""
    pull = p.w**2 * (body.strength / 2)
    return Effect(push=(pull * p.ux, pull * p.uy), heat=0.9 * p.w if body.engaged else None)


@force(
    params={},
    engaged=Engaged(range=1.4, strength=2),
    formula="v −= w²·S/2·û",
    use="Keep a calm clearing around a form or a paragraph.",
)
def repel(p: ParticleView, body: BodyView) -> Effect:
    """Clears particles away."""
    push = p.w**2 * (body.strength / -2)
    return Effect(push=(push * p.ux, push * p.uy))


@force(
    params={"spin": 1},
    engaged=Engaged(range=1.4, strength=2),
    formula="f = w^1.4·0.45·S; v += f·spin·(ûy, −ûx) + 0.12·f·û",
    use="Put a slow whirlpool behind a logo or a loading state.",
    gathers=True,
)
def swirl(p: ParticleView, body: BodyView) -> Effect:
    """Spins particles around the element."""
    f = p.w**1.4 * (0.45 * body.strength)
    around, inward = f * body.spin, f * 0.12
    push = around * p.uy + inward * p.ux, inward * p.uy - around * p.ux
    return Effect(push=push, heat=0.6 * p.w if body.engaged else None)


@force(
    params={"angle": 0},
    engaged=Engaged(range=1.4, strength=2),
    formula="v += w^1.1·S/2·ĥ",
    use="Point the way to the next step.",
    carries=True,
)
def stream(p: ParticleView, body: BodyView) -> Effect:
    """Blows particles along a heading."""
    f = p.w**1.1 * (body.strength / 2)
    return Effect(push=(f * body.hx, f * body.hy), heat=0.5 * p.w if body.engaged else None)


@force(
    params={"strength": 0.5},
    engaged=Engaged(range=1.4),
    formula="v −= v·w·(0.05 + 0.07S); ×1.6 while engaged",
    use="Slow a busy field down around text that people read.",
    beside={"body": "stream", "range": "0", "strength": "0.2"},
)
def viscosity(p: ParticleView, body: BodyView) -> Effect:
    """Thickens the air, so that passing particles slow and crowd."""
    drag = p.w * ((0.05 + 0.07 * body.strength) * (-1.6 if body.engaged else -1))
    return Effect(push=(drag * p.vx, drag * p.vy))


@force(
    params={
        "strength": 2,
        "angle": 0,
        "focus": Param(
            0, "", 0, 1, about="how well the plume resists other forces, in a formation"
        ),
        "side": Param(
            0, "index", -1, 1, about="-1 or 1 fires only half, to share with another jet"
        ),
    },
    engaged=Engaged(range=1.4),
    formula="d ≥ 24: v += w²·(0.25 + 0.15S)·û; closer: relaunch along ĥ ± 0.4 rad at 2.4 + 2.6S",
    use="Give a Send or Launch button some thrust.",
    state={"fired": 0},
)
def jet(p: ParticleView, body: BodyView) -> Effect:
    """Sucks particles in and fires them out along a heading."""
    fired = (body.side * (p.seed - 0.5) >= 0) & (p.d < _NOZZLE)
    aim_x, aim_y = rotated(body.hx, body.hy, 0.8 * p.random() - 0.4)
    speed = 2.4 + 2.6 * body.strength
    pull = np.where(p.d < _NOZZLE, 0, p.w**2 * (0.25 + 0.15 * body.strength))
    return Effect(
        velocity=(np.where(fired, speed * aim_x, p.vx), np.where(fired, speed * aim_y, p.vy)),
        push=(pull * p.ux, pull * p.uy),
        position=(
            np.where(fired, body.x + _MUZZLE * aim_x, p.x),
            np.where(fired, body.y + _MUZZLE * aim_y, p.y),
        ),
        heat=np.where(fired, 0.9, 0),
        state={"fired": np.where(fired, 1, np.where(p.heat > 0.5, p.fired, 0))},
        release=fired,
    )


def stiffness(body: BodyView) -> Value:
    return (0.006 + 0.012 * body.strength) * (1.7 if body.engaged else 1)


@force(
    params={},
    engaged=Engaged(range=1.25),
    reach=lambda values: 2.1 * 0.6 * values["range"],
    formula="rest = 0.6r; while d < 2.1·rest: v += û·(d − rest)·(0.006 + 0.012S); v *= 0.985",
    use="Frame an avatar or a price with a ring.",
    gathers=True,
)
def tether(p: ParticleView, body: BodyView) -> Effect:
    """Holds particles on a ring, as if each were on a spring."""
    rest = 0.6 * body.range
    stretch = p.d - rest
    pull = stretch * stiffness(body)
    heat = 0.5 * (1 - np.minimum(abs(stretch) / rest, 1)) if body.engaged else None
    return Effect(push=(pull * p.ux, pull * p.uy), drag=0.985, heat=heat)
