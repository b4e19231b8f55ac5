"""Each follows its neighbours' mean heading, give or take some noise."""

import numpy as np

from pyfield import Effect, force


@force(params={"radius": 40, "noise": 1, "range": 0})
def vicsek(p, body):
    heading = np.arctan2(p.vy + p.flow_y, p.vx + p.flow_x)
    heading = np.where(p.speed > 0, heading, 100 * p.seed)
    heading += body.noise * (p.random() - 0.5)
    return Effect(velocity=(1.2 * np.cos(heading), 1.2 * np.sin(heading)))


@vicsek.gather("flow_x", "flow_y")
def flow(p, q, body):
    return q.vx, q.vy
