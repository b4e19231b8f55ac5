"""Looks that draw the particles, alone or with lines."""

from __future__ import annotations

import numpy as np

from ..compiler.graph import Value
from ..laws.views import ColumnView
from .looks import DrawnView, StyleView, look
from .sketch import Segments

_TAIL = [(f"tail_x{link}", f"tail_y{link}") for link in range(4)]
_CATCH_UP = 0.16
_MOST_TRAILS = 5000


@look
def dots(p: DrawnView, style: StyleView) -> None:
    """Soft round points that warm with heat and speed."""


def _chase(p: ColumnView) -> dict[str, Value]:
    """A chain of points, each chasing the one before. It bends as the path did, with no history.

    They are offsets from the particle, so they come along when it is put somewhere else.
    """
    state = {}
    for axis, moved in enumerate((p.x - p.last_x, p.y - p.last_y)):
        leader: Value = 0
        for names in _TAIL:
            behind = getattr(p, names[axis]) - moved
            leader = behind + _CATCH_UP * (leader - behind)
            state[names[axis]] = leader = np.where(abs(leader) > 1e-3, leader, 0)
    return state


@look(state={name: 0 for names in _TAIL for name in names}, follow=_chase)
def trails(p: DrawnView, style: StyleView) -> list[Segments]:
    """Each particle draws a fading tail, longer the faster it goes."""
    alpha = np.where(p.among(_MOST_TRAILS), p.alpha, 0)
    joints = [(p.x, p.y), *((p.x + getattr(p, x), p.y + getattr(p, y)) for x, y in _TAIL)]
    fades = [alpha * (0.6 - 0.15 * link) for link in range(len(joints))]
    return [
        Segments(*joints[i], *joints[i + 1], p.radius * (1.2 - i / 6), p.color, *fades[i : i + 2])
        for i in range(len(_TAIL))
    ]


@look(over="links")
def links(p: DrawnView, q: DrawnView, style: StyleView) -> Segments:
    """Nearby particles are joined by lines, like a constellation."""
    dx, dy = q.x - p.x, q.y - p.y
    closeness = 1 - np.sqrt(dx * dx + dy * dy) / style.link_distance
    # Links fade in a crowd, which would otherwise turn into a blot.
    own, other = (end.alpha * np.minimum(9 / np.maximum(end.links, 1), 1) for end in (p, q))
    alpha = 1.1 * closeness * np.minimum(own, other)
    return Segments(p.x, p.y, q.x, q.y, style.link_width, p.color, alpha, alpha)
