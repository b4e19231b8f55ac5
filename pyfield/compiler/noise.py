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
    return _mixed(key_bits, salt_bits)


def _mixed(key: Value, salt: Value) -> Value:
    bits = np.multiply(key, np.uint32(SPREAD)) ^ salt
    for shift, factor in ROUNDS:
        bits = np.multiply(bits ^ (bits >> np.uint32(shift)), np.uint32(factor))
    return (bits >> np.uint32(SPARE_BITS)).astype(np.float32) * np.float32(UNIT)


class Random:
    """A stream of such numbers. It spares the download and the import of numpy.random."""

    def __init__(self, seed: int) -> None:
        self._salt = np.uint32(int(_mixed(np.uint32(seed % 2**32), np.uint32(SPREAD)) / UNIT) << 8)
        self._drawn = 0

    def uniform(self, count: int, low: Value = 0.0, high: Value = 1.0) -> Value:
        counter = np.arange(count, dtype=np.uint32) + np.uint32(self._drawn)
        self._drawn = (self._drawn + count) % 2**32
        return low + (high - low) * _mixed(counter, self._salt)
