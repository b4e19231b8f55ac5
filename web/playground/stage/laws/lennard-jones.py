"""Atoms that repel up close and attract nearby."""

import numpy as np

from pyfield import force

# Smaller atoms would collide in too few steps
# to keep their energy.
SIGMA, DEPTH = 24, 0.02


def slope(d):
    s6 = (SIGMA / d) ** 6
    return 24 * DEPTH * (s6 - 2 * s6 * s6) / d


# Less the slope at the radius, so that the force
# falls to 0 there and energy is kept.
@force(kind="pair", params={"radius": 60})
def gas(p, q, body):
    pull = slope(q.d) - slope(body.radius)
    return pull * q.ux, pull * q.uy


def fill(field):
    """Atoms on a lattice, at random speeds."""
    x, y = np.meshgrid(
        np.arange(20, field.width - 19, 40),
        np.arange(20, field.height - 19, 40),
    )
    turn = np.arange(x.size) ** 2 * 2.4
    vx, vy = 0.2 * np.cos(turn), 0.2 * np.sin(turn)
    field.add_particles(x.ravel(), y.ravel(), vx, vy, size=8)
