"""The field writes back: what a body with `data-feedback` feels of the particles around it."""

from __future__ import annotations

import numpy as np

from ..laws import BodyView, Effect, ParticleView, Value
from .stock import unlisted_force

_EASING = 0.08
_ENTERED, _EXITED = 0.6, 0.2
_EASED = ("density", "fill", "temperature", "entropy")

# Each CSS variable, and the number that it shows.
VARIABLES = {
    "--d": "density",
    "--field-density": "density",
    "--load": "fill",
    "--temperature": "temperature",
    "--entropy": "entropy",
    "--coherence": "coherence",
}


@unlisted_force(
    at="moved",
    params={"strength": None, "range": None},
    reach=lambda values: values["range"] / 2,
    sums=("count", "nearness", "heat", "vx", "vy", "speed", "energy"),
    body_state=dict.fromkeys((*_EASED, "inside", "entered", "exited"), 0) | {"coherence": 1},
    events={name: {"when": name, "density": "density"} for name in ("entered", "exited")},
)
def feedback(p: ParticleView, body: BodyView) -> Effect:
    energy = p.vx * p.vx + p.vy * p.vy
    sums = {"count": 1, "nearness": 1 - p.d * (1 / body.reach), "heat": p.heat, "vx": p.vx}
    sums |= {"vy": p.vy, "speed": np.sqrt(energy), "energy": energy}
    return Effect(where=energy < np.inf, sums=sums)


@feedback.stage("end", "once")
def ease(body: BodyView) -> dict[str, Value]:
    count, speed = np.maximum(body.count, 1), np.maximum(body.speed, 1e-12)
    order = np.sqrt(body.vx * body.vx + body.vy * body.vy) / speed
    goals = (
        0.45 * body.engaged + body.field.weight * body.nearness / 20,
        body.load,
        body.heat / count / 2 + np.minimum(body.energy / count / 9, 1) / 2,
        (1 - order) * np.minimum(body.speed / count / 1.5, 1),
    )
    eased = {}
    for name, goal in zip(_EASED, goals, strict=True):
        now, wanted = getattr(body, name), np.minimum(np.maximum(goal, 0), 1)
        eased[name] = np.where(abs(wanted - now) > 1e-6, now + _EASING * (wanted - now), wanted)
    was_inside = body.inside > 0
    inside = np.where(was_inside, eased["density"] >= _EXITED, eased["density"] > _ENTERED)
    changes = {"entered": inside & ~was_inside, "exited": was_inside & ~inside}
    return {**eased, **changes, "inside": inside, "coherence": 1 - eased["entropy"]}
