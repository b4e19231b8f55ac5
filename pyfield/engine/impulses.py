"""Kicks that are given once, where a force is applied every step."""

from __future__ import annotations

import math

import numpy as np

from ..markup.colors import Color
from .pool import Pool
from .population import Population


def push_outward(pool: Pool, x: float, y: float, radius: float, power: float) -> None:
    """Give each particle within `radius` an outward `power·(1 - d/radius)`, and warm it."""
    dx, dy = pool["x"] - x, pool["y"] - y
    near = np.flatnonzero(dx * dx + dy * dy < radius * radius)
    dx, dy = dx[near], dy[near]
    falloff = 1 - np.hypot(dx, dy) / radius
    # A particle exactly on the centre has no outward direction, so it takes one of its own.
    angle = np.where((dx == 0) & (dy == 0), math.tau * pool["seed"][near], np.arctan2(dy, dx))
    kick = power * falloff / (pool["mass"][near] if "mass" in pool else 1)
    pool["vx"][near] += kick * np.cos(angle)
    pool["vy"][near] += kick * np.sin(angle)
    pool["heat"][near] = np.maximum(pool["heat"][near], min(0.9, 0.15 * abs(power)) * falloff)


def throw(
    population: Population,
    x: float,
    y: float,
    count: int,
    speed: float,
    life: float,
    color: Color | None,
) -> None:
    """Mortal particles flying out from a point, like a spherical shell seen from outside."""
    random = population.random.uniform
    angle, tilt = random(count, 0, math.tau), random(count, -1, 1)
    speeds = speed * np.sqrt(1 - tilt * tilt) * random(count, 0.85, 1)
    values = {"x": x, "y": y, "vx": speeds * np.cos(angle), "vy": speeds * np.sin(angle)}
    values |= dict(zip(("red", "green", "blue"), color, strict=True)) if color else {"heat": 1.0}
    population.add_mortal(count, life * random(count, 0.7, 1), values)
