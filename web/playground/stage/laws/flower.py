import numpy as np

from pyfield import Effect, Param, force


@force(params={"petals": Param(5, "index", usual=(2, 12))})
def flower(p, body):
    """Springs particles onto the outline of a flower."""
    angle = np.arctan2(p.dy, p.dx) + 0.3 * body.t
    bloom = 0.5 + 0.2 * np.cos(body.petals * angle)
    radius = body.range * bloom * (0.85 + 0.3 * p.seed)
    pull = body.strength * 0.02 * (p.d - radius)
    return Effect(
        push=(pull * p.ux, pull * p.uy),
        drag=0.94,
        heat=p.w,
    )
