"""What a law gives back when a plain push is not enough."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..compiler.graph import Value

SPEED_LIMIT = 12.0

Pair = tuple[Value, Value]


class Effect(NamedTuple):
    """Applied in this order, to the particles in range for which `where` holds."""

    # Replaces the velocity, whatever the mass: a reflection, a rotation or a relaunch.
    velocity: Pair | None = None
    # Added to the velocity, divided by mass.
    push: Pair | None = None
    # Multiplies the velocity.
    drag: Value = None
    # Holds the speed to the limit before the next force sees it.
    cap: bool = False
    position: Pair | None = None
    # Raises the heat to at least this.
    heat: Value = None
    # New values for other columns, set before all else, and values to sum for the companion.
    columns: Mapping[str, Value] = {}
    tally: Mapping[str, Value] = {}
    where: Value = None


class Modulation(NamedTuple):
    """From a modifier: a factor on the strength of the body's other forces, and where they act."""

    strength: Value = None
    where: Value = None


def rotated(x: Value, y: Value, radians: Value) -> Pair:
    cos, sin = np.cos(radians), np.sin(radians)
    return x * cos - y * sin, x * sin + y * cos


def capped(vx: Value, vy: Value) -> Pair:
    scale = SPEED_LIMIT / np.maximum(np.sqrt(vx * vx + vy * vy), SPEED_LIMIT)
    return vx * scale, vy * scale
