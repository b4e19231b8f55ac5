"""Keep a current supplied.

A force that carries particles along would soon have carried them all out of its range, leaving
a hole with a ridge around it. So what it carries fades early, and mostly starts again inside.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from .pool import AMBIENT, Indices

if TYPE_CHECKING:
    from .parts import Site
    from .population import Population

_RIDE_STEPS = (110, 260)
# The rest start anywhere, which balances the particles that wander in.
_RETURNING = 0.86
_FILLED = 0.85


def supply(population: Population, sites: Sequence[Site], renewed: Indices) -> None:
    """Bring back the particles just renewed to the current they rode, and time the new riders."""
    if sites:
        rode = population.pool["current"][renewed]
        population.pool["current"][renewed] = 0
        for site in sites:
            _supply_one(population, site, renewed[rode == site.part.box["key"]])


def _supply_one(population: Population, site: Site, riders: Indices) -> None:
    pool, random, box = population.pool, population.random.uniform, site.part.box
    key, radius = box["key"], _FILLED * site.reach
    riders = riders[random(len(riders)) < _RETURNING]
    angle, distance = random(len(riders), 0, math.tau), radius * np.sqrt(random(len(riders)))
    x, y = box.x + distance * np.cos(angle), box.y + distance * np.sin(angle)
    on_field = (x > 0) & (x < population.width) & (y > 0) & (y < population.height)
    pool.move(riders[on_field], x[on_field], y[on_field])

    near = site.particles_in_range(_FILLED)
    near = near[(pool["current"][near] == 0) & (pool["origin"][near] == AMBIENT)]
    pool["current"][near] = key
    ends = population.now + random(len(near), *_RIDE_STEPS)
    pool["expires"][near] = np.minimum(pool["expires"][near], ends)
