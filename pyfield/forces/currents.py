"""Forces that make a whole field into one moving figure."""

from __future__ import annotations

import math

import numpy as np

from ..laws import THROWN, BodyView, Effect, Param, ParticleView, Value, noise, wave
from .stock import force


def _strand(p: ParticleView, body: BodyView, x: Value) -> Value:
    """The height of a particle's own thread of the ribbon."""
    # Waves keep their shape on a narrow page, which then shows fewer of them.
    along, t = (x - body.x) / np.maximum(body.width, 1.3 * body.height), body.t * 0.02
    middle = 0.15 * np.sin(math.tau * (0.8 * along - t) + 1.2) - 0.3 * along
    middle = middle + 0.05 * np.sin(math.tau * (1.7 * along + 1.3 * t))
    # It twists, and its threads cross where it folds.
    twist = 0.22 + 0.13 * np.sin(math.tau * (0.7 * along + 0.8 * t) + 4)
    fold = 0.06 * np.sin(math.tau * (1.1 * along - 1.7 * t) + 3.4 * p.z)
    return body.y + body.height * (0.08 + middle + twist * p.z + fold)


@force(
    params={"strength": 1.5, "range": None},
    boxed=True,
    reach=lambda values: 40,
    formula="each runs right at about S px a step, on the thread of a waving band that z picks",
    use="A band of silk across a hero or a footer.",
    options={"trail": "4", "size": "0.5 0.8", "opacity": "0.2 0.8", "count-factor": "3"},
    state={"on_ribbon": 0},
)
def ribbon(p: ParticleView, body: BodyView) -> Effect:
    """Weaves particles into a band that waves across the element."""
    speed, height = body.strength * (0.7 + 0.6 * noise(p.seed, 21.0)), _strand(p, body, p.x)
    climb = _strand(p, body, p.x + speed) - height + 0.03 * (height - p.y)
    side = abs(p.x - body.x) - body.width / 2
    starts = (p.on_ribbon == 0) | (side > 0)
    gain = np.where(starts, 1, 0.1)
    loss = 1 - body.field.damping
    return Effect(
        where=(p.origin != THROWN) & (side < 40) & (abs(p.y - body.y) < body.height / 2 + 40),
        position=(p.x, np.where(starts, height, p.y)),
        push=(gain * (speed - p.vx) + loss * speed, gain * (climb - p.vy) + loss * climb),
        opacity=np.minimum(2.2 * (1 - abs(p.z)), 1),
        state={"on_ribbon": 1},
    )


@ribbon.stage("leave", everywhere=True)
def unweave(p: ParticleView, body: BodyView) -> Effect:
    return Effect(where=p.on_ribbon > 0, opacity=1, state={"on_ribbon": 0})


@force(
    params={"strength": 1, "range": 0},
    formula="z += 0.006·S; each flies out from the centre as if it were at a distance of 1.25 − z",
    use="A flight through stars, toward the element.",
    options={"trail": "0.5", "depth": "0.45", "max-speed": "60", "size": "0.8 1.6"},
)
def rush(p: ParticleView, body: BodyView) -> Effect:
    """Brings particles toward the viewer, so that they stream out from the element."""
    field, step = body.field, 0.006 * body.strength
    gone = np.maximum(abs(p.x / field.width - 0.5), abs(p.y / field.height - 0.5)) > 0.5
    gone = gone | (p.z >= 1)
    angle, reach = math.tau * p.random(), 0.3 * np.sqrt(field.width**2 + field.height**2)
    reach = reach * (0.08 + 0.92 * p.random())
    x = np.where(gone, body.x + reach * np.cos(angle), p.x)
    y = np.where(gone, body.y + reach * np.sin(angle), p.y)
    z = np.where(gone, -1, np.clip(p.z + step, -1, 1))
    growth = 2.5 * step / (1.25 - z)
    return Effect(
        where=p.origin != THROWN,
        position=(x, y),
        velocity=(growth * (x - body.x), growth * (y - body.y)),
        z=z,
        opacity=np.clip(np.minimum(1.3 * (z + 1), 8 * (1 - z)), 0, 1),
    )


@rush.stage("leave", everywhere=True)
def halt(p: ParticleView, body: BodyView) -> Effect:
    return Effect(where=p.origin != THROWN, opacity=1)


def _puffs(body: BodyView) -> Value:
    """It starts with a whole column, so that a page does not open on nothing."""
    return body.strength * np.where(body.lit > 0, 1, 0.7 * body.life)


@force(
    kind="source",
    params={
        "strength": 14,
        "range": None,
        "life": 520,
        "cap": 8000,
        "place": Param(0.5, "share", 0, 1, about="where on the bottom edge it starts"),
    },
    formula="emit S a step from a small, wandering spot on the bottom edge; they fade as they age",
    use="Smoke from an incense stick, with `drift` to lift it and `curl` to stir it.",
    example={"body": "plume drift curl", "angle": "-90"},
    options={"count-factor": "0", "size": "0.6 1", "opacity": "0.1 0.4", "trail": "1.5"},
    rate=_puffs,
    body_state={"lit": 0},
)
def plume(p: ParticleView, body: BodyView) -> Effect:
    """Lets out a thin, steady thread of particles."""
    age = np.where(body.lit > 0, 0, 0.7 * body.life * p.random())
    z, t = 2 * p.random() - 1, body.t - age / 60 + 40 * body.place
    x = body.x + (body.place - 0.5) * body.width + 30 * wave(t * 0.11)
    x = x + (26 + 0.04 * age) * z * (1.3 + wave(t * 0.13))
    y = body.y + body.height / 2 + 4 * p.random() - age
    return Effect(position=(x, y), velocity=(0, -1), life=body.life - age, state={"unbounded": 1})


@plume.stage("end", "once")
def light_up(body: BodyView) -> dict[str, Value]:
    return {"lit": 1}


@plume.stage("moved", everywhere=True)
def thin(p: ParticleView, body: BodyView) -> Effect:
    left = (p.expires - body.field.step) / body.life
    # On a small field the same smoke lies thicker.
    room = np.minimum(np.sqrt(body.field.width * body.field.height) / 800, 1)
    shows = np.clip(np.minimum(1.5 * left, 0.3 + 2 * (1 - left)), 0, 1)
    return Effect(where=p.mine, opacity=room * shows)
