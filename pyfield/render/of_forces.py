"""What some forces show besides the particles."""

from __future__ import annotations

import numpy as np

from ..compiler.graph import Value
from ..laws.columns import THROWN
from ..laws.effect import pack, rotated, unpack
from .appearance import fraction
from .looks import DrawnView, StyleView, stock_look
from .sketch import Points, Segments, Sprites

_SPARK_LIFE = 22


@stock_look(force="wall")
def sparks(p: DrawnView, style: StyleView) -> Segments:
    """Streaks of light at hard hits. They are drawn only: no particle is made or lost."""
    age = np.minimum(style.step - p.struck, _SPARK_LIFE + 1)
    # Back along the particle's path to about where it hit.
    x, y = p.x - p.vx * age, p.y - p.vy * age
    # What does not bounce splashes upward, in its own colour.
    splashes, speed = p.perch > 0, 1.5 + 2 * fraction(p.seed * 17)
    scale = speed / np.maximum(p.speed, 1e-6)
    vx, vy = np.where(splashes, 0, p.vx * scale), np.where(splashes, -speed, p.vy * scale)
    vx, vy = rotated(vx, vy, 2 * fraction(p.seed * 29) - 1)
    head, tail = (9 * (1 - np.exp(-0.117 * np.maximum(at, 0))) for at in (age, age - 3))
    lies = p.landed >= style.step - 1
    alpha = (1 - age / (_SPARK_LIFE + 1)) * np.where(splashes, 0.9 * lies, p.alpha * style.warmth)
    color = np.where(splashes, p.color, style.warm)
    return Segments(
        x + vx * head, y + vy * head, x + vx * tail, y + vy * tail, 1.1, color, alpha, 0
    )


def _thread_length(p: DrawnView, style: StyleView) -> Value:
    return np.where(p.threaded >= style.step - 1, p.thread_length, 0)


@stock_look(force="link", over="links", reach=_thread_length)
def cloth(p: DrawnView, q: DrawnView, style: StyleView) -> Segments:
    slack = 1 - np.hypot(q.x - p.x, q.y - p.y) / p.thread_length
    alpha = np.clip(2.1 * slack, 0, 0.4) * np.minimum(p.thread_alpha, q.thread_alpha)
    # Threads fade in a knot, which would otherwise turn into a blot.
    alpha = alpha * np.minimum(12 / np.maximum(np.maximum(p.links, q.links), 1), 1)
    width = np.maximum(np.minimum(130 / np.maximum(style.count, 1), 1) ** 0.12, 0.4)
    return Segments(p.x, p.y, q.x, q.y, width, style.ink, alpha, alpha)


@stock_look(force="morph", always=True)
def picture_dots(p: DrawnView, style: StyleView) -> Points:
    """The particles that form words and pictures are plain dots in every look, to stay legible."""
    new, old = (unpack(np.where(own < 0, p.color, own)) for own in (p.dot_color, p.old_color))
    color = pack(*(a + p.way_left * (b - a) for a, b in zip(new, old, strict=True)))
    return Points(p.x, p.y, p.dot_radius, color, p.inked * style.shows_ambient, covers=1)


def _visible(p: DrawnView, style: StyleView) -> Value:
    return p.mark_alpha * np.where(p.origin == THROWN, style.shows_thrown, style.shows_ambient)


@stock_look(force="dust fly dots spoiler trace", always=True)
def own_marks(p: DrawnView, style: StyleView) -> Points:
    """The particles of the page's effects look the same in every field."""
    alpha = np.where(p.sprite < 0, _visible(p, style), 0)
    return Points(p.x, p.y, p.size, p.color, alpha, covers=1)


@stock_look(force="fly dots", always=True)
def own_shapes(p: DrawnView, style: StyleView) -> Sprites:
    alpha, shape = np.where(p.sprite < 0, 0, _visible(p, style)), style.shapes + p.sprite
    return Sprites(p.x, p.y, p.size, p.color, alpha, p.sprite_angle, 1, shape, covers=1)


@stock_look(force="fly", always=True)
def tails(p: DrawnView, style: StyleView) -> Segments:
    (dx, dy), flies = p.moved, (p.origin == THROWN) & (p.size > 1.6) & (p.sprite < 0)
    alpha = np.where(flies, 0.5 * _visible(p, style), 0)
    return Segments(p.x, p.y, p.x - 1.5 * dx, p.y - 1.5 * dy, p.size, p.color, alpha, 0, covers=1)


@stock_look(force="grab")
def grab_lines(p: DrawnView, style: StyleView) -> Segments:
    # In a crowd, only some are linked.
    is_linked = (p.grab_step >= style.step - 1) & p.among(900)
    alpha = np.where(is_linked, np.minimum(p.grab_alpha, 1) * np.minimum(2 * p.alpha, 1), 0)
    return Segments(p.x, p.y, p.grab_x, p.grab_y, style.link_width, p.color, alpha, 0.6 * alpha)
