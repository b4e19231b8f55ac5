"""What some forces show besides the particles."""

from __future__ import annotations

import numpy as np

from ..compiler.neighbours import near_pairs
from ..laws.effect import rotated
from .appearance import fraction
from .looks import DrawnView, StyleView, look
from .sketch import Segments

_SPARK_LIFE = 22


@look(force="wall")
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


@look(force="link", over="arrays")
def cloth(p: DrawnView, style: StyleView) -> Segments | None:
    near = np.flatnonzero((p.threaded >= style.step - 1) & (p.alpha > 0))
    if not len(near):
        return None
    x, y, longest, inward = (c[near] for c in (p.x, p.y, p.thread_length, p.thread_alpha))
    i, j = near_pairs(x, y, float(longest.max()), 5)
    slack = 1 - np.hypot(x[j] - x[i], y[j] - y[i]) / longest[i]
    alpha = np.clip(2.1 * slack, 0, 0.4) * np.minimum(inward[i], inward[j])
    width = max(0.4, min(1, 130 / style.count) ** 0.12)
    return Segments(x[i], y[i], x[j], y[j], width, style.ink, alpha, alpha)
