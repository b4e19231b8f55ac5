"""Four species that chase and flee by one table."""

import numpy as np

from pyfield import Effect, Table, force

# How much each species (row) likes each (column).
likes = Table(
    [
        [0.9, 0.5, -0.4, 0.0],
        [-0.6, 0.8, 0.6, -0.3],
        [0.3, -0.7, 0.7, 0.6],
        [0.5, 0.2, -0.8, 0.6],
    ]
)


@force(kind="pair", params={"radius": 60})
def life(p, q, body):
    r = q.d / body.radius
    liking = likes[p.species, q.species]
    # All keep their distance. Past that, the
    # table decides.
    near = 3 * (r / 0.3 - 1)
    far = liking * (1 - abs(2 * r - 1.3) / 0.7)
    pull = np.where(r < 0.3, near, far)
    pull = pull * body.strength * 0.2
    return pull * q.ux, pull * q.uy


@life.stage("start", everywhere=True)
def deal_species(p, body):
    species = np.floor(p.seed * 4)
    return Effect(state={"species": species})
