"""The sink: it holds particles until it is full, then gives them all back."""

from __future__ import annotations

import math

import numpy as np

from ..laws import BodyView, Effect, Pair, Param, ParticleView, Value
from .bursts import outward
from .stock import force

ABSORB = Param(64, "px", 0, 1e4, (10, 200), "the radius of its mouth")
_CLOSING = 0.18
_BLAST_RADIUS, _BLAST_POWER = 320, 4
_ERUPTION_STEPS = 45


@force(
    params={
        "strength": None,
        "range": None,
        "absorb": ABSORB,
        "max": Param(60, "particles", 1, 1e6, (5, 2000), "how many it holds; unset, 60 in 130"),
        "patience": Param(
            0, "steps", 0, 1e6, (0, 1800), "in a formation and with no max, it is full this soon"
        ),
    },
    reach=lambda values: values["absorb"],
    formula="hold what comes within absorb; at max, release all at speed 4 to 7 with a shock wave",
    use="A cart, an inbox or a Done column that fills up and celebrates.",
    example={"body": "attract sink", "patience": "700"},
    holds=True,
    state={"fired": 0},
    sums=("captured", "held"),
    body_state={"full": 0, "released": 0, "load": 0, "waited": 0, "erupting": 0},
    events={
        "captured": {"when": "captured", "count": "captured", "held": "held"},
        "saturated": {"when": "full", "held": "held"},
        "released": {"when": "released", "count": "released"},
    },
)
def sink(p: ParticleView, body: BodyView) -> Effect:
    """Captures particles, and bursts when it is full."""
    # A quasar's jets start inside its own sink.
    leaving = (p.fired > 0) & (p.heat > 0.5) & (p.vx * p.ux + p.vy * p.uy < -1)
    return Effect(where=~p.held & ~leaving, hold=True, sums={"captured": 1})


@sink.stage("after", everywhere=True)
def draw_in(p: ParticleView, body: BodyView) -> Effect:
    position = p.x + _CLOSING * (body.x - p.x), p.y + _CLOSING * (body.y - p.y)
    return Effect(where=p.mine, position=position, sums={"held": 1})


@sink.stage("end", "once")
def weigh(body: BodyView) -> dict[str, Value]:
    capacity = np.rint(body.max / np.where(body.is_given("max"), 1, body.field.weight))
    # In a halo only the few nearest ever fall in, so counting alone might never fill it.
    is_timed = (body.patience > 0) & (body.ambience > 0) & ~body.is_given("max")
    waited = np.where(is_timed & (body.held > 0), body.waited + 1, 0)
    load = np.maximum(body.held / capacity, waited / np.maximum(body.patience, 1))
    full = load >= 1
    return {
        "full": full,
        "released": body.held * full,
        "load": load * ~full,
        "waited": waited * ~full,
        "erupting": np.where(full & is_timed, _ERUPTION_STEPS, np.maximum(body.erupting - 1, 0)),
    }


@sink.stage("after", when="erupting", everywhere=True)
def erupt(p: ParticleView, body: BodyView) -> Effect:
    """The pull that fed it would undo a single kick at once, and a lens would bend any push."""
    shock = outward(p, body, _BLAST_RADIUS, body.erupting / _ERUPTION_STEPS)
    push_x, push_y = shock.push or (0, 0)
    speed = 16 - 11 * p.seed
    return shock._replace(position=(p.x + speed * push_x, p.y + speed * push_y), push=None)


def _thrown_out(p: ParticleView, body: BodyView) -> tuple[Pair, Pair]:
    """A place on a ring just outside the mouth, and a velocity outward."""
    angle, speed, radius = math.tau * p.random(), 4 + 3 * p.random(), body.absorb + 6
    out_x, out_y = np.cos(angle), np.sin(angle)
    return (body.x + radius * out_x, body.y + radius * out_y), (speed * out_x, speed * out_y)


@sink.stage("end", when="full", everywhere=True)
def blast(p: ParticleView, body: BodyView) -> Effect:
    (x, y), (vx, vy) = _thrown_out(p, body)
    shock = outward(p, body, _BLAST_RADIUS, _BLAST_POWER)
    push_x, push_y = shock.push or (0, 0)
    return shock._replace(
        release=p.mine,
        position=(np.where(p.mine, x, p.x), np.where(p.mine, y, p.y)),
        velocity=(np.where(p.mine, vx, p.vx), np.where(p.mine, vy, p.vy)),
        push=(np.where(p.mine, 0, push_x), np.where(p.mine, 0, push_y)),
        heat=np.where(p.mine, 1, shock.heat),
        cap=True,
    )


@sink.stage("leave", everywhere=True)
def give_back(p: ParticleView, body: BodyView) -> Effect:
    (x, y), (vx, vy) = _thrown_out(p, body)
    width, height = body.field.width, body.field.height
    # A ring thrown from off screen would wrap round and turn up in the middle of nowhere.
    seen = (body.x >= 0) & (body.x <= width) & (body.y >= 0) & (body.y <= height)
    return Effect(
        where=p.mine,
        release=True,
        position=(np.where(seen, x, width * p.random()), np.where(seen, y, height * p.random())),
        velocity=(vx * seen, vy * seen),
        heat=1.0 * seen,
        state={"appeared": np.where(seen, p.appeared, body.field.step)},
        sums={"released": 1},
    )


@sink.stage("leave", "once")
def empty(body: BodyView) -> dict[str, Value]:
    return {"captured": 0, "held": 0, "full": 0, "load": 0, "waited": 0, "erupting": 0}
