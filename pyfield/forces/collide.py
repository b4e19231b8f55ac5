"""Particles as hard discs."""

from __future__ import annotations

from itertools import islice

import numpy as np

from ..laws.declarations import force
from ..laws.effect import Effect
from ..laws.params import Param
from ..laws.views import BodyView, ParticleView
from ..neighbours import disjoint_rounds, near_pairs
from .sensing import EXACT_UP_TO, Sensor

# In a crowd, contacts past these bounds wait for a later step.
_CANDIDATES_EACH_WAY, _ROUNDS = 3, 2


class Contacts(Sensor):
    """Resolves contacts a pair at a time, since impulses summed at once would not keep energy."""

    def sense(self) -> None:
        pool, exact = self.pool, self.pool.count <= EXACT_UP_TO
        # Both partners must be in range, or momentum would leak across the rim.
        near = self.site.particles_in_range()
        x, y, vx, vy = (pool[name][near] for name in ("x", "y", "vx", "vy"))
        radius = np.maximum(pool["size"][near], 1)
        mass = pool["mass"][near] if "mass" in pool else None
        restitution = min(1.0, max(0.0, self.site.values["strength"]))

        i, j = near_pairs(
            x, y, 2 * float(radius.max(initial=1)), None if exact else _CANDIDATES_EACH_WAY
        )
        touching = np.flatnonzero(
            (x[j] - x[i]) ** 2 + (y[j] - y[i]) ** 2 < (radius[i] + radius[j]) ** 2
        )
        rounds = disjoint_rounds(i[touching], j[touching], len(near))
        for a, b in islice(rounds, None if exact else _ROUNDS):
            dx, dy = x[b] - x[a], y[b] - y[a]
            dx[(dx == 0) & (dy == 0)] = 1e-3
            distance = np.maximum(np.sqrt(dx * dx + dy * dy), 1e-12)
            apart = np.maximum(radius[a] + radius[b] - distance, 0) / 2
            normal_x, normal_y = dx / distance, dy / distance
            closing = (vx[a] - vx[b]) * normal_x + (vy[a] - vy[b]) * normal_y
            exchange = np.maximum(closing, 0) * (1 + restitution)
            share = 0.5 if mass is None else mass[b] / (mass[a] + mass[b])
            for position, velocity, normal in ((x, vx, normal_x), (y, vy, normal_y)):
                position[a] -= apart * normal
                position[b] += apart * normal
                velocity[a] -= exchange * share * normal
                velocity[b] += exchange * (1 - share) * normal

        for name, values in (("x", x), ("y", y), ("vx", vx), ("vy", vy)):
            change = pool[f"collide_{name}"]
            change[:] = 0
            change[near] = values - pool[name][near]


@force(
    kind="neighbour",
    params={
        "strength": Param(0.5, usual=(0, 1), about="how much of a hit comes back, from 0 to 1")
    },
    formula="discs of radius max(1, size) that overlap move apart, and bounce with restitution S",
    use="Let particles heap up like beads instead of merging.",
    example={"body": "collide wall"},
    beside={"body": "stream", "range": "0", "strength": "0.1", "angle": "90"},
    companion=Contacts,
)
def collide(p: ParticleView, body: BodyView) -> Effect:
    """Makes particles bounce off each other."""
    return Effect(
        velocity=(p.vx + p.column("collide_vx"), p.vy + p.column("collide_vy")),
        position=(p.x + p.column("collide_x"), p.y + p.column("collide_y")),
    )
