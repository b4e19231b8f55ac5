"""Rockets that burst. A shot follows from the step alone, so the body keeps nothing."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from ..laws import BodyView, Effect, Param, ParticleView, Value, noise
from ..limits import MAX_SPECIES
from .stock import force

_FLIGHT = 50
# The first rocket is already on its way, so that a page does not open on an empty sky.
_HEAD_START = 35


def _shot(body: BodyView) -> tuple[Value, Callable[[int], Value]]:
    """The steps since the latest launch, and that shot's own random numbers."""
    clock = body.field.step + _HEAD_START
    count = np.floor((clock + 0.5) / body.every)
    return clock - count * body.every, lambda which: noise(count, noise(body.every, body.x + which))


def _sparks(body: BodyView) -> Value:
    age, own = _shot(body)
    is_fired = own(0) * body.room < body.field.width
    burst = np.where(age == _FLIGHT, body.sparks * (0.6 + 0.6 * own(1)), 0)
    return np.where(is_fired, np.where(age < _FLIGHT, 1, burst), 0)


@force(
    kind="source",
    params={
        "strength": Param(1, "", 0, 10, (0.3, 2), "a factor on the width of a burst"),
        "range": None,
        "every": Param(100, "steps", _FLIGHT + 1, 36_000, (60, 400), "the time between rockets"),
        "sparks": Param(200, "particles", 1, 5000, (30, 500), "how many are in a burst"),
        "room": Param(0, "px", 0, 1e6, (0, 2000), "a field narrower than this skips some rockets"),
        "life": 130,
    },
    formula="a rocket climbs for 50 steps, 55% to 85% of the way to the field's top, and bursts",
    use="Celebrate a launch, or the last step of a form.",
    example={"every": "56", "strength": "1.2"},
    options={"count-factor": "0.1", "size": "1.2 2.4", "render": "trails"},
    rate=_sparks,
)
def fireworks(p: ParticleView, body: BodyView) -> Effect:
    """Sends up rockets from the element, each of which bursts in a colour of its own."""
    age, own = _shot(body)
    bursts, ground = age >= _FLIGHT, body.y + body.height / 2
    climbed = 1 - (1 - 0.85 * age / _FLIGHT) ** 2
    x = body.x + (own(2) - 0.5) * 0.8 * body.width + (own(3) - 0.5) * 80 * climbed**2
    y = ground * (1 - (0.55 + 0.3 * own(4)) * climbed)
    # Sparks on a sphere, seen from outside, crowd at its rim. A third fill a smaller one.
    angle, tilt = math.tau * p.random(), p.random()
    room = np.clip(np.minimum(body.field.width, body.field.height) / 100, 5.5, 9)
    speed = body.strength * room * (0.75 + 0.45 * own(1)) * np.sqrt(1 - tilt * tilt)
    inner = p.random() < 0.3
    speed = np.where(bursts, speed * np.where(inner, 0.5, 0.92 + 0.08 * p.random()), 0.25 * tilt)
    # Species take the field's colours, which suit its background.
    hue = np.where(inner & bursts, own(6), own(5))
    plain, (red, green, blue) = body.colors == 0, body.pick_color(hue)
    return Effect(
        position=(x, y),
        velocity=(speed * np.cos(angle), speed * np.sin(angle) - np.where(bursts, 0.4, 1.5)),
        life=np.where(bursts, body.life * (0.6 + 0.4 * p.random()), 34),
        color=(np.where(plain, -1, red), green, blue),
        size=np.where(bursts, p.size, 0.6 * p.size),
        heat=np.where(bursts, 1, 0.6),
        state={"species": 1 + np.floor(hue * (MAX_SPECIES - 1)), "unbounded": 1},
    )
