"""What every look has in common."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from ..compiler.stage import Recipe
from ..engine.pool import Indices
from ..engine.world import World
from .palette import Palette
from .sketch import Points, Sketch


class Look:
    """Soft round points that warm with heat and speed."""

    shows_dots: ClassVar[bool] = True
    # Recipes to run after every step.
    followers: ClassVar[tuple[Recipe, ...]] = ()

    def __init__(self, world: World) -> None:
        self.world = world

    def draw(self, sketch: Sketch, dots: Points, palette: Palette) -> None:
        """Add whatever goes under the dots."""

    def close(self) -> None:
        """Another look is taking over."""

    def some(self, most: int) -> Indices:
        """About that many particles at most, and the same ones from frame to frame."""
        pool = self.world.pool
        key = pool["seed"] * 389
        return np.flatnonzero(key - np.floor(key) < most / max(pool.count, 1))


class Nothing(Look):
    """No particles are drawn. Feedback, events and mechanics run on."""

    shows_dots = False
