"""One simulation: its store, its bodies, and a plan that follows their structure."""

from __future__ import annotations

import sys
import warnings
from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from ..errors import Problem
from ..forces.formations import Formation
from ..laws.declarations import Declaration
from ..laws.effect import SPEED_LIMIT
from ..laws.grids import Grid, Nodes
from ..laws.lifting import LawError
from ..laws.views import Variant
from .bodies import Actor, AppliedForce, Box, ForceSettings
from .integrator import DAMPING
from .interpreter import SKIP_FROM
from .passes import force_passes, throw_passes
from .plan import Pass, assigned
from .planner import OPTIONAL_COLUMNS, Planner, Setup, roles
from .population import SIZES
from .runner import Runner, run_once
from .store import DRIVER_NUMBERS, EVENT_WORDS, Numbers, Store

# Nobody may be collecting events and problems, so only the newest are kept.
_BACKLOG = 4096
# A key lives in float32, beside a fraction.
_KEYS = 2**17
_STEPS_PER_RUN = 64

_FROM_ZERO = """seed_low seed_high new_width new_height ambient target missing inside dead mortals
thrown tidy sorts load fullest easing shift_x shift_y size_given background depth parallax
shifted_x shifted_y scroll_x scroll_y has_pointer pointer_x pointer_y still lean_x lean_y leaning_x
leaning_y"""
FIELD_NUMBERS = {
    **dict.fromkeys((*DRIVER_NUMBERS.split(), *_FROM_ZERO.split()), 0.0),
    **{prefix + name: 0.0 for prefix in ("", "goal_") for name in Formation._fields},
    **{"one": 1.0, "wanted": -1.0, "amount": 1.0, "density": 1.0, "has_holder": 1.0},
    **{"damping": DAMPING, "max_speed": SPEED_LIMIT, "size_low": SIZES[0], "size_high": SIZES[1]},
}


class BodyEvent(NamedTuple):
    """Such as captured, saturated, released, entered or exited."""

    body: Any
    name: str
    detail: dict[str, float]


class World:
    def __init__(self) -> None:
        self.store = Store(FIELD_NUMBERS)
        self.numbers = self.store.field
        self.bodies: list[Any] = []
        # Bodies that are the field's own: its scenery's, and what moves confetti. They act first.
        self.scenery: list[Any] = []
        self.for_thrown: list[Any] = []
        self.kernels, self.scrolling, self.edges = True, False, "wrap"
        self.followers: tuple[Pass, ...] = ()
        self.disabled: dict[Any, str] = {}
        self.events: deque[BodyEvent] = deque(maxlen=_BACKLOG)
        self.is_stepping = False
        self.problems: deque[Problem] = deque(maxlen=_BACKLOG)
        self.grids: dict[Grid, Numbers] = {}
        self.last_key = self._blocks = 0
        self._by_key: WeakValueDictionary[int, AppliedForce] = WeakValueDictionary()
        self._planner: Planner | None = None
        self._runner: Runner | None = None
        self._is_planned = self._is_bound = False
        self._guarded: list[AppliedForce] = []
        self._has: tuple[str, ...] = ()
        self._room_for_births = 0.0

    @property
    def width(self) -> float:
        return self.numbers["width"]

    @property
    def height(self) -> float:
        return self.numbers["height"]

    @property
    def steps(self) -> int:
        return int(self.numbers.bits[self.numbers.index["steps"]])

    def new_box(self) -> Box:
        self._blocks += 1
        return Box(self.store, f"box{self._blocks}")

    def new_force(self, declaration: Declaration, body: Actor) -> AppliedForce:
        self._blocks += 1
        force = AppliedForce(self.store, f"force{self._blocks}", declaration, body)
        self._give_key(force)
        return force

    def set_keys(self, keys: Mapping[AppliedForce, int], last: int) -> None:
        """Give these forces the keys that they had elsewhere, and all others new ones."""
        others = [force for force in self._by_key.values() if force not in keys]
        self._by_key.clear()
        self.last_key = last
        for force, key in keys.items():
            force.numbers["_key"], self._by_key[key] = key, force
        for force in others:
            self._give_key(force)

    def _give_key(self, force: AppliedForce) -> None:
        """A key marks what a force holds or has made, and picks its random numbers."""
        self.last_key = self.last_key % _KEYS + 1
        while self.last_key in self._by_key:
            self.last_key = self.last_key % _KEYS + 1
        force.numbers["_key"], self._by_key[self.last_key] = self.last_key, force

    def aim_for(self, formation: Formation) -> None:
        """It eases in, unless the field has not yet moved."""
        values = formation._asdict()
        self.numbers.update({f"goal_{name}": value for name, value in values.items()})
        self.numbers.update({"easing": 1} if self.steps else values)
        self.replan()

    def replan(self) -> None:
        self._is_planned = False

    @property
    def planner(self) -> Planner:
        if self._planner and self._is_planned and self._has == self._optional_columns():
            return self._planner
        numbers, before = self.numbers, self._planner
        self._has = self._optional_columns()
        formation = tuple(n for n in Formation._fields if numbers[n] or numbers[f"goal_{n}"])
        sorts = self.store.capacity >= SKIP_FROM
        setup = Setup(self.edges, formation, self._has, sorts, self.followers)
        planner = self._planner = Planner(
            [*self.scenery, *self.for_thrown, *self.bodies], setup, self.disabled
        )
        self._is_planned, self._is_bound = True, False
        self._guarded = [force for force in planner.forces if force.declaration.guarded]
        sources = (force for force in planner.forces if force.declaration.kind == "source")
        self._room_for_births = sum(force.numbers["cap"] for force in sources)
        self._keep_grids(grid for d in planner.declarations for grid in d.grids)
        self.dismiss(f for f in (before.forces if before else ()) if f not in planner.passes_of)
        return planner

    @property
    def runner(self) -> Runner:
        """Compiled when first needed, which the first picture need not wait for."""
        planner, version = self.planner, self.store.version
        self.store.reserve(self.store.count + self._room_for_births)
        if version != self.store.version or (self._runner and self._runner.is_outdated):
            self.replan()
            planner = self.planner
        if not (self._runner and self._is_bound):
            self._runner = Runner(
                self.store, planner.plan, kernels=self.kernels, earlier=self._runner
            )
            self._is_bound = True
            if self._has != self._optional_columns():  # A kernel has just asked for one.
                return self.runner
        return self._runner

    def step(self, steps: int) -> None:
        self.store.resume_order()
        while steps:
            runner = self.runner
            some = 1 if self._guarded else min(steps, _STEPS_PER_RUN)
            self.is_stepping = True
            try:
                runner.run(some, self.disable)
            finally:
                self.is_stepping = False
            steps -= some
            self._collect_events()
            for force in self._guarded:
                if force.numbers["_faults"]:
                    message = f'"{force.declaration.name}" gave NaN or infinity, which counts as 0'
                    force.body.report_once(Problem(message))

    def dismiss(self, forces: Iterable[AppliedForce]) -> None:
        """Their body was removed, hidden or moved far away. It may come back."""
        for force in forces:
            if any(stage.at == "leave" for stage in force.declaration.stages):
                found = force_passes(force.declaration, Variant(has_held=True))
                leaving = (one for one in found if one.phase == "leave")
                run_once(self.store, assigned(leaving, roles(force)), self.disable)
                self._collect_events()

    def apply_once(
        self, settings: ForceSettings, x: float, y: float, box: Mapping[str, float], count: int = 0
    ) -> None:
        """Apply a force at a point, or have a source there throw `count` particles."""
        body = Actor(self.new_box())
        force = self.new_force(settings.declaration, body)
        force.configure(settings, engaged=False)
        force.numbers["_amount"] = count
        body.box.numbers.update(box)
        body.box.place((x, y, 0, 0), (0, 0, 0, 0), (), None, [force])
        self.store.reserve(self.store.count + count)
        select = throw_passes if settings.declaration.kind == "source" else force_passes
        found = select(settings.declaration, Variant(has_mass="mass" in self.store.kept))
        run_once(self.store, assigned(found, roles(force)), self.disable)

    def report(self, problem: Problem) -> None:
        self.problems.append(problem)
        # In a page the host shows problems, beside the element. A script has only warnings.
        if sys.platform != "emscripten":
            warnings.warn(problem.message, RuntimeWarning, stacklevel=4)

    def disable(self, error: LawError) -> None:
        culprit = error.culprit
        if culprit.built_in:
            raise error.cause
        if culprit not in self.disabled:
            reason = self.disabled[culprit] = error.located()
            self.replan()
            what = "force" if isinstance(culprit, Declaration) else "look"
            self.report(Problem(f'The {what} "{culprit.name}" is turned off. {reason}'))

    def _optional_columns(self) -> tuple[str, ...]:
        return tuple(name for name in OPTIONAL_COLUMNS if name in self.store.kept)

    def _collect_events(self) -> None:
        if logged := int(self.numbers["events"]):
            self.numbers["events"] = 0
            log = self.store.column("_log")[: logged * EVENT_WORDS].reshape(logged, EVENT_WORDS)
            for index, key, *values in log.tolist():
                force = self._by_key[int(key)]
                name, numbers = list(force.declaration.events.items())[int(index)]
                keys = (key for key in numbers if key != "when")
                whole = (int(value) if value.is_integer() else value for value in values)
                self.events.append(
                    BodyEvent(force.body, name, dict(zip(keys, whole, strict=False)))
                )

    def _keep_grids(self, used: Iterable[Grid]) -> None:
        """A grid exists only while a body uses it, and starts afresh when the field is resized."""
        size, kept = (self.width, self.height), self.grids
        self.grids = {}
        for grid in dict.fromkeys(used):
            if grid not in kept or kept[grid].objects["size"] != size:
                nodes = Nodes(grid, *size)
                kept[grid] = self.store.add_block(grid.name, nodes.lattice._asdict())
                arrays = {"values": nodes.values.ravel(), "added": nodes.added.ravel()}
                kept[grid].objects.update(arrays, nodes=nodes, size=size)
                self.store.version += 1
            self.grids[grid] = kept[grid]
