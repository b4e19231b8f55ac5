"""The sink: it holds particles until it is full, then gives them all back."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from ..compiler.program import Pass
from ..compiler.stage import Results, Source, Stage
from ..engine.companion import Companion
from ..engine.impulses import push_outward
from ..engine.parts import Site
from ..engine.plan import Plan
from ..laws.declarations import force
from ..laws.effect import Effect, capped
from ..laws.params import Param
from ..laws.views import BodyView, ParticleView
from .canonical import Nozzle

ABSORB = Param(64, "px", 0, 1e4, (10, 200), "the radius of its mouth")
_CLOSING = 0.18
_BLAST_RADIUS, _BLAST_POWER = 320, 4


def _hold(source: Source) -> Results:
    held = source.column("holder") == source.uniform("box.key")
    writes = {}
    for axis in "xy":
        position = source.column(axis)
        closer = position + _CLOSING * (source.uniform(f"box.{axis}") - position)
        writes[axis] = np.where(held, closer, position)
    return Results(writes, {"held": held})


class Reservoir(Companion):
    extras = ("key", "has_jets")
    holds = True

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        site.uniforms["key"] = site.part.box["key"]
        self.held = 0
        self._hold: Stage | None = None

    @property
    def capacity(self) -> float:
        weight = 1 if "max" in self.site.authored else self.world.population.weight
        return float(round(self.site.values["max"] / weight))

    def load(self) -> float:
        return self.held / self.capacity

    def passes_after(self, plan: Plan) -> Iterable[Pass]:
        self.site.uniforms["has_jets"] = any(isinstance(c, Nozzle) for c in self.body.companions)
        self._hold = plan.stage(_hold, {"box": self.site.part.box})
        return [self._hold]

    def after_step(self) -> None:
        self.held = round(self._hold.sums().get("held", 0)) if self._hold else 0
        if captured := round(self.site.tally("captured")):
            self.world.announce(self.body, "captured", count=captured, held=self.held)
        if self.held >= self.capacity:
            self.world.announce(self.body, "saturated", held=self.held)
            self._release(blast=True)

    def leave(self) -> None:
        if self.held:
            self._release(blast=False)

    def _release(self, *, blast: bool) -> None:
        pool, population, box = self.pool, self.world.population, self.site.part.box
        held = np.flatnonzero(pool["holder"] == box["key"])
        if blast:
            push_outward(pool, box.x, box.y, _BLAST_RADIUS, _BLAST_POWER)
            pool["vx"][:], pool["vy"][:] = capped(pool["vx"], pool["vy"])
        if blast or (0 <= box.x <= self.world.width and 0 <= box.y <= self.world.height):
            angle = population.random.uniform(len(held), 0, math.tau)
            out_x, out_y, speed = (
                np.cos(angle),
                np.sin(angle),
                population.random.uniform(len(held), 4, 7),
            )
            radius = self.site.values["absorb"] + 6
            pool.move(held, box.x + radius * out_x, box.y + radius * out_y)
            pool["vx"][held], pool["vy"][held], pool["heat"][held] = speed * out_x, speed * out_y, 1
        else:
            # A ring thrown from off screen would wrap round and turn up in the middle of nowhere.
            population.scatter(held)
        pool["holder"][held] = 0
        population.prolong(held)
        self.held = 0
        self.world.announce(self.body, "released", count=len(held))


@force(
    params={
        "strength": None,
        "range": None,
        "absorb": ABSORB,
        "max": Param(60, "particles", 1, 1e6, (5, 2000), "how many it holds; unset, 60 in 130"),
    },
    reach=lambda values: values["absorb"],
    formula="hold what comes within absorb; at max, release all at speed 4 to 7 with a shock wave",
    use="A cart, an inbox or a Done column that fills up and celebrates.",
    example={"body": "attract sink"},
    companion=Reservoir,
)
def sink(p: ParticleView, body: BodyView) -> Effect:
    """Captures particles, and bursts when it is full."""
    # A quasar's jets start inside its own sink.
    fired = (body.has_jets > 0) & (p.heat > 0.5) & (p.vx * p.ux + p.vy * p.uy < -1)
    free = (p.column("holder") == 0) & ~fired
    return Effect(where=free, columns={"holder": body.key}, tally={"captured": free})
