import numpy as np

from pyfield import Param, force

GAP = Param(64, "px", usual=(30, 160))


@force(params={"gap": GAP})
def rings(p, body):
    """Sorts particles into turning rings."""
    # p is every particle at once. p.d is the
    # distance to the element, and p.ux, p.uy
    # the direction to it.
    wave = np.sin(2 * np.pi * p.d / body.gap)
    inward = body.strength * 0.5 * wave
    around = body.strength * 0.3 * p.w
    return (
        inward * p.ux - around * p.uy,
        inward * p.uy + around * p.ux,
    )
