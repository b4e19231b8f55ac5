"""Arms that last, because stars only pass through them.

Each star runs on an oval, and each oval is turned a little
further than the one inside it. Where ovals crowd is an arm.
"""

import numpy as np

from pyfield import Effect, Points, Table, force, look, noise

TWIST, OVAL, TILT, ROLL, SPIN = 4.4, 0.07, 0.62, -0.45, -0.02
KEPT = ("orbit", "phase", "wave", "cloud")


@force(state=dict.fromkeys(KEPT, 0), params={"range": 0})
def galaxy(p, body):
    # A new star draws its orbit. Most are near the middle.
    is_new, lot = p.orbit == 0, p.random()
    drawn = lot**1.2 * (0.74 - 0.13 * np.log(1 - p.seed))
    orbit = np.where(is_new, 0.002 + drawn, p.orbit)
    phase = np.where(is_new, 2 * np.pi * p.random(), p.phase)
    # Inner stars lap outer ones.
    phase = (phase - 0.0005 / (orbit + 0.08)) % (2 * np.pi)
    twist = TWIST * np.log(orbit + 0.12)
    wave = 2 * (phase - twist)
    r = orbit * (1 + OVAL * np.cos(wave))
    # Gas and dust, combed along the arms.
    u, v = turned(r, 0, phase - 0.35 * twist)
    cloud = sum(noise(k * u, k * v, k) for k in (6, 17, 47))

    # The disc is seen at a slant, and bulges in the middle.
    u, v = turned(r, 0, phase + SPIN * body.t)
    v = TILT * v + p.z**3 * (0.004 + 0.07 * np.exp(-10 * r))
    size = extent(body.field)
    u, v = turned(size * u, size * v, ROLL)
    x = np.where(is_new, body.x + u, p.x)
    y = np.where(is_new, body.y + v, p.y)
    # A soft spring holds it there, so the pointer can stir it.
    grip = 0.005 + 0.004 * p.seed
    return Effect(
        position=(x, y),
        push=(grip * (body.x + u - x), grip * (body.y + v - y)),
        state=dict(zip(KEPT, (orbit, phase, wave, cloud), strict=True)),
    )


def turned(x, y, angle):
    cos, sin = np.cos(angle), np.sin(angle)
    return x * cos - y * sin, x * sin + y * cos


def extent(field):
    return np.minimum(0.51 * field.width, 0.68 * field.height)


GOLD, ROSE, PINK = (255, 170, 95), (240, 150, 130), (255, 70, 140)
VIOLET, BLUE = (140, 125, 230), (75, 135, 255)
tints = Table([GOLD, GOLD, ROSE, VIOLET, BLUE, BLUE, BLUE, PINK])


@look(dots=False)
def starlight(p, style):
    disc = np.clip(6 * p.orbit - 0.4, 0, 1)
    arm = disc * crest(p.wave + 0.45 * p.cloud) ** 3
    dust = disc * crest(p.wave - 0.9 + 0.8 * p.cloud) ** 10
    light = (0.7 - 0.34 * disc + 1.4 * arm) * np.exp(
        0.6 * disc * p.cloud
    )
    # Where stars are few, each is brighter, and then larger.
    room = extent(style) ** 2 / style.count
    alpha = 0.42 * room**0.8 * light * (1 - 0.9 * dust)
    # Giants and pink nebulae flare as they cross an arm.
    rank = 1 + p.seed * 61 % 1 * style.count
    glows = np.clip(
        0.5 * arm * (p.cloud - 0.6) * style.count / rank - 1, 0, 1
    )
    flare = np.clip((5 * arm + 1) * extent(style) / rank - 1, 0, 1)
    age = np.minimum(p.orbit + 0.2 * arm, 0.85)
    color = tints.sample(np.where(glows > 0, 1, age))
    color = [c + 110 * flare for c in color]
    radius = 0.85 * np.maximum(alpha, 1) ** 0.4 + flare * p.z**6
    return Points(p.x, p.y, radius, color, alpha + flare + 0.4 * glows)


def crest(wave):
    return 0.5 - 0.5 * np.sin(wave)
