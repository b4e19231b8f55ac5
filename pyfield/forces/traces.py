"""Forces that leave something in a grid, and feel it later."""

from __future__ import annotations

import numpy as np

from ..laws import BodyView, Effect, Grid, Nodes, ParticleView, Value
from .feelers import feelers
from .stock import force

_PULSE_EVERY = 12


def _spreading(share: float, persistence: float) -> Grid:
    return Grid(lambda nodes: (nodes.values + share * nodes.laplacian) * persistence)


def _ripple(nodes: Nodes) -> Value:
    motion = (nodes.values - nodes.previous) * (1 - 0.5 * nodes.outside**1.5)
    return (nodes.values + motion + 0.25 * nodes.laplacian) * 0.998


SCENT, WEAR, WAVES = _spreading(0.18, 0.99), _spreading(0.03, 0.996), Grid(_ripple)


@force(
    params={"strength": 1},
    formula="deposit S; v += S·∇φ; each step φ = (φ + 0.18·∇²φ)·0.99",
    use="Let colonies form by themselves, as ants or slime moulds do.",
    grids=(SCENT,),
)
def diffuse(p: ParticleView, body: BodyView) -> Effect:
    """Particles leave a spreading scent, and follow it."""
    slope_x, slope_y = p.gradient(SCENT, *feelers(p.x, p.y, p.seed, body, 90))
    push = body.strength * slope_x, body.strength * slope_y
    return Effect(push=push, deposit={SCENT: body.strength * body.field.weight})


@force(
    params={"strength": 1.2},
    formula="engaged: deposit S every 12 steps; v −= 7·S·|∇φ|·û; φ = (2φ − φprev + 0.25·∇²φ)·0.998",
    use="Ripples from a notification or a live broadcast.",
    example={"active": ""},
    # The steps since it was last engaged, and since it last ceased to be.
    body_state={"sounding": 0, "silent": 1},
    grids=(WAVES,),
)
def propagate(p: ParticleView, body: BodyView) -> Effect:
    """Sends out waves while engaged, which shove particles as they pass."""
    slope_x, slope_y = p.gradient(WAVES)
    shove = -7 * body.strength * np.sqrt(slope_x * slope_x + slope_y * slope_y)
    return Effect(push=(shove * p.ux, shove * p.uy))


@propagate.stage("start", "once")
def pulse(body: BodyView) -> dict[Grid | str, Value]:
    if not body.engaged:
        return {"sounding": body.sounding + 1, "silent": body.silent + 1}
    due = body.field.step % _PULSE_EVERY == 0
    sounding = np.where(body.silent > 0, 0, body.sounding + 1)
    return {WAVES: body.strength * due, "sounding": sounding, "silent": 0}


@force(
    params={},
    formula="deposit 0.15S; v += û·w²·S/2·(1 + M/2); each step M = (M + 0.03·∇²M)·0.996",
    use="Let a much-visited place glow.",
    grids=(WEAR,),
    gathers=True,
)
def memory(p: ParticleView, body: BodyView) -> Effect:
    """An attractor that pulls harder where particles have been. Worn places glow."""
    pull = p.w**2 * (body.strength / 2) * (1 + p.sample(WEAR) / 2)
    deposit = {WEAR: 0.15 * body.strength * body.field.weight}
    return Effect(push=(pull * p.ux, pull * p.uy), deposit=deposit)
