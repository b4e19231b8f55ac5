"""How the particles themselves are drawn, under every look that shows them."""

from __future__ import annotations

import math

import numpy as np

from ..compiler.graph import Value
from ..compiler.kernel import whole_index
from ..laws.effect import wave
from .appearance import fraction
from .looks import DrawnView, StyleView, of_the_particles
from .sketch import Points, Sprites, Strokes

TURNS = ("spin", "follow", "tumble", "sway", "none")
_SOFTNESS = 0.45
# Depth times z.
_SHARP_UP_TO = 0.45
# Unless the option says otherwise, about this many particles glow, whatever the count.
_GLOWING = 150
# At the size of a dot, no shape could be told from one.
_UNSIZED = 3.5


def _glows(p: DrawnView, share: Value, alpha: Value, size: Value) -> Points:
    lit = fraction(p.seed * 37) < share
    return Points(p.x, p.y, 2 + 2.6 * size, p.color, np.where(lit, 0.24 * alpha, 0), 1.0)


def _own_sprite(p: DrawnView, alpha: Value) -> Value:
    """One that a law has given a sprite is drawn as that alone."""
    return np.where(p.sprite < 0, alpha, 0)


def _blur(p: DrawnView, style: StyleView) -> Value:
    """From 0 to 1: how far out of focus it is."""
    return np.clip((style.depth * p.z - _SHARP_UP_TO) * (1 / (1 - _SHARP_UP_TO)), 0, 1)


def _in_focus(p: DrawnView, style: StyleView) -> Value:
    return _own_sprite(p, p.alpha) * np.maximum(1 - 5 * _blur(p, style), 0)


@of_the_particles
def blurred_dots(p: DrawnView, style: StyleView) -> Points:
    """The nearest, as wide and faint discs."""
    blur = _blur(p, style)
    alpha = _own_sprite(p, p.alpha) * np.minimum(5 * blur, 1) / (1 + 4 * blur)
    return Points(p.x, p.y, p.radius * (1 + 2 * blur), p.color, alpha, 0.4)


@of_the_particles
def paths(p: DrawnView, style: StyleView) -> Strokes:
    """The whole of the latest step, however far into it the picture is."""
    dx, dy = p.moved[0] + style.leaning_x * p.z, p.moved[1] + style.leaning_y * p.z
    x, y = p.x + dx * (1 - style.blend), p.y + dy * (1 - style.blend)
    # What only wanders has hardly a tail, so that open space is quiet.
    pace = np.clip(np.sqrt(dx * dx + dy * dy) - 0.1, 0.25, 1)
    # A shape's trail is narrower than it is, as a comet's is.
    width = np.where(style.shapes > 0, 0.6, 1.3) * p.radius
    alpha = _own_sprite(p, p.alpha) * p.trail_share * np.where(style.hairlines > 0, pace, 0.7)
    alpha = alpha / (1 + 4 * _blur(p, style))
    return Strokes(
        x - dx, y - dy, x, y, np.maximum(width, 1), p.color, alpha * np.minimum(width, 1)
    )


@of_the_particles
def soft_dots(p: DrawnView, style: StyleView) -> list[Points]:
    usual = np.minimum(_GLOWING / np.maximum(style.count, 1), 0.09) * (1 - style.hairlines)
    alpha = _in_focus(p, style)
    glows = _glows(p, np.where(style.glow < 0, usual, style.glow), alpha, p.size)
    return [glows, Points(p.x, p.y, p.radius, p.color, alpha, _SOFTNESS)]


@of_the_particles
def sharp_dots(p: DrawnView, style: StyleView) -> list[Points]:
    """For a size of the author's own, at which a soft edge would look out of focus."""
    alpha = _in_focus(p, style)
    return [_glows(p, style.glow, alpha, p.size), Points(p.x, p.y, p.radius, p.color, alpha)]


@of_the_particles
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


@of_the_particles
def own_sprites(p: DrawnView, style: StyleView) -> Sprites:
    """Their shapes are listed after those of the option."""
    alpha = np.where(p.sprite < 0, 0, p.alpha)
    shape = style.shapes + p.sprite
    return Sprites(p.x, p.y, p.size, p.color, alpha, p.sprite_angle, p.sprite_flip, shape, covers=1)
