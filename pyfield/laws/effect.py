"""What a law gives back when a plain push is not enough, and arithmetic that many laws share."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..compiler.graph import Value
from ..compiler.kernel import is_tracing
from ..markup.colors import OUT_OF_255

SPEED_LIMIT = 12.0

Pair = tuple[Value, Value]


class Effect(NamedTuple):
    """What happens to the particles in range for which `where` holds."""

    # Replaces the velocity, whatever the mass: a reflection, a rotation or a relaunch.
    velocity: Pair | None = None
    # Then added to the velocity, divided by mass.
    push: Pair | None = None
    # Then multiplies the velocity.
    drag: Value = None
    # Then holds the speed to the limit, before the next force sees it.
    cap: bool = False
    position: Pair | None = None
    # Raises the heat to at least this.
    heat: Value = None
    where: Value = None
    # New values for the declared state.
    state: Mapping[str, Value] = {}
    # Red, green and blue from 0 to 255, or a CSS colour.
    color: Value = None
    size: Value = None
    opacity: Value = None
    # The steps until a particle from a source dies, or an ambient one is renewed.
    life: Value = None
    # Added up over the particles, and read from `body` afterwards.
    sums: Mapping[str, Value] = {}
    # For a `Grid`, the amount to add where the particle is. For a buffer, an index and an amount.
    deposit: Mapping[Any, Value] = {}
    # Which particles to take out of other forces' reach, and which to set free.
    hold: Value = None
    release: Value = None
    # Depth, from -1, far, to 1, near.
    z: Value = None


class Modulation(NamedTuple):
    """From a modifier: a factor on the strength of other forces, and where they act."""

    strength: Value = None
    where: Value = None


def rotated(x: Value, y: Value, radians: Value) -> Pair:
    cos, sin = np.cos(radians), np.sin(radians)
    return x * cos - y * sin, x * sin + y * cos


def capped(vx: Value, vy: Value, limit: Value = SPEED_LIMIT) -> Pair:
    scale = limit / np.maximum(np.sqrt(vx * vx + vy * vy), limit)
    return vx * scale, vy * scale


def wave(turns: Value) -> Value:
    """Within 6% of sin(2π·turns), at a fraction of the cost."""
    phase = turns - np.rint(turns)
    return phase * (8 - 16 * abs(phase))


def pack(red: Value, green: Value, blue: Value) -> Value:
    """`red + 256·green + 65536·blue`, which float32 holds exactly."""
    return np.rint(red) + 256 * np.rint(green) + 65536 * np.rint(blue)


def warn_if_fractions(channels: Any) -> None:
    """Much software counts colours from 0 to 1. What is being traced has no value yet."""
    kinds = (float, int) if is_tracing() else (float, int, np.float32, np.float64, np.ndarray)
    if type(channels) is np.ndarray or all(type(one) in kinds for one in channels):
        rows = [channels] if isinstance(channels, np.ndarray) else channels
        if 0 < max(np.fmax.reduce(np.ravel(row), initial=0) for row in rows) <= 1:
            warnings.warn(f"these colours are nearly black; {OUT_OF_255}", stacklevel=2)


def unpack(color: Value) -> tuple[Value, Value, Value]:
    upper = np.floor(color * (1 / 256))
    blue = np.floor(upper * (1 / 256))
    return color - 256 * upper, upper - 256 * blue, blue
