"""Particles that draw a mark."""

from __future__ import annotations

import numpy as np

from ..engine.grids import Array
from ..engine.parts import Site
from ..laws.declarations import force
from ..laws.effect import Effect
from ..laws.views import BodyView, ParticleView
from ..markup.values import clean
from .marks import MARKS, POINTS, mark_points, mask_points, outline_points
from .sensing import Sensor

# The outline stands this far off the element, or an opaque one would hide half of it.
_OUTLINE_GAP = 8
# A mark can be larger than the range, so morph also acts this far around its box.
_HOLD = 40


class Targets(Sensor):
    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self._made_for: tuple[object, ...] = ()
        self._mask: Array | None = None
        self._points: Array = np.zeros((2, POINTS))

    @property
    def _mark(self) -> str:
        return clean(self.body.target[:100])

    def needs(self) -> frozenset[str]:
        return frozenset(() if self._mark in MARKS else ("shape",))

    def sense(self) -> None:
        box, mask = self.site.part.box, self.body.shape
        width, height, radius = 2 * box.half_width, 2 * box.half_height, float(box["radius0"])
        wanted = (round(width), round(height), radius, self.body.target)
        if wanted != self._made_for or mask is not self._mask:
            self._made_for, self._mask = wanted, mask
            if self._mark in MARKS:
                self._points = mark_points(self._mark, width, height)
            elif mask is not None and mask.any():
                self._points = mask_points(mask, width, height)
            else:
                gap = _OUTLINE_GAP
                self._points = outline_points(width + 2 * gap, height + 2 * gap, radius + gap)
        near = self.site.particles_near()
        x, y = self._points.take(
            (self.pool["seed"][near] * POINTS).astype(np.intp), axis=1, mode="clip"
        )
        self.tell(near, x=x, y=y)


@force(
    params={},
    boxed=True,
    reach=lambda values: max(values["range"], _HOLD),
    formula="v += 0.02·S·(target − p), with a jitter of ±0.15·S that fades over the last 40 px",
    use="Assemble a logo or a chart out of the field.",
    companion=Targets,
)
def morph(p: ParticleView, body: BodyView) -> Effect:
    """Draws a mark: `data-target`, the element's own SVG or image, or its outline."""
    to_x, to_y = body.x + p.column("morph_x") - p.x, body.y + p.column("morph_y") - p.y
    jitter = 0.3 * np.minimum(np.sqrt(to_x * to_x + to_y * to_y) / 40, 1)
    on_box = (abs(p.x - body.x) < body.width / 2 + _HOLD) & (
        abs(p.y - body.y) < body.height / 2 + _HOLD
    )
    return Effect(
        where=(p.w > 0) | on_box,
        push=(
            body.strength * (0.02 * to_x + jitter * (p.random() - 0.5)),
            body.strength * (0.02 * to_y + jitter * (p.random() - 0.5)),
        ),
    )
