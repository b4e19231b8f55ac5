"""The plain pulls and pushes."""

from __future__ import annotations

import numpy as np

from ..compiler.graph import Value
from ..engine.companion import Companion
from ..laws.declarations import Engaged, force
from ..laws.effect import Effect, Pair, rotated
from ..laws.params import Param
from ..laws.views import BodyView, ParticleView

_NOZZLE, _MUZZLE = 24, 26
# A halo turns this much faster than its formation asks, or the wander would blow it to one side.
_HALO_ORBIT = 0.15


def gathering(p: ParticleView, pull: Value, orbit: Value = 0.0) -> Pair:
    """`pull` toward the body and `orbit` times as much around it, ending in a halo."""
    approach = p.approach
    inward, around = pull * approach, pull * (orbit + _HALO_ORBIT - _HALO_ORBIT * approach)
    return inward * p.ux - around * p.uy, inward * p.uy + around * p.ux


@force(
    params={},
    engaged=Engaged(range=1.5, strength=3),
    formula="f = w²·S/2; v += f·û + orbit·f·(−ûy, ûx)",
    use="Draw the eye to a heading or a call to action.",
)
def attract(p: ParticleView, body: BodyView) -> Effect:
    """Gathers particles into a cloud around the element."""
    pull = p.w**2 * (body.strength / 2)
    return Effect(push=gathering(p, pull, body.orbit), heat=0.9 * p.w if body.engaged else None)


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
)
def swirl(p: ParticleView, body: BodyView) -> Effect:
    """Spins particles around the element."""
    f = p.w**1.4 * (0.45 * body.strength)
    # Equal pulls would settle every particle on one thin circle.
    around, inward = f * body.spin, f * (0.12 + 0.22 * (p.slack + body.ambience) ** 2)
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


class Nozzle(Companion):
    """Shares particles among a body's jets. Otherwise the first would launch them all."""

    extras = ("share_from", "share_to")

    def before_step(self) -> None:
        jets = [companion for companion in self.body.companions if isinstance(companion, Nozzle)]
        place = jets.index(self)
        self.site.uniforms.update(share_from=place / len(jets), share_to=(place + 1) / len(jets))


@force(
    params={
        "strength": 2,
        "angle": 0,
        "focus": Param(
            0, "", 0, 1, about="how well the plume resists other forces, in a formation"
        ),
    },
    engaged=Engaged(range=1.4),
    formula="d ≥ 24: v += w²·(0.25 + 0.15S)·û; closer: relaunch along ĥ ± 0.4 rad at 2.4 + 2.6S",
    use="Give a Send or Launch button some thrust.",
    companion=Nozzle,
)
def jet(p: ParticleView, body: BodyView) -> Effect:
    """Sucks particles in and fires them out along a heading."""
    mine = (p.seed >= body.share_from) & (p.seed < body.share_to)
    fired = mine & (p.d < _NOZZLE)
    aim_x, aim_y = rotated(body.hx, body.hy, 0.8 * p.random() - 0.4)
    speed = 2.4 + 2.6 * body.strength
    # While it is still hot a particle coasts, or the intake would pull the plume straight back.
    coasting = body.ambience * np.minimum(6 * p.heat, 1)
    pull = np.where(p.d < _NOZZLE, 0, p.w**2 * (0.25 + 0.15 * body.strength) * (1 - coasting))
    steer = np.where(mine & (p.heat > 0.55), 0.7 * body.focus * body.ambience, 0)
    beam_x, beam_y = steer * (speed * body.hx - p.vx), steer * (speed * body.hy - p.vy)
    return Effect(
        velocity=(np.where(fired, speed * aim_x, p.vx), np.where(fired, speed * aim_y, p.vy)),
        push=(pull * p.ux + beam_x, pull * p.uy + beam_y),
        position=(
            np.where(fired, body.x + _MUZZLE * aim_x, p.x),
            np.where(fired, body.y + _MUZZLE * aim_y, p.y),
        ),
        heat=np.where(fired, 0.9, 0),
        columns={"holder": np.where(fired, 0, p.column("holder"))},
    )


@force(
    params={},
    engaged=Engaged(range=1.25),
    reach=lambda values: 2.1 * 0.6 * values["range"],
    formula="rest = 0.6r; while d < 2.1·rest: v += û·(d − rest)·(0.006 + 0.012S); v *= 0.985",
    use="Frame an avatar or a price with a ring.",
)
def tether(p: ParticleView, body: BodyView) -> Effect:
    """Holds particles on a ring, as if each were on a spring."""
    rest = 0.6 * body.range
    stretch = p.d - rest * (1 + p.slack * (0.04 + 0.1 * p.slack**2))
    pull = stretch * ((0.006 + 0.012 * body.strength) * (1.7 if body.engaged else 1))
    heat = 0.5 * (1 - np.minimum(abs(stretch) / rest, 1)) if body.engaged else None
    return Effect(push=(pull * p.ux, pull * p.uy), drag=0.985, heat=heat)
