"""`data-burst`: an element that sets off a burst when it is clicked, or by itself."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...errors import PyfieldError
from ...limits import MAX_PARTICLES
from ...markup.colors import read_colors
from ...markup.readers import PIXELS, SECONDS, between
from ...mechanics.settings import PALETTE
from .items import Item

if TYPE_CHECKING:
    from ...field import Field

# Steps of a sequence that covers a square evenly and never repeats.
_SCATTER = (0.7548776662, 0.5698402910)


class Launcher:
    def __init__(self, field: Field, item: Item) -> None:
        self._field = field
        self._item = item
        self._fired = 0
        self._waited = 1e9

    def read_markup(self) -> None:
        read = self._item.read
        self._count = round(read("burst", between(0, MAX_PARTICLES), 160))
        self._radius = read("burst_radius", between(0, 1e5, PIXELS), 160.0)
        self._power = read("burst_power", between(-100, 100), 6.0)
        self._life = round(read("burst_life", between(1, 1e5), 90))
        self._colors = read("burst_color", read_colors, PALETTE)
        self._interval = 60 * read("burst_every", between(0.05, 1e6, SECONDS), 0.0)

    @property
    def repeats(self) -> bool:
        return bool(self._item.box and self._interval)

    def step(self) -> None:
        self._waited += 1
        if self._item.box and 0 < self._interval <= self._waited:
            self._waited = 0
            left, top, width, height = self._item.box
            across, down = ((0.5 + self._fired * step) % 1 for step in _SCATTER)
            self.fire(left + width * (0.15 + 0.7 * across), top + height * (0.15 + 0.5 * down))

    def fire(self, x: float, y: float) -> None:
        color = self._colors[self._fired % len(self._colors)]
        self._fired += 1
        try:
            self._field.burst(
                x, y, self._radius, self._power, count=self._count, color=color, life=self._life
            )
        except PyfieldError as error:
            self._item.warn(f"data-burst: {error}")
