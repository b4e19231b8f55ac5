"""`noise`: Ken Perlin's gradient noise, from arithmetic that compiles."""

from __future__ import annotations

import numpy as np

from .graph import Value
from .noise import noise as hashed

# Gradient noise is 0 on its lattice, and callers often pass whole numbers.
_OFFSETS = (0.37, 0.61, 0.23)


def noise(x: Value, y: Value, t: Value = 0.0) -> Value:
    """Smooth noise from -1 to 1. Its hills are about 1 apart in each argument."""
    places = [np.add(value, offset) for value, offset in zip((x, y, t), _OFFSETS, strict=True)]
    cells = [np.floor(place) for place in places]
    within = [place - cell for place, cell in zip(places, cells, strict=True)]

    def blended(key: Value, offsets: tuple[Value, ...]) -> Value:
        """Between the corners of the cell, along the axes that `offsets` has not yet fixed."""
        axis = len(offsets)
        if axis == len(cells):
            slopes = (key * factor - np.floor(key * factor) - 0.5 for factor in (1, 64, 4096))
            return sum(slope * offset for slope, offset in zip(slopes, offsets, strict=True))
        at = within[axis]
        low, high = (
            blended(hashed(cells[axis] + (side + 0.5), key), (*offsets, at - side))
            for side in (0, 1)
        )
        return low + (high - low) * (at * at * at * (at * (6 * at - 15) + 10))

    height = blended(np.float32(1), ())
    # Stretched so that it uses its range, and rounded off so that it keeps to it.
    return height / np.sqrt(0.025 + height * height)
