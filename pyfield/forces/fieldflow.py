"""Flow along the field lines of gravity, charge and magnetism bodies."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..compiler.graph import Value
from ..compiler.program import Pass
from ..compiler.stage import Results, Source, recipe
from ..engine.companion import Companion
from ..engine.plan import Plan, fill
from ..laws.declarations import force
from ..laws.effect import Effect, Pair, rotated
from ..laws.views import BodyView, ParticleView

_COLUMNS = ("flow_x", "flow_y")
_RADIATING = ("gravity", "charge", "magnetism")
_FIELD_REACH = 1.6
# The poles of a body with no size still need a gap between them.
_LEAST_POLE_OFFSET = 20.0
_MOUTH = 12.0


@recipe
def _radiate(kind: str, source: Source) -> Results:
    """Add one body's field to the flow columns."""
    uniform = source.uniform
    x, y = source.column("x") - uniform("box.x"), source.column("y") - uniform("box.y")
    strength = uniform("force.strength")
    strength = -strength if kind == "gravity" else strength * np.sign(uniform("force.spin"))
    if kind == "magnetism":
        hx, hy = uniform("force.hx"), uniform("force.hy")
        edge = _pole_offset(uniform("box.half_width"), uniform("box.half_height"), hx, hy)
        north, south = _pole(x - edge * hx, y - edge * hy), _pole(x + edge * hx, y + edge * hy)
        field = north[0] - south[0], north[1] - south[1]
    else:
        field = _pole(x, y)
    felt = x * x + y * y < (_FIELD_REACH * uniform("force.reach")) ** 2
    return Results(
        {
            name: source.column(name) + np.where(felt, strength * part, 0)
            for name, part in zip(_COLUMNS, field, strict=True)
        }
    )


def _pole_offset(half_width: Value, half_height: Value, hx: Value, hy: Value) -> Value:
    return np.fmax(np.fmin(half_width / abs(hx), half_height / abs(hy)), _LEAST_POLE_OFFSET)


def _pole(x: Value, y: Value) -> Pair:
    squared = np.maximum(x * x + y * y, 1)
    scale = 1 / (squared * np.sqrt(squared))
    return x * scale, y * scale


class FieldLines(Companion):
    # 1 while it follows a dipole of its own.
    extras = ("alone",)

    def passes_before(self, plan: Plan) -> Iterator[Pass]:
        sites = (
            site
            for body in self.world.bodies
            if body.acts
            for part in body.parts
            for site in part.sites
        )
        sources = [(s.declaration.name, s) for s in sites if s.declaration.name in _RADIATING]
        self.site.uniforms["alone"] = not sources
        reach = self.site.part.reach
        yield plan.stage(fill(_COLUMNS, 0.0), {}, reach)
        for kind, site in sources or [("magnetism", self.site)]:
            yield plan.stage(_radiate(kind), {"box": site.part.box, "force": site.uniforms}, reach)


@force(
    params={"strength": 1.6, "angle": 0},
    formula="g = S·w; v += (n̂·|v| − v)·min(1, g/2) + 0.12·g·n̂, n̂ along the summed field",
    use="Trace field lines between related cards.",
    companion=FieldLines,
)
def fieldflow(p: ParticleView, body: BodyView) -> Effect:
    """Carries particles along the field lines of gravity, charge and magnetism, or its own."""
    flow_x, flow_y = map(p.column, _COLUMNS)
    size = np.sqrt(flow_x * flow_x + flow_y * flow_y)
    along_x, along_y = flow_x / size, flow_y / size
    gain = body.strength * p.w
    steer = np.minimum(gain / 2, 1)
    forward = p.speed * steer + 0.12 * gain

    # In a formation its own lines close: what reaches the south pole leaves by the north.
    edge = _pole_offset(body.width / 2, body.height / 2, body.hx, body.hy)
    pole_x, pole_y = edge * body.hx, edge * body.hy
    arrived = (p.x - body.x + pole_x) ** 2 + (p.y - body.y + pole_y) ** 2 < _MOUTH**2
    arrived = arrived & (body.alone * body.ambience > 0)
    side = 2 * p.seed - 1
    out_x, out_y = rotated(body.hx, body.hy, np.copysign(1.25, side) + 1.5 * side)
    return Effect(
        where=size > 0,
        velocity=(
            np.where(arrived, p.speed * out_x, p.vx),
            np.where(arrived, p.speed * out_y, p.vy),
        ),
        position=(
            np.where(arrived, body.x + pole_x + _MOUTH * out_x, p.x),
            np.where(arrived, body.y + pole_y + _MOUTH * out_y, p.y),
        ),
        push=(forward * along_x - steer * p.vx, forward * along_y - steer * p.vy),
        cap=True,
        heat=0.4 * p.w if body.engaged else None,
    )
