"""Forces that make particles, colour them, or move them elsewhere."""

from __future__ import annotations

import numpy as np

from ..laws import BodyView, Effect, Param, ParticleView, Value, rotated
from ..limits import MAX_SPECIES
from .sink import ABSORB
from .stock import force

_DEFAULT_PIGMENT = (236, 64, 140)
_STAINING, _LEAST_CONTRAST = 0.08, 70


def _while_engaged(body: BodyView) -> Value:
    return np.maximum(np.floor(2 * body.strength + 0.5), 1) if body.engaged else 0


@force(
    kind="source",
    params={
        "strength": 1,
        "range": None,
        "angle": 0,
        "speed": Param(3, "px/step", 0, 9, about="their mean speed"),
        "spread": Param(17, "deg", 0, 180, about="how far to either side they fly"),
        "species": Param(0, "index", 0, MAX_SPECIES - 1, about="the species it makes"),
    },
    formula="engaged: emit max(1, round(2S)) a step along ĥ ± 0.3 rad at speed 2 to 4",
    use="A spray from a button while it is pressed.",
    example={"active": "", "angle": "-90", "speed": "7"},
    rate=_while_engaged,
)
def spawn(p: ParticleView, body: BodyView) -> Effect:
    """Sprays short-lived particles while engaged."""
    vx, vy = rotated(body.hx, body.hy, np.radians(body.spread) * (2 * p.random() - 1))
    speed = body.speed * (2 / 3) * (1 + p.random())
    return Effect(velocity=(speed * vx, speed * vy), heat=0.6, state={"species": body.species})


def _dye(body: BodyView) -> list[Value]:
    own, paper = body.own_color, body.field.background
    # A white card on a white page would make particles vanish.
    contrast = sum((channel - under) ** 2 for channel, under in zip(own, paper, strict=True))
    shows = (own[0] >= 0) & (contrast > _LEAST_CONTRAST**2)
    choices = zip(body.pick_color(0), own, _DEFAULT_PIGMENT, strict=True)
    return [np.where(body.colors > 0, a, np.where(shows, b, c)) for a, b, c in choices]


@force(
    params={"strength": None},
    reach=lambda values: 0.6 * values["range"],
    formula="within 0.6r, colour moves 8% a step toward data-color; at once, if unstained",
    use="Let each section tint the field in its own colour.",
    example={"range": "100", "color": "#f96a0f"},
    beside={"body": "stream", "range": "0", "strength": "0.1"},
    state={"dyed": 0},
)
def pigment(p: ParticleView, body: BodyView) -> Effect:
    """Dyes passing particles, which carry the colour away."""
    rate = np.where(p.red < 0, 1, _STAINING)
    channels = zip((p.red, p.green, p.blue), _dye(body), strict=True)
    return Effect(color=[now + rate * (dye - now) for now, dye in channels], state={"dyed": 1})


@force(
    params={
        "strength": None,
        "range": None,
        "absorb": ABSORB,
        "twist": Param(0, "deg", usual=(-180, 180), about="how far it turns what passes"),
    },
    reach=lambda values: values["absorb"],
    formula="within absorb: come out beside data-pair, direction and velocity turned by twist",
    use="Join two related places on a page.",
    example={"pair": "#exit"},
    beside={"id": "exit", "body": "stream", "range": "0", "strength": "0.2"},
    needs=("pair",),
)
def warp(p: ParticleView, body: BodyView) -> Effect:
    """A portal: what falls in comes out at the body named by `data-pair`."""
    twist = np.radians(body.twist)
    # It leaves on the far side, so that it flies on instead of into the other mouth.
    out_x, out_y = rotated(np.where(p.d > 1, p.ux, 1), np.where(p.d > 1, p.uy, 0), twist)
    radius = body.pair.absorb + 6
    return Effect(
        where=body.paired,
        position=(body.pair.x + radius * out_x, body.pair.y + radius * out_y),
        velocity=rotated(p.vx, p.vy, twist),
    )
