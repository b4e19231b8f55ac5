"""Colours that read on the page they are drawn over."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..compiler.graph import Value
from ..markup.colors import Color, brightness, is_dark


class Palette(NamedTuple):
    # Each particle takes one of these.
    cool: tuple[Color, ...]
    # For sparks and highlights.
    warm: Color
    # Added halfway to hot, where blue and orange would otherwise meet in grey.
    blush: Color
    # For positive charge and odd species, and for even species.
    accents: tuple[Color, Color]
    # What heat and speed turn a particle toward, and how far.
    hot: Color = (0, 0, 0)
    warming: float = 1.0
    opacity: float = 1.0

    def ramp(self, warmth: Value) -> Value:
        """Rows of RGB, from the first cool colour at 0 to its hottest at 1."""
        share = self.warming * np.clip(warmth, 0, 1)[..., None]
        return warmed(np.array(self.cool[0]), np.array(self.hot), np.array(self.blush), share)


def warmed(cool: Value, hot: Value, blush: Value, warmth: Value) -> Value:
    return np.clip(cool + warmth * (hot - cool + (1 - warmth) * (4 * blush)), 0, 255)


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

    warm, accents = adjusted(base.warm), (adjusted(base.accents[0]), adjusted(base.accents[1]))
    # A faint point fades into white sooner than into black.
    opacity = 1.0 if dark else 1.08
    if chosen:
        # A brand colour mixed with orange is mud, so it only brightens, or deepens on paper.
        hot, warming = ((255, 250, 235), 0.6) if dark else ((20, 10, 40), 0.35)
        return Palette(chosen, warm, (0, 0, 0), accents, hot, warming, opacity)
    return Palette(tuple(map(adjusted, base.cool)), warm, base.blush, accents, warm, 1.0, opacity)
