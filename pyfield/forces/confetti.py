"""Confetti. The options and the flight are canvas-confetti's; the page's forces add to that."""

from __future__ import annotations

import math

import numpy as np

from ..laws import BodyView, Effect, Param, ParticleView, wave
from .barriers import stop_at_wall, wall
from .stock import unlisted_force

_RADIUS, _REBOUND = 4.5, 0.3
_STATE = dict.fromkeys(("launch_x", "launch_y", "launch_decay", "fall_x", "fall_y", "tumbling"), 0)


@unlisted_force(
    kind="source",
    params={
        "angle": Param(90, "deg", about="where it is launched; 90 is straight up"),
        "spread": Param(45, "deg", about="the width of the fan"),
        "start_velocity": Param(45, "px/step", -1000, 1000),
        "decay": Param(
            0.9, "", 0, 1, about="the share of its launch speed that it keeps each step"
        ),
        "gravity": Param(1, "", -100, 100),
        "drift": Param(0, "px/step", -100, 100),
        "ticks": Param(200, "", 1, 36_000, about="how many steps it lasts"),
        "scalar": Param(1, "", 0.01, 40, about="a factor on its size"),
        "flat": Param(0, "", 0, 1, about="1 stops it tumbling"),
        "sprite": Param(0, "index", 0, about="where its shape is among the field's extra shapes"),
    },
    state=_STATE,
)
def confetti(p: ParticleView, body: BodyView) -> Effect:
    heading = np.radians(body.spread * (0.5 - p.random()) - body.angle)
    speed = body.start_velocity * (0.5 + p.random())
    state = {
        "launch_x": speed * np.cos(heading),
        "launch_y": speed * np.sin(heading),
        "launch_decay": body.decay,
        "fall_x": body.drift,
        "fall_y": 3 * body.gravity,
        "tumbling": 1 - body.flat,
        "sprite": body.sprite,
        "sprite_angle": math.tau * p.random() * (1 - body.flat),
        "unbounded": 1,
    }
    size = _RADIUS * body.scalar * (0.8 + 0.4 * p.random())
    return Effect(color=body.pick_color(p.random()), size=size, life=body.ticks, state=state)


@unlisted_force(params={"range": 0}, state={**_STATE, "landed": -1e6})
def flutter(p: ParticleView, body: BodyView) -> Effect:
    """Moves every piece. It flies faster than the speed limit, so by place and not by velocity."""
    step = body.field.step
    lies = p.landed >= step - 1
    tumbling, phase = np.where(lies, 0, p.tumbling), p.seed * 83 + step * (0.014 + 0.012 * p.seed)
    launch_x, launch_y = np.where(lies, 0, p.launch_x), np.where(lies, 0, p.launch_y)
    across = launch_x + np.where(lies, 0, p.fall_x) + 0.9 * tumbling * wave(0.5 * phase)
    # On a wall it settles flat.
    level = math.pi * np.rint(p.sprite_angle / math.pi)
    angle = np.where(lies, p.sprite_angle + 0.2 * (level - p.sprite_angle), p.sprite_angle)
    flip = np.where(
        lies & (p.tumbling > 0), p.sprite_flip + 0.2 * (0.6 - p.sprite_flip), p.sprite_flip
    )
    return Effect(
        where=p.launch_decay + abs(p.fall_x) + abs(p.fall_y) + p.tumbling > 0,
        position=(p.x + across, p.y + launch_y + p.fall_y),
        state={
            "launch_x": np.where(abs(launch_x) > 1e-3, launch_x * p.launch_decay, 0),
            "launch_y": np.where(abs(launch_y) > 1e-3, launch_y * p.launch_decay, 0),
            "sprite_angle": angle + tumbling * 0.2 * (p.seed - 0.5),
            "sprite_flip": np.where(tumbling > 0, wave(phase), flip),
        },
    )


@wall.stage("before", everywhere=True, feeds="flutter")
def _rebound(p: ParticleView, body: BodyView) -> Effect:
    """A piece can cross a whole wall in a step. It is stopped there, and keeps a little speed."""
    hit, place, (normal_x, normal_y) = stop_at_wall(p, body, (p.last_x, p.last_y))
    turn = (1 + _REBOUND) * np.minimum(p.launch_x * normal_x + p.launch_y * normal_y, 0)
    return Effect(
        where=hit & (p.unbounded > 0),
        position=place,
        state={"launch_x": p.launch_x - turn * normal_x, "launch_y": p.launch_y - turn * normal_y},
    )
