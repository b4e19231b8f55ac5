"""How the particles themselves are drawn, under every look that shows them."""

from __future__ import annotations

import math

import numpy as np

from ..compiler.graph import Value
from ..compiler.kernel import whole_index
from ..laws.effect import wave
from .appearance import fraction
from .looks import DrawnView, Look, StyleView
from .sketch import Points, Sprites

TURNS = ("spin", "follow", "tumble", "sway", "none")
_SOFTNESS = 0.45
# Unless the option says otherwise, about this many particles glow, whatever the count.
_GLOWING = 150
# At the size of a dot, no shape could be told from one.
_UNSIZED = 3.5
# These point up, where the others point right.
UPRIGHT = ("triangle", "star", "heart")


def upright_mask(names: tuple[str, ...]) -> int:
    """A bit for each of the first 24 shapes, which is what float32 holds exactly."""
    return sum(1 << place for place, name in enumerate(names[:24]) if name in UPRIGHT)


def _glows(p: DrawnView, share: Value, alpha: Value, size: Value) -> Points:
    lit = fraction(p.seed * 37) < share
    return Points(p.x, p.y, 2 + 2.6 * size, p.color, np.where(lit, 0.24 * alpha, 0), 1.0)


def _own_sprite(p: DrawnView, alpha: Value) -> Value:
    """One that a law has given a sprite is drawn as that alone."""
    return np.where(p.sprite < 0, alpha, 0)


@Look
def soft_dots(p: DrawnView, style: StyleView) -> list[Points]:
    usual = np.minimum(_GLOWING / np.maximum(style.count, 1), 0.09)
    alpha = _own_sprite(p, p.alpha)
    glows = _glows(p, np.where(style.glow < 0, usual, style.glow), alpha, p.size)
    return [glows, Points(p.x, p.y, p.radius, p.color, alpha, _SOFTNESS)]


@Look
def sharp_dots(p: DrawnView, style: StyleView) -> list[Points]:
    """For a size of the author's own, at which a soft edge would look out of focus."""
    alpha = _own_sprite(p, p.alpha)
    return [_glows(p, style.glow, alpha, p.size), Points(p.x, p.y, p.radius, p.color, alpha)]


@Look
def shapes(p: DrawnView, style: StyleView) -> list[Points | Sprites]:
    spins, follows, tumbles, sways = (style.turn == index for index in range(4))
    rate = (fraction(p.seed * 19) - 0.5) * 0.008
    clock = style.step - p.lain
    turns = fraction(p.seed * 41 + clock * (rate + np.copysign(0.001, rate)))
    rocking = wave(p.seed * 83 + clock * (0.004 + abs(rate)))
    angle = np.where(spins | tumbles, math.tau * turns, np.where(sways, 0.35 * rocking, 0))
    shape = whole_index(fraction(p.seed * 61) * style.shapes, style.shapes)
    is_upright = np.floor(style.shapes_upright / np.rint(np.exp2(shape))) % 2
    angle = np.where(follows, np.arctan2(p.vy, p.vx) + math.pi / 2 * is_upright, angle)
    radius, alpha = p.radius * np.where(style.size_given > 0, 1, _UNSIZED), _own_sprite(p, p.alpha)
    return [
        _glows(p, style.glow, alpha, radius),
        Sprites(p.x, p.y, radius, p.color, alpha, angle, np.where(tumbles, rocking, 1), shape),
    ]


@Look
def own_sprites(p: DrawnView, style: StyleView) -> Sprites:
    """Their shapes are listed after those of the option."""
    alpha = np.where(p.sprite < 0, 0, p.alpha)
    return Sprites(
        p.x, p.y, p.size, p.color, alpha, p.sprite_angle, p.sprite_flip, style.shapes + p.sprite
    )
