"""Particles that draw a mark."""

from __future__ import annotations

import numpy as np

from ..laws import Array, BodyView, Effect, Param, ParticleView, Value, force
from ..markup.values import clean
from .marks import MARKS, POINTS, mark_points, mask_points, outline_points

# The outline stands this far off the element, or an opaque one would hide half of it.
_OUTLINE_GAP = 8
# A mark can be larger than the range, so morph also acts this far around its box.
HOLD = 40
CAP = Param(9000, "particles", 1, 16_000, (500, 16_000), "the most dots in words or a picture")


def _points(body: BodyView) -> Array:
    width, height, radius = float(body.width), float(body.height), float(body.corner_radii[0])
    mark, mask, cache = clean(body.target[:100]), body.shape, body.cache
    wanted = (round(width), round(height), radius, mark)
    if wanted != cache.get("wanted") or mask is not cache["mask"]:
        if mark in MARKS:
            points = mark_points(mark, width, height)
        elif mask is not None and mask.any():
            points = mask_points(mask, width, height)
        else:
            gap = _OUTLINE_GAP
            points = outline_points(width + 2 * gap, height + 2 * gap, radius + gap)
        cache.update(wanted=wanted, mask=mask, points=points.astype(np.float32))
    return np.asarray(cache["points"])


def past_edges(p: ParticleView) -> dict[str, Value]:
    """For this move. One that overshot an edge would come in opposite, and never arrive."""
    return {"unbounded": p.unbounded + 1, "freed": p.freed + 1}


def bound_again(p: ParticleView, body: BodyView) -> Effect:
    return Effect(state={"unbounded": p.unbounded - p.freed, "freed": 0})


@force(
    params={"cap": CAP},
    boxed=True,
    reach=lambda values: max(values["range"], HOLD),
    formula="v += 0.02·S·(target − p), with a jitter of ±0.15·S that fades over the last 40 px",
    use="A heading, a logo or a photo made of particles.",
    needs=("shape",),
    scratch={"mark_x": 0, "mark_y": 0, "freed": 0},
)
def morph(p: ParticleView, body: BodyView) -> Effect:
    """Forms `data-target`, or the element's own words or picture, or else its outline."""
    to_x, to_y = body.x + p.mark_x - p.x, body.y + p.mark_y - p.y
    jitter = 0.3 * np.minimum(np.sqrt(to_x * to_x + to_y * to_y) / 40, 1)
    on_box = (abs(p.x - body.x) < body.width / 2 + HOLD) & (
        abs(p.y - body.y) < body.height / 2 + HOLD
    )
    return Effect(
        where=(p.w > 0) | on_box,
        push=(
            body.strength * (0.02 * to_x + jitter * (p.random() - 0.5)),
            body.strength * (0.02 * to_y + jitter * (p.random() - 0.5)),
        ),
        state=past_edges(p),
    )


morph.stage("moved", everywhere=True)(bound_again)


@morph.stage("before", "arrays", everywhere=True)
def find_places(p: ParticleView, body: BodyView) -> Effect:
    x, y = _points(body).take((p.seed * POINTS).astype(np.intp), axis=1, mode="clip")
    return Effect(state={"mark_x": x, "mark_y": y})
