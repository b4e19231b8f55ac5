"""The state of one simulation, and its step."""

from __future__ import annotations

import sys
import warnings
from collections import deque
from typing import TYPE_CHECKING, NamedTuple

from ..compiler.stage import Recipe, Uniforms
from ..errors import Problem
from ..forces.formations import FORMATIONS, Formation
from ..laws.declarations import Declaration, registry
from ..laws.recipe import NOT_FINITE, LawError
from ..markup.colors import Color
from .grids import Grids
from .integrator import FIELD_UNIFORMS
from .plan import Plan
from .population import Population

if TYPE_CHECKING:
    from ..field.body import Body

STEPS_PER_SECOND = 60
# Nobody may be collecting events and problems, so only the newest are kept.
_BACKLOG = 4096
# Keys and the salt live in float32, which counts exactly up to 2^24.
_KEYS, _SALTS = 2**17, 2**24


class Event(NamedTuple):
    """`name` is captured, saturated, released, entered or exited."""

    body: Body
    name: str
    detail: dict[str, float]


class World:
    def __init__(self, width: float, height: float, seed: int, formation: Formation) -> None:
        self.population = Population(seed, width, height)
        self.pool = self.population.pool
        self.uniforms = Uniforms(FIELD_UNIFORMS)
        self.grids = Grids(self.population)
        self.bodies: list[Body] = []
        self.kernels = True
        self.scrolling = False
        self.background: Color = (255, 255, 255)
        # Recipes that run after every step on behalf of a look.
        self.followers: tuple[Recipe, ...] = ()
        self.disabled: dict[Declaration, str] = {}
        self.events: deque[Event] = deque(maxlen=_BACKLOG)
        self.problems: deque[Problem] = deque(maxlen=_BACKLOG)
        self.formation = self._goal = formation
        self._plan: Plan | None = None
        self._planned_for: tuple[object, ...] = ()
        self._stale = True
        self._revision = registry.revision
        self._keys = 0
        self.aim_for(formation)

    @property
    def width(self) -> float:
        return self.population.width

    @property
    def height(self) -> float:
        return self.population.height

    def new_key(self) -> int:
        self._keys = self._keys % _KEYS + 1
        return self._keys

    def aim_for(self, formation: Formation) -> None:
        self._goal = formation
        self.population.set_renewal(formation != FORMATIONS["none"])
        self._take_formation(formation if self.population.now == 0 else self.formation)

    def _take_formation(self, formation: Formation) -> None:
        if [value > 0 for value in formation] != [value > 0 for value in self.formation]:
            self.replan()
        self.formation = formation
        self.uniforms.update(**formation._asdict())

    def replan(self) -> None:
        self._stale = True

    @property
    def plan(self) -> Plan:
        if self._revision != registry.revision:
            self._revision = registry.revision
            self.disabled = {
                d: why for d, why in self.disabled.items() if d in registry.declarations.values()
            }
            for body in self.bodies:
                body.reread()
        binding = (self.pool.capacity, self.kernels, "mass" in self.pool, self.followers)
        if self._plan is None or self._stale or binding != self._planned_for:
            previous = self._plan
            reusable = previous.stages if previous and binding == self._planned_for else {}
            self._plan, self._planned_for, self._stale = Plan(self, reusable), binding, False
            for companion in set(previous.companions if previous else ()) - set(
                self._plan.companions
            ):
                companion.leave()
        return self._plan

    def step(self) -> None:
        self.pool.resume_order()
        if self.formation is not self._goal:
            self._take_formation(self.formation.eased_toward(self._goal))
        now, uniforms = self.population.now, self.uniforms
        salt = (self.population.salt + now) % _SALTS
        uniforms.array[:4] = now / STEPS_PER_SECOND, salt, self.width, self.height
        if self.plan.laws_have_changed():
            self.replan()
        for companion in self.plan.companions:
            companion.before_step()
        # Asked again, because a source may have outgrown the columns that the kernels point at.
        plan = self.plan
        if plan.sinks:
            box = plan.sinks[0].site.part.box
            uniforms.update(sink_x=box.x, sink_y=box.y)
        plan.program.run(self.pool.count, self._disable)
        for companion in plan.companions:
            companion.after_step()
        for feedback in plan.feedbacks:
            feedback.after_step()
        for site in plan.guarded:
            if site.tally(NOT_FINITE):
                message = f'"{site.declaration.name}" gave NaN or infinity, which counts as 0'
                site.part.body.report_once(Problem(message))
        self.grids.advance()
        self.population.advance(plan.currents)

    def announce(self, body: Body, name: str, **detail: float) -> None:
        self.events.append(Event(body, name, detail))

    def report(self, problem: Problem) -> None:
        self.problems.append(problem)
        # In a page the host shows problems, beside the element. A script has only warnings.
        if sys.platform != "emscripten":
            warnings.warn(problem.message, RuntimeWarning, stacklevel=4)

    def _disable(self, error: Exception) -> None:
        if not isinstance(error, LawError) or error.declaration.built_in:
            raise error
        if error.declaration not in self.disabled:
            reason = self.disabled[error.declaration] = error.located()
            self.replan()
            self.report(Problem(f'The force "{error.declaration.name}" is turned off. {reason}'))
