"""A slime mould grows veins along its own scent.

Each cell sniffs left, ahead and right, and turns to the
strongest. It leaves scent while it heads for home, the body.
"""

import numpy as np

from pyfield import Effect, Grid, Points, Table, force, look, noise


def fade(nodes):
    return 0.88 * (nodes.values + 0.12 * nodes.laplacian)


scent = Grid(fade, cell=2)


def sniff(p, reach, angle):
    x, y = reach * np.cos(angle), reach * np.sin(angle)
    return p.sample(scent, p.x + x, p.y + y)


@force(grids=[scent], state={"vein": 0}, params={"range": 0})
def physarum(p, body):
    heading = np.arctan2(p.vy, p.vx)
    here = p.sample(scent)
    vein = here / (here + 4)
    # In a thick vein it looks further, and runs faster.
    reach = (4 + 24 * vein**2) * (0.4 + 2.5 * p.seed**2)
    speed = (0.8 + 1.7 * vein) * (0.9 + 0.4 * p.z)
    left, ahead, right = (
        sniff(p, reach, heading + side) for side in (-0.8, 0, 0.8)
    )
    turn = np.where(left > right, -0.55, 0.55)
    turn = np.where(ahead > np.maximum(left, right), 0, turn)
    # The ground is uneven, and near home it heads straight there.
    turn += 0.25 * noise(p.x / 50, p.y / 50, body.t / 8)
    aside = p.uy * np.cos(heading) - p.ux * np.sin(heading)
    heading += turn + np.exp(-p.d / 45) * aside
    aim = p.ux * np.cos(heading) + p.uy * np.sin(heading)

    # Those that arrive, stray or tire start again further out.
    chance = 0.002 + 0.08 * (aim < 0) + (p.d < 5) + (p.speed == 0)
    anew, angle = p.random() < chance, 2 * np.pi * p.random()
    u, v = np.cos(angle), np.sin(angle)
    edge = 0.45 + 0.06 * noise(2 * u, 2 * v, body.t / 15)
    out = edge * p.random() ** 0.38
    x = np.where(anew, body.x + out * u * body.width, p.x)
    y = np.where(anew, body.y + out * v * body.height, p.y)
    heading = np.where(anew, angle + np.pi + p.z, heading)
    # In a great crowd they take turns, which is as good and faster.
    marking = np.minimum(body.field.count, 100_000)
    marks = p.random() < marking / body.field.count
    share = marks * 0.03 * body.width * body.height / marking
    return Effect(
        position=(x, y),
        velocity=(speed * np.cos(heading), speed * np.sin(heading)),
        deposit={scent: share * np.maximum(aim, 0)},
        state={"vein": np.where(anew, 0, vein)},
    )


BLUE, TEAL, LIME = (20, 80, 190), (20, 170, 160), (150, 210, 70)
tints = Table([BLUE, TEAL, LIME, (255, 170, 40), (255, 110, 50)])


@look(dots=False)
def veins(p, style):
    room = style.width * style.height / style.count
    alpha = 0.17 * room**0.7 * (1.2 - p.vein)
    return Points(p.x, p.y, 0.8, tints.sample(p.vein), alpha)
