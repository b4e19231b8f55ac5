"""A wall of water falls, by smoothed particles."""

import numpy as np

from pyfield import force


@force(params={"radius": 16, "range": 0})
def water(p, body):
    # Soft walls, 8 px inside the edges.
    right, floor = body.field.width - 8, body.field.height - 8
    wall_x, wall_y = p.x.clip(8, right) - p.x, p.y.clip(None, floor) - p.y
    return p.push_x + wall_x / 3, p.push_y + wall_y / 3 + 0.02


@water.gather("density")
def weigh(p, q, body):
    return (1 - q.d / body.radius) ** 2


@water.gather("push_x", "push_y")
def press(p, q, body):
    pressure = np.maximum(p.density + q.density - 6, 0) / 5
    parting = (q.vx - p.vx) * q.ux + (q.vy - p.vy) * q.uy
    pull = (parting / 20 - pressure) * (1 - q.d / body.radius)
    return pull * q.ux, pull * q.uy


def fill(field):
    x, y = np.mgrid[8 : field.width / 3 : 6, 8 : field.height * 0.7 : 6]
    field.add_particles(x.ravel() + np.sin(y.ravel()), field.height - y.ravel(), size=3)
