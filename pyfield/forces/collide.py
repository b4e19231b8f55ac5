"""Particles as hard discs."""

from __future__ import annotations

import numpy as np

from ..laws import BodyView, Effect, NeighbourView, Param, ParticleView, Value
from .stock import force


@force(
    kind="contact",
    params={
        "strength": Param(0.5, usual=(0, 1), about="how much of a hit comes back, from 0 to 1")
    },
    formula="discs of radius max(1, size) that overlap move apart, and bounce with restitution S",
    use="Let particles knock about like beads; give the field a larger size.",
    example={"body": "collide wall", "strength": "1", "range": "0"},
    options={"count-factor": "0.4", "size": "5 11", "damping": "0.994"},
)
def collide(p: ParticleView, q: NeighbourView, body: BodyView) -> tuple[Effect, Effect]:
    """Makes particles bounce off each other.

    Contacts are resolved a pair at a time, since impulses summed at once would not keep energy.
    """
    normal_x, normal_y = np.where(q.d == 0, 1, q.ux), q.uy
    overlap = np.maximum(p.size, 1) + np.maximum(q.size, 1) - q.d
    closing = np.maximum((p.vx - q.vx) * normal_x + (p.vy - q.vy) * normal_y, 0)
    impulse = closing * (1 + np.clip(body.strength, 0, 1)) / (p.mass + q.mass)
    flash = body.ambience * np.minimum(0.4 * closing, 1)

    def parted(one: ParticleView | NeighbourView, shift: Value, kick: Value) -> Effect:
        return Effect(
            where=overlap > 0,
            position=(one.x + shift * normal_x, one.y + shift * normal_y),
            velocity=(one.vx + kick * normal_x, one.vy + kick * normal_y),
            state={"heat": np.maximum(one.heat, flash)},
        )

    return parted(p, overlap / -2, -impulse * q.mass), parted(q, overlap / 2, impulse * p.mass)
