"""Five species and a table of likes, and cells come alive.

Where likes are mutual, they wrap each other in membranes.
Where each chases the next, they string out and swim.
"""

import numpy as np

from pyfield import Effect, Points, Table, force, look

# How much each species (row) likes each (column).
cells = Table(
    [
        [1.0, 0.8, 0.5, 0.2, -0.1],
        [0.8, 0.6, 0.4, 0.2, 0.0],
        [0.6, 0.5, 0.3, 0.2, 0.0],
        [0.3, 0.3, 0.3, 0.1, 0.1],
        [0.1, 0.1, 0.2, 0.2, 0.0],
    ]
)
chase = [0.9, 0.5, -0.2, -0.2, 0.3]
snakes = Table([np.roll(chase, row) for row in range(5)])
SIZES = {"radius": 1, "usual": 1}


@force(state={"season": 0}, body_state=SIZES, params={"range": 0})
def life(p, body):
    # In a crowd the pull gives way, so that cells can grow.
    k = np.minimum(1, 1.8 * body.usual / (p.crowd + 1))
    gain = 0.045 * body.radius / body.usual
    x, y = k * p.pull_x + p.push_x, k * p.pull_y + p.push_y
    # A few start again elsewhere, or the large would swallow all.
    anew = p.random() < 0.0006
    place = (
        np.where(anew, body.field.width * p.random(), p.x),
        np.where(anew, body.field.height * p.random(), p.y),
    )
    return Effect(push=(gain * x, gain * y), position=place)


@life.gather("pull_x", "pull_y", "push_x", "push_y", "crowd")
def meet(p, q, body):
    """All keep their distance. Past that, the tables decide."""
    r, pair = q.d / body.radius, (p.species, q.species)
    liking = cells[pair] + p.season * (snakes[pair] - cells[pair])
    pull = liking * np.maximum(1 - abs(r - 0.69) / 0.31, 0)
    push = 1.7 * np.minimum(r / 0.38 - 1, 0)
    return pull * q.ux, pull * q.uy, push * q.ux, push * q.uy, 1


@life.stage("start", "once")
def fit(body):
    """A radius that holds 35 of 4,000, and 100 of 100,000."""
    field = body.field
    usual = 2.2 * field.count ** (1 / 3)
    area = usual * field.width * field.height / field.count
    return {"radius": np.sqrt(area / np.pi), "usual": usual}


@life.stage("start", everywhere=True)
def deal(p, body):
    """The season of snakes crosses the field once a minute."""
    turns = p.x / body.field.width - body.t / 60
    season = np.clip(0.2 + 1.5 * np.cos(2 * np.pi * turns), 0, 1)
    species = np.floor(5 * p.seed)
    return Effect(state={"species": species, "season": season})


GOLD, ROSE, VIOLET = (255, 190, 70), (255, 70, 120), (160, 80, 255)
tints = Table([GOLD, ROSE, VIOLET, (40, 120, 255), (30, 220, 210)])


@look(dots=False)
def plankton(p, style):
    room = style.width * style.height / style.count
    radius = 0.33 * room ** (1 / 3)
    return Points(p.x, p.y, radius, tints[p.species], 0.75 * radius)
