"""What a burst is made of. Each is applied once, where other forces are applied at every step."""

from __future__ import annotations

import math

import numpy as np

from ..laws import BodyView, Effect, Param, ParticleView, Value
from .stock import unlisted_force

_POWER = Param(6, "px/step", about="the speed that it gives")


def outward(p: ParticleView, body: BodyView, radius: Value, power: Value) -> Effect:
    """A push of `power·(1 − d/radius)` away from the body, which also warms."""
    dx, dy = p.x - body.x, p.y - body.y
    distance = np.sqrt(dx * dx + dy * dy)
    falloff = np.where(distance < radius, 1 - distance / radius, 0)
    # A particle exactly on the centre has no outward direction, so it takes one of its own.
    out_x = np.where(distance > 0, dx / distance, np.cos(math.tau * p.seed))
    out_y = np.where(distance > 0, dy / distance, np.sin(math.tau * p.seed))
    heat = np.minimum(0.15 * abs(power), 0.9) * falloff
    return Effect(push=(power * falloff * out_x, power * falloff * out_y), heat=heat)


@unlisted_force(params={"range": 0, "radius": Param(160, "px", 0), "power": _POWER})
def shock(p: ParticleView, body: BodyView) -> Effect:
    return outward(p, body, body.radius, body.power)


@unlisted_force(kind="source", params={"power": _POWER, "life": Param(90, "steps", 1)})
def shell(p: ParticleView, body: BodyView) -> Effect:
    """Particles flying out from a point, like a spherical shell seen from outside."""
    angle, tilt = math.tau * p.random(), 2 * p.random() - 1
    speed = body.power * np.sqrt(1 - tilt * tilt) * (0.85 + 0.15 * p.random())
    plain, (red, green, blue) = body.colors == 0, body.pick_color(p.random())
    return Effect(
        velocity=(speed * np.cos(angle), speed * np.sin(angle)),
        life=body.life * (0.7 + 0.3 * p.random()),
        color=(np.where(plain, -1, red), green, blue),
        heat=1.0 * plain,
    )
