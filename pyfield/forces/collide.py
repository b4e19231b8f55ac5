"""Particles as hard discs."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ..compiler.pairs import Pairs
from ..compiler.program import Pass
from ..compiler.stage import Results, Source, recipe
from ..engine.companion import Companion
from ..engine.plan import Plan
from ..laws.declarations import force
from ..laws.effect import Effect
from ..laws.params import Param
from ..laws.views import BodyView, Moment, ParticleView
from .sensing import EXACT_UP_TO

_MOTION = ("x", "y", "vx", "vy")


@recipe
def _copy(shaped: bool, source: Source) -> Results:
    """Contacts are resolved on copies, so that the body's conditions can still refuse them."""
    # Both partners must be in range, or momentum would leak across the rim.
    member = Moment(source, shaped=shaped).d < source.uniform("force.reach")
    copies = {f"collide_{name}": source.column(name) for name in _MOTION}
    return Results({**copies, "collide_member": member})


@recipe
def _bounce(has_mass: bool, source: Source) -> Results:
    column = source.column
    dx, dy, dvx, dvy = (column(f"b_{name}") - column(f"a_{name}") for name in _MOTION)
    dx = np.where((dx == 0) & (dy == 0), 1e-3, dx)
    distance = np.maximum(np.sqrt(dx * dx + dy * dy), 1e-12)
    overlap = np.maximum(column("a_size"), 1) + np.maximum(column("b_size"), 1) - distance
    normal_x, normal_y = dx / distance, dy / distance
    restitution = np.clip(source.uniform("force.strength"), 0, 1)
    closing = np.maximum(-(dvx * normal_x + dvy * normal_y), 0)
    exchange = np.where(overlap > 0, closing * (1 + restitution), 0)
    apart = np.maximum(overlap, 0) / 2
    share = column("b_mass") / (column("a_mass") + column("b_mass")) if has_mass else 0.5
    writes = {}
    for side, shift, kick in (
        ("a", -apart, -exchange * share),
        ("b", apart, exchange * (1 - share)),
    ):
        for axis, normal in (("x", normal_x), ("y", normal_y)):
            writes[f"{side}_{axis}"] = column(f"{side}_{axis}") + shift * normal
            writes[f"{side}_v{axis}"] = column(f"{side}_v{axis}") + kick * normal
    return Results(writes)


def _changes(source: Source) -> Results:
    column = source.column
    return Results({f"collide_{n}": column(f"collide_{n}") - column(n) for n in _MOTION})


class Contacts(Companion):
    """Resolves contacts a pair at a time, since impulses summed at once would not keep energy."""

    def passes_before(self, plan: Plan) -> Iterable[Pass]:
        pool, has_mass = self.pool, "mass" in self.pool
        blocks = {"box": self.site.part.box, "force": self.site.uniforms}
        columns = {name: pool.column(f"collide_{name}") for name in _MOTION}
        columns |= {name: pool.column(name) for name in ("size", "mass")[: 1 + has_mass]}
        members = pool.column("collide_member")
        pairs = Pairs(_bounce(has_mass), columns, members, blocks, kernels=self.world.kernels)

        def resolve() -> None:
            widest = 2 * float(pool["size"].max(initial=1))
            pairs.run(pool.count, widest, exact=pool.count <= EXACT_UP_TO)

        copy = plan.stage(_copy(self.body.settings.shaped), blocks)
        return [copy, resolve, plan.stage(_changes, blocks)]


@force(
    kind="neighbour",
    params={
        "strength": Param(0.5, usual=(0, 1), about="how much of a hit comes back, from 0 to 1")
    },
    formula="discs of radius max(1, size) that overlap move apart, and bounce with restitution S",
    use="Let particles heap up like beads instead of merging.",
    example={"body": "collide wall"},
    beside={"body": "stream", "range": "0", "strength": "0.1", "angle": "90"},
    companion=Contacts,
)
def collide(p: ParticleView, body: BodyView) -> Effect:
    """Makes particles bounce off each other."""
    return Effect(
        velocity=(p.vx + p.column("collide_vx"), p.vy + p.column("collide_vy")),
        position=(p.x + p.column("collide_x"), p.y + p.column("collide_y")),
    )
