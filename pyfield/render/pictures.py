"""The particles that form words and pictures are plain dots in every look, to stay legible."""

from __future__ import annotations

import numpy as np

from .looks import DrawnView, Look, StyleView
from .sketch import Points


@Look
def picture_dots(p: DrawnView, style: StyleView) -> Points:
    color = np.where(p.dot_color < 0, p.color, p.dot_color)
    return Points(p.x, p.y, p.dot_radius, color, p.inked, covers=1)
