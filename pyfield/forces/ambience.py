"""Halos, bands and flourishes: what every formation but `none` lays over the bare laws.

Left to those, a page soon has its particles in a few dots and thin lines. Each function here
leaves its law's effect as it is while `body.ambience` is 0.
"""

from __future__ import annotations

import numpy as np

from ..laws import AMBIENT, BodyView, Effect, Pair, ParticleView, Value, rotated, wave
from .barriers import gate
from .canonical import attract, jet, stiffness, stream, swirl, tether
from .fieldflow import fieldflow, pole_offset
from .flows import lens
from .impulse import formula, radial
from .making import pigment, warp
from .natural import charge, gravity
from .swarms import align, common_heading
from .traces import WEAR, memory, propagate
from .weather import drift

# A halo turns this much faster than its formation asks, or the wander would blow it to one side.
_HALO_ORBIT = 0.15
_POLE_RADIUS = 12.0
# A particle wraps round this far outside the field.
_MARGIN = 10
_RING_SPEED, _RING_STEPS = 2.0, 60


def _push(effect: Effect) -> Pair:
    return effect.push or (0, 0)


def _inward(p: ParticleView, effect: Effect) -> Value:
    """The part of the push that is toward the body."""
    push_x, push_y = _push(effect)
    return push_x * p.ux + push_y * p.uy


def _plus(p: ParticleView, effect: Effect, inward: Value, around: Value = None) -> Effect:
    push_x, push_y = _push(effect)
    push_x, push_y = push_x + inward * p.ux, push_y + inward * p.uy
    if around is not None:
        push_x, push_y = push_x - around * p.uy, push_y + around * p.ux
    return effect._replace(push=(push_x, push_y))


def _halo(effect: Effect, approach: Value, orbit: Value = 0.0) -> Effect:
    """End a pull toward the body at a distance that is each particle's own, and turn the cloud."""
    (x, y), around = _push(effect), (orbit + _HALO_ORBIT) - _HALO_ORBIT * approach
    return effect._replace(push=(approach * x - around * y, approach * y + around * x))


@attract.ambience
def cloud(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    return _halo(effect, p.approach, body.orbit)


@gravity.ambience
def wide_cloud(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    return _plus(p, cloud(p, body, effect), body.grip * body.ambience * p.w)


@charge.ambience
def cloud_of_one_sign(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    return _halo(effect, np.where(_inward(p, effect) > 0, p.approach, 1))


@memory.ambience
def glowing_cloud(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    worn = abs(p.sample(WEAR))
    glow = body.ambience * 0.8 * worn / (worn + 8)
    return _halo(effect, p.approach)._replace(heat=glow)


@swirl.ambience
def band(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    """Equal pulls would settle every particle on one thin circle."""
    return _plus(p, effect, p.w**1.4 * (0.099 * body.strength) * (p.slack + body.ambience) ** 2)


@tether.ambience
def thick_ring(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    longer = 0.6 * body.range * p.slack * (0.04 + 0.1 * p.slack**2)
    return _plus(p, effect, -longer * stiffness(body))


@radial.ambience
def disc(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    """A gentle pull ends in a halo. One as steep as a black hole's goes all the way in."""
    push_x, push_y = _push(effect)
    inward = _inward(p, effect) * np.clip(2 - body.falloff, 0, 1) * (p.approach - 1)
    return _plus(p, effect, inward, (push_y * p.ux - push_x * p.uy) * 0.45 * p.slack)


@lens.ambience
def spared_middle(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    spared = body.core * (1 - np.maximum(p.approach, 0))
    turn = p.w * (body.strength * body.spin) * (1 - spared)
    return effect._replace(velocity=rotated(p.vx, p.vy, turn))


@jet.ambience
def plume(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    """While it is still hot a particle coasts, or the intake would pull the plume straight back."""
    kept = 1 - body.ambience * np.minimum(6 * p.heat, 1)
    in_plume = (body.side * (p.seed - 0.5) >= 0) & (p.heat > 0.55)
    steer = np.where(in_plume, 0.7 * body.focus * body.ambience, 0)
    speed, (push_x, push_y) = 2.4 + 2.6 * body.strength, _push(effect)
    beam_x, beam_y = steer * (speed * body.hx - p.vx), steer * (speed * body.hy - p.vy)
    return effect._replace(push=(kept * push_x + beam_x, kept * push_y + beam_y))


@align.ambience
def cruising(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    """Steering alone would leave the flock hanging, so it also cruises, and wheels."""
    (ahead_x, ahead_y), (push_x, push_y) = rotated(*common_heading(p, body), 0.45), _push(effect)
    cruise = body.ambience * np.minimum(2 * body.strength * p.w, 0.11)
    return effect._replace(push=(push_x + cruise * ahead_x, push_y + cruise * ahead_y))


@propagate.ambience
def rings(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    """The law's waves cross the range in a third of a second. These are slow enough to follow."""
    age = p.d * (1 / _RING_SPEED)
    sent = np.where((age >= body.silent) & (age <= body.sounding), body.ambience, 0)
    phase, fading = (body.sounding - age) * (1 / _RING_STEPS), np.minimum(3 * p.w, 1)
    shove = sent * fading * np.minimum(0.045 * body.strength, 0.08) * (wave(phase) - 0.05)
    (push_x, push_y), kept = _push(effect), 1 - body.ambience
    return Effect(
        push=(kept * push_x - shove * p.ux, kept * push_y - shove * p.uy),
        heat=sent * fading * (2.2 * wave(phase) - 1.1),
        # They cool quickly, so that one ring is apart from the next.
        state={"heat": p.heat * (1 - 0.06 * sent)},
    )


def _has_wrapped(p: ParticleView, body: BodyView) -> Pair:
    """Whether it has just come round a side, and round the top or the bottom."""

    def along(now: Value, before: Value, side: Value) -> Value:
        line = side / 2 + _MARGIN
        wrapped = (abs(before - side / 2) > line) & (abs(now - side / 2) <= line)
        return wrapped & (p.origin == AMBIENT) & (body.ambience > 0)

    return along(p.x, p.last_x, body.field.width), along(p.y, p.last_y, body.field.height)


@drift.ambience
@stream.ambience
def fresh_start(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    """What wraps round comes in anywhere, or an obstacle's shadow would wrap round with it."""
    (across, down), share = _has_wrapped(p, body), p.random()
    is_everywhere = body.reach == np.inf
    x = np.where(down & is_everywhere, share * body.field.width, p.x)
    y = np.where(across & is_everywhere, share * body.field.height, p.y)
    return effect._replace(position=(x, y))


@formula.stage("before")
def fresh_start_first(p: ParticleView, body: BodyView) -> Effect:
    """A stage, because laws that call `formula` expect a plain push back."""
    return fresh_start(p, body, Effect())


@pigment.stage("moved", everywhere=True)
def wash(p: ParticleView, body: BodyView) -> Effect:
    """What wraps round comes in clean, or a current would soon have dyed the whole field."""
    across, down = _has_wrapped(p, body)
    return Effect(where=(across | down) & (p.dyed > 0), state={"red": -1, "dyed": 0})


@warp.ambience
def glowing_exit(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    return effect._replace(heat=body.ambience)


@gate.ambience
def glowing_passage(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    """Those that it lets through light up, which tells it from a wall."""
    passes = p.vx * body.hx + p.vy * body.hy > 0.8
    return effect._replace(heat=np.where(passes, body.ambience, 0))


@fieldflow.ambience
def closed_lines(p: ParticleView, body: BodyView, effect: Effect) -> Effect:
    """On its own dipole, what reaches the south pole leaves by the north."""
    pole_x, pole_y = pole_offset(body)
    arrived = (p.x - body.x + pole_x) ** 2 + (p.y - body.y + pole_y) ** 2 < _POLE_RADIUS**2
    arrived = arrived & (p.has_flow == 0) & (body.ambience > 0)
    side = 2 * p.seed - 1
    out_x, out_y = rotated(body.hx, body.hy, np.copysign(1.25, side) + 1.5 * side)
    north_x, north_y = (
        body.x + pole_x + _POLE_RADIUS * out_x,
        body.y + pole_y + _POLE_RADIUS * out_y,
    )
    return effect._replace(
        velocity=(
            np.where(arrived, p.speed * out_x, p.vx),
            np.where(arrived, p.speed * out_y, p.vy),
        ),
        position=(np.where(arrived, north_x, p.x), np.where(arrived, north_y, p.y)),
    )
