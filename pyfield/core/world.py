"""One simulation: its store, its bodies, and a plan that follows their structure."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import Problem, PyfieldError
from ..limits import MAX_GRID_NODES
from .applied import BOX_NUMBERS, DERIVED, AppliedForce, ForceSettings
from .planner import Planner, roles
from .program import Force, Look, Pass, Variant, assigned
from .store import ROWS, Block, Runner, Store

# Particles wrap round this far outside the field.
MARGIN = 10.0
# Nodes beyond each edge of the field, where a wave can die away instead of coming back.
GRID_BORDER = 5
MOST_EVENTS, EVENT_WORDS = 1024, 6
# Kernels read these only in a field that has them.
OPTIONAL_COLUMNS = ("mass", "unbounded")
# Nobody may be collecting events and problems, so only the newest are kept.
_BACKLOG = 4096
# A key lives in float32, beside a fraction.
_KEYS = 2**17
# The log of events is emptied this often.
_STEPS_PER_RUN = 64


class BodyEvent(NamedTuple):
    """Such as captured, saturated, released, entered or exited."""

    body: Any
    name: str
    detail: dict[str, float]


class World:
    def __init__(self, store: Store) -> None:
        self.store, self.program, self.numbers = store, store.program, store.field
        store.blocks["log"] = Block(store, "log", {**ROWS, "capacity": MOST_EVENTS * EVENT_WORDS})
        # For a pass that needs a box when there is no body.
        store.blocks["nowhere"] = Block(store, "nowhere", BOX_NUMBERS)
        self.bodies: list[Any] = []
        # Bodies that are the field's own: its scenery's, and what moves confetti. They act first.
        self.scenery: list[Any] = []
        self.for_thrown: list[Any] = []
        # Those of a script's groups, by name.
        self.groups: dict[str, Any] = {}
        self.kernels, self.scrolling, self.edges = True, False, "wrap"
        # The looks that follow the particles from step to step.
        self.looks: Sequence[Look] = []
        self.disabled: dict[Any, str] = {}
        self.events: list[BodyEvent] = []
        self.problems: list[Problem] = []
        self.on_problem: Callable[[Problem], None] | None = None
        self.is_stepping = False
        # The names of forces that a body has had, and that this program cannot run.
        self.unrunnable: set[str] = set()
        self.grids: dict[str, Block] = {}
        self._derived: dict[Force, dict[str, dict[str, float]]] = {}
        self._planner: Planner | None = None
        self._runner: Runner | None = None
        self._is_planned = self._is_bound = False
        self._has: list[str] = []
        self._checked: list[AppliedForce] = []
        self._room_for_births = 0.0
        # The keys in use, once they have come round.
        self._keys: set[float] = set()

    @property
    def width(self) -> float:
        return float(self.numbers["width"])

    @property
    def height(self) -> float:
        return float(self.numbers["height"])

    @property
    def steps(self) -> int:
        return int(self.numbers.bits.item(self.numbers.index["steps"]))

    @property
    def all_bodies(self) -> list[Any]:
        return [*self.scenery, *self.for_thrown, *self.bodies, *self.groups.values()]

    def check_owns(self, body: Any) -> None:
        if body is not None and body.world is not self:
            raise PyfieldError("a body's pair must be in the same field")

    def new_force(self, force: Force, body: Any) -> AppliedForce:
        one = AppliedForce(self.store, force, body)
        self.give_key(one)
        # These may take particles past the edges in their first step, which must know of that.
        if force.kind == "source" or force.boxed:
            self.store.located("unbounded")
        if force.needs_python:
            self.unrunnable.add(force.name)
        return one

    def give_key(self, one: AppliedForce) -> None:
        """A key marks what a force holds or has made, and picks its random numbers."""
        if self.numbers["last_key"] >= _KEYS:
            self.numbers["last_key"] = 0
            self._keys = {f.numbers["_key"] for body in self.all_bodies for f in body.all_applied}
        self.numbers["last_key"] = one.numbers["_key"] = self.numbers["last_key"] + 1
        if one.numbers["_key"] in self._keys:
            self.give_key(one)

    def configure(self, one: AppliedForce, settings: ForceSettings, engaged: bool) -> None:
        """Many bodies have the same values, so what follows from them is worked out once."""
        values = one.take(settings, engaged)
        if len(self._derived.setdefault(one.force, {})) > 256:
            self._derived[one.force] = {}
        known = self._derived[one.force]
        if values not in known and not one.force.needs_python:
            self.run("derive", {"force": one.numbers}, one.force, Variant(engaged=one.engaged))
            known[values] = {name: one.numbers[name] for name in DERIVED}
        one.numbers.update(known.get(values, {}))

    def run(
        self,
        job: str,
        blocks: Mapping[str, Block] | None = None,
        owner: Any = None,
        variant: Variant | None = None,
    ) -> None:
        """For work that is done once, and so is not worth compiling in a page."""
        found = self.program.passes(job, variant or Variant(), owner)
        self.run_passes(assigned(found, blocks or {}))

    def run_passes(self, passes: Sequence[Pass]) -> None:
        self.store.resume_order()
        self.store.bind(passes, False).run(1, self.disable)

    def replan(self) -> None:
        self._is_planned = False

    @property
    def planner(self) -> Planner:
        if self._planner and self._is_planned and self._has == self._optional_columns():
            return self._planner
        self.catch_up()
        numbers, before = self.numbers, self._planner
        self._has = self._optional_columns()
        formation = next(iter(self.program.formations.values()))
        terms = [name for name in formation if numbers[name] or numbers[f"goal_{name}"]]
        planner = self._planner = Planner(
            self.store, self.all_bodies, self.disabled, self.edges, terms + self._has, self.looks
        )
        self._is_planned, self._is_bound = True, False
        self._checked = [one for one in planner.applied if one.force.checked]
        sources = [one for one in planner.applied if one.force.kind == "source"]
        self._room_for_births = sum(one.numbers["cap"] for one in sources)
        self._keep_grids(planner.grids)
        if before:
            self.dismiss(one for one in before.passes_of if one not in planner.passes_of)
            self._collect_events(before.passes_of)
        return planner

    @property
    def runner(self) -> Runner:
        """Compiled when first needed, which the first picture need not wait for."""
        planner = self.planner
        self.store.reserve(self.store.count + self._room_for_births)
        if not (self._runner and self._is_bound) or self._runner.is_outdated:
            self._runner = self.store.bind(planner.plan, self.kernels, self._runner)
            self._is_bound = True
            if self._has != self._optional_columns():  # A kernel has just asked for one.
                return self.runner
        return self._runner

    def step(self, steps: int) -> None:
        self.store.resume_order()
        while steps:
            runner, planner = self.runner, self.planner
            self.is_stepping = True
            try:
                steps -= runner.run(min(steps, _STEPS_PER_RUN), self.disable)
            finally:
                self.is_stepping = False
            self._collect_events(planner.passes_of)
            for one in self._checked:
                if one.numbers["_faults"]:
                    message = f'"{one.force.name}" gave NaN or infinity, which counts as 0'
                    one.body.report_once(Problem(message))
                    one.numbers["_faults"] = 0

    def dismiss(self, applied: Iterable[AppliedForce]) -> None:
        """Their body was removed, hidden or moved far away. It may come back."""
        self.catch_up()
        for one in applied:
            if found := self.program.passes("leave", Variant(has_held=True), one.force):
                self.run_passes(assigned(found, roles(one)))
                self._collect_events([one])

    def catch_up(self) -> None:
        """Take what a GPU has counted and logged since it was last asked."""
        if self.store.gpu and self._planner:
            self.store.gpu.settle()
            self._collect_events(self._planner.passes_of)

    def report(self, problem: Problem) -> None:
        self.problems = [*self.problems[1 - _BACKLOG :], problem]
        if self.on_problem:
            self.on_problem(problem)

    def disable(self, culprit: Any, reason: str) -> None:
        if culprit not in self.disabled:
            self.disabled[culprit] = reason
            self.replan()
            what = "force" if hasattr(culprit, "params") else "look"
            self.report(Problem(f'The {what} "{culprit.name}" is turned off. {reason}'))

    def _optional_columns(self) -> list[str]:
        return [name for name in OPTIONAL_COLUMNS if name in self.store.kept]

    def _collect_events(self, applied: Iterable[AppliedForce]) -> None:
        log = self.store.blocks["log"]
        if not log["count"]:
            return
        by_key = {one.numbers["_key"]: one for one in applied}
        words = log.column("entries")[: int(log["count"]) * EVENT_WORDS].tolist()
        for at in range(0, len(words), EVENT_WORDS):
            one = by_key[words[at + 1]]
            name, keys = one.force.details[int(words[at])]
            values = [int(v) if v % 1 == 0 else v for v in words[at + 2 : at + EVENT_WORDS]]
            self.events.append(BodyEvent(one.body, name, dict(zip(keys, values, strict=False))))
        log["count"], self.events = 0, self.events[-_BACKLOG:]

    def _keep_grids(self, users: Mapping[str, AppliedForce]) -> None:
        """A grid exists only while a body uses it, and starts afresh when the field is resized."""
        for name in [name for name in self.grids if name not in users]:
            self.store.blocks.pop(self.grids.pop(name).name)
            self.store.version += 1
        for name, one in users.items():
            lattice = self._lattice(one.force.cells[name], one)
            if name not in self.grids or self.grids[name].array.tolist()[-2:] != lattice[-2:]:
                numbers = dict(
                    zip(("left", "top", "cell", "rows", "columns"), lattice, strict=True)
                )
                nodes = lattice[-1] * lattice[-2]
                self.grids[name] = self.store.blocks[name] = Block(
                    self.store, name, {**ROWS, "count": nodes, "capacity": nodes, **numbers}
                )
                self.store.version += 1

    def _lattice(self, cell: float, user: AppliedForce) -> list[float]:
        def sides(cell: float) -> list[int]:
            return [math.ceil(s / cell) + 1 + 2 * GRID_BORDER for s in (self.height, self.width)]

        wanted = cell
        while sides(cell)[0] * sides(cell)[1] > MAX_GRID_NODES:
            cell *= 1.25
        if cell != wanted:
            limit = f"a grid has at most {MAX_GRID_NODES:,.0f} nodes"
            user.body.report_once(Problem(f"{limit}, so its cell of {wanted:g} px is {cell:g} px"))
        return [-GRID_BORDER * cell, -GRID_BORDER * cell, cell, *sides(cell)]
