import numpy as np

from pyfield import Effect, Param, force

PETALS = Param(5, "index", usual=(2, 12))


@force(params={"petals": PETALS})
def flower(p, body):
    """Draws a slowly turning flower."""
    angle = np.arctan2(p.dy, p.dx) + body.t / 3
    lobe = np.cos(body.petals * angle)
    share = 0.4 + 0.16 * lobe + 0.14 * p.seed
    stretch = p.d - share * body.range
    pull = body.strength * 0.02 * stretch
    return Effect(
        push=(pull * p.ux, pull * p.uy),
        drag=0.94,
        heat=p.w,
    )
