"""Sparks that rise, shrink and cool as they age."""

import numpy as np

from pyfield import Effect, Table, force

YELLOW, ORANGE = (255, 214, 92), (255, 122, 24)
RED, ASH = (214, 48, 10), (110, 70, 66)
cooling = Table([YELLOW, ORANGE, RED, ASH])


@force(kind="source", state={"age": 0}, params={"life": 200})
def embers(p, body):
    x = body.x + body.width * (p.random() - 0.5)
    y = body.y - body.height / 2
    vx, vy = p.normal()
    return Effect(position=(x, y), velocity=(vx, vy - 2))


@embers.stage("after", everywhere=True)
def burn(p, body):
    spent = p.age / body.life
    gust = np.sin(p.y / 30 + 20 * p.seed)
    return Effect(
        where=p.mine,
        state={"age": p.age + 1},
        push=(0.06 * gust, -0.07),
        color=cooling.sample(spent),
        size=(1 + 3 * p.seed) * (1.2 - spent),
    )
