"""Birds that keep apart, together and in line."""

import numpy as np

from pyfield import Effect, force


@force(params={"radius": 45, "range": 0})
def boids(p, body):
    vx, vy = p.vx + p.turn_x, p.vy + p.turn_y
    pace = 2.5 / np.maximum(np.hypot(vx, vy), 1e-6)
    dx, dy = p.normal()
    return Effect(velocity=(pace * vx + dx / 10, pace * vy + dy / 10))


@boids.gather("turn_x", "turn_y", mean=True)
def steer(p, q, body):
    # Toward the others, but away from the nearest.
    pull = 0.001 * q.d - 3 * np.maximum(1 - q.d / 22, 0)
    align_x, align_y = q.vx - p.vx, q.vy - p.vy
    return pull * q.ux + align_x / 12, pull * q.uy + align_y / 12
