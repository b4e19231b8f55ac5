"""The cloud that `attract` keeps around an element, in every formation but `none`.

Each particle of it has an ellipse of its own, which follows the element's words and clears them.
It takes the place of the laws of `attract` and `swirl`, which know only of a point.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..laws import (
    AMBIENT,
    BodyView,
    Effect,
    Engaged,
    Param,
    ParticleView,
    Value,
    noise,
    rotated,
    wave,
)
from .stock import unlisted_force

# How far the innermost ellipse may stand from the words.
_WIDEST_GAP = 240
# The share of the field's particles that a lone halo takes, and the most for each px² of it.
_SHARE, _MOST_PER_AREA = 0.7, 6.0
_CALL_EVERY, _FADE_STEPS = 16, 40
# Until this step, it fills at once.
_OPENING = 30
_KEPT = "begun due chance across down depth moved was_x was_y move_x move_y".split()  # noqa: SIM905
_ORDINARY = 20_000
_STEERING, _RETURN = 0.07, 0.03


class _Orbit(NamedTuple):
    across: Value
    down: Value
    tilt: Value
    # Positive is clockwise.
    speed: Value


def beyond_ordinary(count: Value) -> Value:
    """0 up to an ordinary count, and nearly 1 for a crowd so great that it is seen as a whole."""
    return 1 - _ORDINARY / np.maximum(count, _ORDINARY)


def _gap(body: BodyView) -> Value:
    _, _, half_x, half_y = body.words
    return 18 + 0.8 * np.minimum(np.minimum(half_x, half_y), 60)


def _inner(body: BodyView) -> tuple[Value, Value, Value]:
    """The half axes of the innermost ellipse, and how far beyond it the outermost lies."""
    _, _, half_x, half_y = body.words
    gap = _gap(body)
    # The rounder it is, the farther it must stand off to clear the corners.
    longer = np.maximum(half_x, half_y)
    across, down = (np.maximum(1.14 * half, 0.3 * longer) + gap for half in (half_x, half_y))
    across, down = np.minimum(across, half_x + _WIDEST_GAP), np.minimum(down, half_y + _WIDEST_GAP)
    corner = np.sqrt(np.square(half_x / across) + np.square(half_y / down))
    grown = np.maximum(1.06 * corner, 1)
    room = 0.55 * np.sqrt(body.field.width * body.field.height)
    return across * grown, down * grown, np.minimum(body.range, room)


def _orbit(p: ParticleView, body: BodyView) -> _Orbit:
    across, down, depth = body.across, body.down, body.depth
    # Most keep close in, and a few stray far out.
    own = noise(p.seed, 11.0)
    out = 0.14 * np.sqrt(own) + own * (0.25 + 0.61 * np.square(own * own))
    # A great crowd would show every edge, so it thins out into the gap, and gathers into rings.
    great = beyond_ordinary(body.field.count)
    inward = np.minimum(0.7 * _gap(body) / np.maximum(depth, 1), 0.14)
    out = out + great * (0.2 * np.sqrt(np.sqrt(own)) - inward + 0.009 * wave(12 * out))
    offset = out * depth
    # Each is turned a little more than the one inside it, so that they crowd into soft arms.
    scatter = 0.5 - 0.42 * great
    sway = 0.5 * wave(body.field.step * (1 / 1500) + (0.6 + 0.6 * great) * out)
    sway = sway + scatter * noise(p.seed, 12.0) - 0.5 * scatter
    tilt = sway * offset / np.maximum(across, down)
    pace = (1 + 1.15 * np.sqrt(np.maximum(body.strength, 0))) * (1 + body.orbit)
    pace = np.where(body.spin > 0, pace, -pace) + np.copysign(0.9, body.spin) * np.sqrt(
        abs(body.spin)
    )
    slowing = (0.9 + 0.2 * noise(p.seed, 13.0)) / (1 + 2.4 * out)
    return _Orbit(across + 1.15 * offset, down + 0.8 * offset, tilt, pace * slowing)


def _is_member(p: ParticleView, body: BodyView) -> Value:
    return p.orbits == body.key


@unlisted_force(
    params={"spin": Param(0, about="the strength of `swirl`, times its spin")},
    engaged=Engaged(range=0.7, strength=3),
    boxed=True,
    reach=lambda values: 1.3 * values["range"] + _WIDEST_GAP + 60,
    state={"orbits": 0},
    sums=("members", "free"),
    body_state=dict.fromkeys(_KEPT, 0),
)
def halo(p: ParticleView, body: BodyView) -> Effect:
    centre_x, centre_y, _, _ = body.words
    across, down, tilt, speed = _orbit(p, body)
    own = _is_member(p, body)
    cos = 1 / np.sqrt(1 + tilt * tilt)
    sin, from_x, from_y = tilt * cos, p.x - centre_x, p.y - centre_y
    u, v = (from_x * cos + from_y * sin) / across, (from_y * cos - from_x * sin) / down
    level = np.sqrt(u * u + v * v) + 1e-4
    slope = np.sqrt(np.square(u / across) + np.square(v / down)) + 1e-7
    u, v = (u + 1e-5) / (across * slope), v / (down * slope)
    out_x, out_y = u * cos - v * sin, u * sin + v * cos

    beyond = (level - 1) * level / slope
    outward = np.clip(-_RETURN * beyond, -0.45, 3)
    speed = speed / np.maximum(level, 1)
    want_x, want_y = outward * out_x - speed * out_y, outward * out_y + speed * out_x
    # What it takes to stay on a curve, and to keep its speed, is given in full.
    curvature = np.minimum(np.square(level / (across * down * slope)) / slope, 0.05)
    along = (p.vy * out_x - p.vx * out_y) / np.maximum(body.field.damping, 0.5)
    inward, loss = curvature * along * along, 1 - body.field.damping
    push_x = _STEERING * (want_x - p.vx) + loss * want_x - inward * out_x
    push_y = _STEERING * (want_y - p.vy) + loss * want_y - inward * out_y

    inner_x, inner_y = body.across, body.down
    # In a great crowd each is caught at a distance of its own, or the halo would lie in a hole.
    depth = body.depth * (1 + beyond_ordinary(body.field.count) * (2 * noise(p.seed, 14.0) - 1))
    in_range = np.square(from_x / (inner_x + 0.6 * depth)) + np.square(
        from_y / (inner_y + 0.6 * depth)
    )
    in_range = (in_range < 1) | (body.reach == np.inf)
    hold = np.clip(5 * body.strength, 0, 1)
    joins = own | (in_range & (p.orbits == 0) & (hold > 0))
    # Those of another halo are only kept off the words.
    on_words = np.square(from_x / inner_x) + np.square(from_y / inner_y) < 1
    push_x, push_y = np.where(joins, push_x, 0.2 * out_x), np.where(joins, push_y, 0.2 * out_y)
    # One that has only begun to fade in starts on its ellipse.
    is_new = joins & ~own & (body.field.step - p.appeared < 3)
    at_x = np.where(is_new, centre_x + from_x / level, p.x)
    at_y = np.where(is_new, centre_y + from_y / level, p.y)
    return Effect(
        where=(joins | on_words) & ~p.held,
        position=(at_x, at_y),
        push=(hold * push_x, hold * push_y),
        # Part of the ring may lie outside the field.
        state={
            "orbits": np.where(joins, body.key, p.orbits),
            "unbounded": joins | (p.unbounded > 0),
        },
    )


@halo.stage("after")
def glow(p: ParticleView, body: BodyView) -> Effect:
    if not body.engaged:
        return Effect()
    return Effect(where=_is_member(p, body), heat=0.9 * np.square(1 - noise(p.seed, 11.0)))


@halo.stage("start", "once")
def follow(body: BodyView) -> dict[str, Value]:
    field, (x, y, _, _) = body.field, body.words
    x, y = x - field.shifted_x, y - field.shifted_y
    across, down, depth = _inner(body)
    area = math.pi * (across + down + 0.5 * depth) * 0.5 * depth
    most = _MOST_PER_AREA * area / (field.width * field.height)
    share = np.minimum(_SHARE / (0.75 + 0.25 * field.bodies), most)
    lacking = field.count * share * np.clip(2.5 * body.strength, 0, 1) - body.members
    # Snow or stars are wanted all over the page, so they are not called in.
    chance = np.where(field.is_styled, 0, lacking / np.maximum(body.free, 1))
    beat = field.step - _CALL_EVERY * np.floor(field.step / _CALL_EVERY)
    return {
        "begun": np.minimum(body.begun + 1, 2),
        "due": (beat == 0) | (body.begun < 2),
        "chance": np.where(body.begun > 0, chance, 0),
        "move_x": x - body.was_x,
        "move_y": y - body.was_y,
        "moved": (body.begun > 0) & ((x != body.was_x) | (y != body.was_y)),
        "across": across,
        "down": down,
        "depth": depth,
        "was_x": x,
        "was_y": y,
    }


@halo.stage("start", when="moved", everywhere=True)
def carry(p: ParticleView, body: BodyView) -> Effect:
    """It takes its own along when the element moves, as when the page scrolls."""
    return Effect(where=_is_member(p, body), position=(p.x + body.move_x, p.y + body.move_y))


@halo.stage("moved", when="due", everywhere=True)
def call_in(p: ParticleView, body: BodyView) -> Effect:
    """Some of the field's particles fade out where they are, and fade in on their ellipses."""
    now, (centre_x, centre_y, _, _) = body.field.step, body.words
    free = (p.orbits == 0) & (p.origin == AMBIENT) & ~p.held & (p.opacity == 1)
    chosen, opens = free & (p.random() < body.chance), now < _OPENING
    # The negative of the key marks one that is fading, until just before it would be renewed.
    arrives = (p.orbits == -body.key) & (p.expires <= now + _CALL_EVERY + 1)
    across, down, tilt, speed = _orbit(p, body)
    away = np.sqrt(np.square(p.x - centre_x) + np.square(p.y - centre_y))
    is_far = (away > np.maximum(across, down) + 1.3 * body.range) & (body.reach < np.inf)
    arrives = arrives | (chosen & opens) | (_is_member(p, body) & (opens | is_far))
    turn = math.tau * noise(p.seed, np.floor(now / _OPENING))
    cos, sin = np.cos(turn), np.sin(turn)
    x, y = rotated(across * cos, down * sin, tilt)
    pace = speed / np.sqrt(np.square(across * sin) + np.square(down * cos))
    vx, vy = rotated(-across * sin * pace, down * cos * pace, tilt)
    lost = _is_member(p, body) & (body.strength <= 0)
    orbits = np.where(arrives, body.key, np.where(chosen, -body.key, np.where(lost, 0, p.orbits)))
    left = np.where(chosen, np.minimum(p.expires - now, _FADE_STEPS), p.expires - now)
    return Effect(
        position=(np.where(arrives, centre_x + x, p.x), np.where(arrives, centre_y + y, p.y)),
        velocity=(np.where(arrives, vx, p.vx), np.where(arrives, vy, p.vy)),
        life=np.where(arrives & (p.origin == AMBIENT), 300 + 1500 * p.random(), left),
        state={
            "orbits": orbits,
            "unbounded": np.where(arrives, 1, np.where(lost, 0, p.unbounded)),
            "appeared": np.where(arrives & ~opens, now, p.appeared),
        },
        sums={"members": abs(orbits) == body.key, "free": free & ~chosen},
    )


@halo.stage("leave", everywhere=True)
def disband(p: ParticleView, body: BodyView) -> Effect:
    """Those that are out of sight fade in all over the field, and the rest soon follow."""
    field = body.field
    unseen = np.maximum(abs(p.x / field.width - 0.5), abs(p.y / field.height - 0.5)) > 0.5
    x, y = field.width * p.random(), field.height * p.random()
    soon = np.where(p.origin == AMBIENT, _FADE_STEPS + 200 * p.random(), np.inf)
    return Effect(
        where=abs(p.orbits) == body.key,
        position=(np.where(unseen, x, p.x), np.where(unseen, y, p.y)),
        life=np.where(unseen, p.expires - field.step, np.minimum(p.expires - field.step, soon)),
        state={"orbits": 0, "unbounded": 0, "appeared": np.where(unseen, field.step, p.appeared)},
    )


@halo.stage("leave", "once")
def forget(body: BodyView) -> dict[str, Value]:
    return {"begun": 0}
