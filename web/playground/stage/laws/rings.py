import numpy as np

from pyfield import Param, force


@force(params={"spacing": Param(64, "px", usual=(30, 160))})
def rings(p, body):
    """Sorts particles into turning rings."""
    # p holds every particle: p.d is the distance to the
    # element, and p.ux, p.uy the direction to it.
    wave = np.sin(2 * np.pi * p.d / body.spacing)
    inward = body.strength * 0.5 * wave
    around = body.strength * 0.06 * p.w
    return (
        inward * p.ux - around * p.uy,
        inward * p.uy + around * p.ux,
    )
