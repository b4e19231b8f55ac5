"""Each grain keeps a place in the element's own letters.

A gust lifts some off. They blow away, fade and settle again.
"""

import numpy as np

from pyfield import Effect, Points, Table, force, look, noise

KEPT = {"u": 0, "v": 0, "seen": 0, "flight": 0}


@force(needs=("shape",), state=KEPT, params={"range": 0})
def grains(p, body):
    # It tries places in the picture until it finds ink.
    shape = body.shape
    columns, rows = shape.columns + 1e-6, shape.rows + 1e-6
    ink = shape.pixel(p.u * columns, p.v * rows)[3]
    has_place = (ink > 255 * p.seed) & (p.seen == shape.revision)
    u = np.where(has_place, p.u, p.random())
    v = np.where(has_place, p.v, p.random())
    scale = np.minimum(body.width / columns, body.height / rows)
    x = body.x + (u - 0.5) * columns * scale
    y = body.y + (v - 0.5) * rows * scale

    away = np.hypot(x - p.x, y - p.y)
    gust = noise(7 * u - body.t / 4, 4 * v, body.t / 9)
    chance = 0.0006 + 0.06 * np.maximum(gust, 0) ** 3
    # The deepest stay, so that the words can always be read.
    lifts = has_place & (away < 3) & (p.z > -0.2)
    lifts &= p.random() < chance
    flight = np.where((p.flight > 0) | lifts, p.flight + 0.005, 0)
    lands = flight > 1
    # One that the pointer has moved feels the wind too.
    loose = np.minimum(6 * flight + p.speed / 8, 1)
    wind_x, wind_y = wind(p, body.field.width, body.t)
    grip = has_place * (flight == 0) * (0.005 + 0.006 * p.seed)
    return Effect(
        push=(
            grip * (x - p.x) + loose * wind_x,
            grip * (y - p.y) + loose * wind_y,
        ),
        position=(np.where(lands, x, p.x), np.where(lands, y, p.y)),
        drag=np.where(lands, 0, 1),
        state={
            "u": u,
            "v": v,
            "seen": shape.revision,
            "flight": np.where(lands, 0, flight),
        },
    )


def wind(p, width, t):
    """A breeze, and waves of shear that fold it into eddies."""
    x, y = 0.7, -0.5
    for turn, k in ((0.3, 11), (1.9, 19), (4.1, 33), (5.7, 59)):
        cos, sin = np.cos(turn), np.sin(turn)
        phase = k * (cos * p.x + sin * p.y) / width + turn * t / 5
        shear = 3.8 * k**-0.5 * np.sin(phase)
        x, y = x - sin * shear, y + cos * shear
    return x * width / 7000, y * width / 7000


SAND, AMBER, ROSE = (255, 195, 115), (255, 130, 55), (255, 65, 120)
tints = Table([SAND, AMBER, ROSE, (150, 80, 255), (60, 130, 255)])


@look(dots=False)
def sand(p, style):
    room = style.width * style.height / style.count
    level = 0.36 * p.v + 0.1 * p.z + 0.8 * p.flight + p.speed / 10
    # Ripples catch the light, and so do a few of the grains.
    ripple = np.sin(90 * p.v + 50 * p.u + 5 * noise(12 * p.u, 7 * p.v))
    light = np.where(
        p.flight > 0, 1.5 - 1.5 * p.flight, 0.7 + 0.3 * ripple
    )
    alpha = 0.19 * room**0.8 * (light + 4 * p.z**60)
    alpha *= np.minimum(8 - 8 * p.flight, 1)
    return Points(p.x, p.y, 0.7, tints.sample(level), alpha)
