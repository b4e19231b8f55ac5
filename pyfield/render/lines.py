"""Looks that draw the particles, alone or with lines."""

from __future__ import annotations

import numpy as np

from .appearance import fraction
from .looks import DrawnView, StyleView, stock_look
from .sketch import Segments


@stock_look
def dots(p: DrawnView, style: StyleView) -> None:
    """Points of light that warm with heat and speed."""


@stock_look
def trails(p: DrawnView, style: StyleView) -> None:
    """The same, with a trail at any size and count."""


@stock_look(over="links")
def links(p: DrawnView, q: DrawnView, style: StyleView) -> Segments:
    """Nearby particles are joined by lines, like a constellation."""
    dx, dy = q.x - p.x, q.y - p.y
    closeness = 1 - np.sqrt(dx * dx + dy * dy) / style.link_distance
    # Links fade in a crowd, which would otherwise turn into a blot.
    own, other = (end.alpha * np.minimum(9 / np.maximum(end.links, 1), 1) for end in (p, q))
    alpha = 1.1 * closeness * np.minimum(own, other)
    # An opacity that is given is that of the shortest link, between particles that show fully.
    given = style.link_opacity * closeness * np.minimum(4 * np.minimum(p.alpha, q.alpha), 1)
    alpha = np.where(style.link_opacity < 0, alpha, given)
    color = np.where(style.link_colors > 0, style.link_color(fraction(p.seed + q.seed)), p.color)
    return Segments(p.x, p.y, q.x, q.y, style.link_width, color, alpha, alpha)
