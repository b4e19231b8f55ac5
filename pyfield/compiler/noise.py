"""Seeded randomness as a pure function, so that kernels and numpy draw the same numbers."""

from __future__ import annotations

import numpy as np

from .graph import Value
from .symbols import Symbol, primitive

# Multiply-and-shift mixing, with the constants of Chris Wellons's lowbias32.
SPREAD = 0x9E3779B1
ROUNDS = ((16, 0x7FEB352D), (15, 0x846CA68B))
# A float32 holds 24 random bits.
SPARE_BITS, UNIT = 8, 2.0**-24


def noise(key: Value, salt: Value) -> Value:
    """A number in [0, 1) that depends only on the bits of two float32 values."""
    if isinstance(key, Symbol) or isinstance(salt, Symbol):
        return primitive("noise", key, salt)
    key_bits, salt_bits = (np.asarray(v, np.float32).view(np.uint32) for v in (key, salt))
    bits = np.multiply(key_bits, np.uint32(SPREAD)) ^ salt_bits
    for shift, factor in ROUNDS:
        bits = np.multiply(bits ^ (bits >> np.uint32(shift)), np.uint32(factor))
    return (bits >> np.uint32(SPARE_BITS)).astype(np.float32) * np.float32(UNIT)
