"""The field writes back: what a body feels of the particles around it."""

from __future__ import annotations

from math import hypot
from typing import TYPE_CHECKING

import numpy as np

from ..compiler.stage import Floats, Results, Source, Stage, Uniforms, recipe
from ..laws.views import Moment
from .parts import Box

if TYPE_CHECKING:
    from ..field.body import Body
    from .plan import Plan

_EASING = 0.08
_ENTERED, _EXITED = 0.6, 0.2


@recipe
def _survey(shaped: bool, source: Source) -> Results:
    nearness = 1 - Moment(source, shaped=shaped).d * source.uniform("survey.inverse_radius")
    vx, vy, heat = map(source.column, ("vx", "vy", "heat"))
    energy = vx * vx + vy * vy
    counts = (nearness > 0) & (energy < np.inf)
    terms = {"nearness": nearness, "heat": heat, "vx": vx, "vy": vy, "energy": energy}
    terms |= {"speed": np.sqrt(energy), "count": np.float32(1)}
    return Results({}, {name: np.where(counts, term, 0) for name, term in terms.items()})


class Feedback:
    def __init__(self, body: Body) -> None:
        self._body = body
        self._box, self._uniforms = Box(0), Uniforms(["inverse_radius"])
        self._reach: Floats = np.zeros(4, np.float32)
        self._stage: Stage | None = None
        self._eased = [0.0, 0.0, 0.0, 0.0]
        self._entered = False

    @property
    def radius(self) -> float:
        return max(self._body.settings.range / 2, 1e-6)

    def place(self) -> None:
        self._box.place(self._body.rect, (0, 0, 0, 0))
        self._uniforms["inverse_radius"] = 1 / self.radius
        self._reach[:] = self._box.around(self.radius, from_edge=self._body.settings.shaped)

    def stage(self, plan: Plan) -> Stage:
        blocks = {"box": self._box, "survey": self._uniforms}
        self._stage = plan.stage(_survey(self._body.settings.shaped), blocks, self._reach)
        return self._stage

    def after_step(self) -> None:
        body, sums = self._body, self._stage.sums() if self._stage else {}
        density, temperature, entropy = 0.45 * body.engaged, 0.0, 0.0
        if count := sums.get("count"):
            density += body.world.population.weight * sums["nearness"] / 20
            temperature = sums["heat"] / count / 2 + min(1, sums["energy"] / count / 9) / 2
            if speed := sums["speed"]:
                entropy = (1 - hypot(sums["vx"], sums["vy"]) / speed) * min(1, speed / count / 1.5)
        load = max((companion.load() for companion in body.companions), default=0.0)
        goals = (min(1.0, max(0.0, goal)) for goal in (density, load, temperature, entropy))
        self._eased = [
            now + _EASING * (to - now) for now, to in zip(self._eased, goals, strict=True)
        ]

        density = self._eased[0]
        if density < _EXITED if self._entered else density > _ENTERED:
            self._entered = not self._entered
            body.world.announce(body, "entered" if self._entered else "exited", density=density)

    def variables(self) -> dict[str, float]:
        density, load, temperature, entropy = self._eased
        return {
            "--d": density,
            "--field-density": density,
            "--load": load,
            "--temperature": temperature,
            "--entropy": entropy,
            "--coherence": 1 - entropy,
        }
