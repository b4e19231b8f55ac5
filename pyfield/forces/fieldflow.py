"""Flow along the field lines of gravity, charge and magnetism bodies."""

from __future__ import annotations

import numpy as np

from ..laws import BodyView, Effect, Pair, ParticleView, Value
from .natural import charge, gravity, magnetism
from .stock import force

_FIELD_REACH = 1.6
# The poles of a body with no size still need a gap between them.
_LEAST_POLE_OFFSET = 20.0


def pole_offset(body: BodyView) -> Pair:
    """From the centre to the north pole, which is on the box's edge along the heading."""
    edge = np.fmin(body.width / 2 / abs(body.hx), body.height / 2 / abs(body.hy))
    edge = np.fmax(edge, _LEAST_POLE_OFFSET)
    return edge * body.hx, edge * body.hy


def _pole(x: Value, y: Value) -> Pair:
    squared = np.maximum(x * x + y * y, 1)
    scale = 1 / (squared * np.sqrt(squared))
    return x * scale, y * scale


def _dipole(x: Value, y: Value, body: BodyView) -> Pair:
    pole_x, pole_y = pole_offset(body)
    north, south = _pole(x - pole_x, y - pole_y), _pole(x + pole_x, y + pole_y)
    return north[0] - south[0], north[1] - south[1]


def _added(p: ParticleView, body: BodyView, strength: Value, *, dipole: bool = False) -> Effect:
    x, y = p.x - body.x, p.y - body.y
    across, down = _dipole(x, y, body) if dipole else _pole(x, y)
    strength = np.where(x * x + y * y < (_FIELD_REACH * body.reach) ** 2, strength, 0)
    flow = {"flow_x": p.flow_x + strength * across, "flow_y": p.flow_y + strength * down}
    return Effect(state={**flow, "has_flow": 1})


@gravity.stage("start", everywhere=True, feeds="fieldflow")
def inward_lines(p: ParticleView, body: BodyView) -> Effect:
    return _added(p, body, -body.strength)


@charge.stage("start", everywhere=True, feeds="fieldflow")
def outward_lines(p: ParticleView, body: BodyView) -> Effect:
    return _added(p, body, body.strength * np.sign(body.spin))


@magnetism.stage("start", everywhere=True, feeds="fieldflow")
def looping_lines(p: ParticleView, body: BodyView) -> Effect:
    return _added(p, body, body.strength * np.sign(body.spin), dipole=True)


@force(
    params={"strength": 1.6, "angle": 0},
    scratch={"flow_x": 0, "flow_y": 0, "has_flow": 0},
    formula="g = S·w; v += (n̂·|v| − v)·min(1, g/2) + 0.12·g·n̂, n̂ along the summed field",
    use="Trace field lines between related cards.",
)
def fieldflow(p: ParticleView, body: BodyView) -> Effect:
    """Carries particles along the field lines of gravity, charge and magnetism, or its own."""
    own_x, own_y = _dipole(p.x - body.x, p.y - body.y, body)
    sign = np.sign(body.strength * body.spin)
    flow_x = np.where(p.has_flow > 0, p.flow_x, sign * own_x)
    flow_y = np.where(p.has_flow > 0, p.flow_y, sign * own_y)
    size = np.sqrt(flow_x * flow_x + flow_y * flow_y)
    gain = body.strength * p.w
    steer = np.minimum(gain / 2, 1)
    forward = (p.speed * steer + 0.12 * gain) / size
    return Effect(
        where=size > 0,
        push=(forward * flow_x - steer * p.vx, forward * flow_y - steer * p.vy),
        cap=True,
        heat=0.4 * p.w if body.engaged else None,
    )
