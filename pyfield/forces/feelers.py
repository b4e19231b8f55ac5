"""Ambience for forces that sense their surroundings."""

from __future__ import annotations

import numpy as np

from ..laws import BodyView, Pair, Value, wave


def feelers(x: Value, y: Value, seed: Value, body: BodyView, length: Value) -> Pair:
    """Where each particle senses from: in a formation, a little off its place, slowly turning.

    Particles that sense the same thing at the same place end up at the same place.
    """
    turns = seed * (613 + body.field.step % 2**20 * 1e-3)
    offset = np.sqrt(seed) * (length * body.ambience)
    return x + offset * wave(turns), y + offset * wave(turns + 0.25)
