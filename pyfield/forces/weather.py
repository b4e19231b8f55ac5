"""Things that fall or rise through the air, and come to rest."""

from __future__ import annotations

import numpy as np

from ..laws import THROWN, BodyView, Effect, Param, ParticleView, Value, wave
from .stock import force

# While more than this share lies it melts sooner, or a page of walls would empty the air.
_MOST_LYING, _FADE_STEPS = 0.35, 40
# What has no life vanishes as it lands, but stays this long for its splash to be drawn.
_SPLASH_STEPS = 20


def _bobbing(turns: Value) -> Value:
    """From -1 to 1 and back at an even pace, so that all depths are as common."""
    return 4 * abs(turns - np.rint(turns)) - 1


@force(
    params={
        "strength": 0.04,
        "range": 0,
        "angle": 90,
        "sway": Param(0.03, "", 0, 10, (0, 0.2), "how hard each one swings about"),
        "period": Param(300, "steps", 10, 36_000, (60, 900), "how long a swing takes"),
        "fade": Param(0, "share", 0, 1, about="how far they dim as they cross the field"),
        "bob": Param(0, "share", 0, 1, about="how far they swing nearer and farther"),
    },
    formula="v += ĥ·S·√size + a swing of its own, of up to sway; confetti and bursts are spared",
    use="Snow, leaves or bubbles behind a whole page.",
)
def drift(p: ParticleView, body: BodyView) -> Effect:
    """Carries particles along a heading, each swaying by itself. Large ones go faster."""
    swings = body.field.step / body.period * (0.7 + 0.6 * p.seed)
    across = body.sway * wave(swings + p.seed * 173)
    along = body.strength * np.sqrt(p.size) + 0.6 * body.sway * wave(0.73 * swings + p.seed * 317)
    crossed = 0.5 + body.hx * (p.x / body.field.width - 0.5)
    crossed = crossed + body.hy * (p.y / body.field.height - 0.5)
    # Each has its own distance to go, so that they thin out and do not all dim together.
    left = np.clip(2.5 * (1 - body.fade * crossed * (1 + 2 * p.seed * p.seed)), 0, 1)
    return Effect(
        where=p.origin != THROWN,
        push=(along * body.hx - across * body.hy, along * body.hy + across * body.hx),
        opacity=np.where(body.fade > 0, left, p.opacity),
        z=np.where(body.bob > 0, body.bob * _bobbing(0.4 * swings + p.seed * 59), p.z),
    )


@drift.stage("leave", everywhere=True)
def undim(p: ParticleView, body: BodyView) -> Effect:
    return Effect(where=body.fade > 0, opacity=1)


@force(
    params={
        "strength": None,
        "range": 0,
        "life": Param(900, "steps", 0, 36_000, (0, 3000), "how long it lies, in a formation"),
        "depth": Param(4, "px", 0, 100, (0, 20), "how deep it lies"),
    },
    formula="what falls or rises onto a wall stops there, and is renewed after life steps",
    use="Let snow or leaves gather on a card.",
    example={"body": "settle wall", "depth": "10"},
    beside={"body": "drift"},
    # `wall` reads `perch`. The look of shapes holds them still while `lain` counts up.
    state={"landed": -1e6, "perch": 0, "lain": 0},
    sums=("lying",),
)
def settle(p: ParticleView, body: BodyView) -> Effect:
    """Makes particles lie where they land on a wall, instead of bouncing."""
    lies = p.landed >= body.field.step - 1
    # With no formation nothing is renewed, so nothing may melt.
    melts, left = lies & (body.ambience > 0), p.expires - body.field.step
    haste = 50 * np.maximum(body.lying / body.field.count - _MOST_LYING, 0)
    left = np.where(melts & (left > _FADE_STEPS), left - haste, left)
    # Each has a height of its own, so that many make a heap.
    perch = 0.1 + 0.4 * p.size + body.depth * p.seed * p.seed
    lasts = np.maximum(body.life * (0.5 + p.random()), _SPLASH_STEPS)
    return Effect(
        where=p.origin != THROWN,
        life=np.where(melts & (p.lain == 0), lasts, left),
        opacity=np.where(melts & (body.life == 0), 0, p.opacity),
        # What lies on the page is as near as the page, and in focus.
        z=np.where(lies, 0.9 * p.z, p.z),
        state={"perch": perch, "lain": p.lain + lies},
        sums={"lying": lies},
    )


@settle.stage("leave", everywhere=True)
def loosen(p: ParticleView, body: BodyView) -> Effect:
    return Effect(state={"perch": 0})
