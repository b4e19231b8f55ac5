"""Colours that read on the page they are drawn over."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..colors import Color, brightness, is_dark
from ..kernels.graph import Value


class Palette(NamedTuple):
    # Each particle takes one of these.
    cool: tuple[Color, ...]
    # What heat and speed turn it toward.
    warm: Color
    # Added halfway to warm, where blue and orange would otherwise meet in grey.
    blush: Color
    # For positive charge and odd species, and for even species.
    accents: tuple[Color, Color]

    def ramp(self, warmth: Value) -> Value:
        """Rows of RGB, from the first cool colour at 0 to the warm one at 1."""
        share = np.clip(warmth, 0, 1)[..., None]
        return warmed(np.array(self.cool[0]), np.array(self.warm), np.array(self.blush), share)


def warmed(cool: Value, warm: Value, blush: Value, warmth: Value) -> Value:
    return np.clip(cool + warmth * (warm - cool + (1 - warmth) * (4 * blush)), 0, 255)


_ON_LIGHT = Palette(
    ((58, 88, 232), (118, 76, 236), (16, 140, 224)),
    (250, 84, 36),
    (50, -40, 20),
    ((226, 44, 126), (0, 156, 112)),
)
_ON_DARK = Palette(
    ((116, 156, 255), (176, 144, 255), (96, 212, 250)),
    (255, 168, 72),
    (62, -44, 26),
    ((255, 116, 172), (92, 230, 170)),
)


def palette_for(background: Color, chosen: tuple[Color, ...] | None) -> Palette:
    """The closer a page is to mid grey, the closer the colours go to white or black."""
    dark, light = is_dark(background), brightness(background)
    base = _ON_DARK if dark else _ON_LIGHT
    extreme, share = (255, (light - 30) / 125) if dark else (0, (225 - light) / 150)

    def adjusted(color: Color) -> Color:
        red, green, blue = (round(c + (extreme - c) * max(0, share)) for c in color)
        return red, green, blue

    cool = chosen or tuple(map(adjusted, base.cool))
    blush = (0, 0, 0) if chosen else base.blush
    return Palette(
        cool, adjusted(base.warm), blush, (adjusted(base.accents[0]), adjusted(base.accents[1]))
    )
