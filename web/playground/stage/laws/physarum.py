"""A slime mould weaves a net along its own trail."""

import numpy as np

from pyfield import Effect, Grid, force


def fade(nodes):
    return 0.92 * (nodes.values + 0.1 * nodes.laplacian)


trail = Grid(fade, cell=3, colormap="magma", color_range=(0, 25))


@force(grids=[trail], params={"range": 0})
def slime(p, body):
    heading = np.where(p.speed > 0, np.arctan2(p.vy, p.vx), 100 * p.seed)
    # Too strong a trail repels, which keeps the net fine.
    left, ahead, right = (
        -abs(p.sample(trail, p.x + 18 * np.cos(a), p.y + 18 * np.sin(a)) - 14)
        for a in (heading - 0.5, heading, heading + 0.5)
    )
    turn = np.select([ahead > np.maximum(left, right), left > right], [0, -0.5], 0.5)
    heading += turn + 0.4 * (p.random() - 0.5)
    share = body.field.width * body.field.height / body.field.count / 20
    return Effect(velocity=(2 * np.cos(heading), 2 * np.sin(heading)), deposit={trail: share})
