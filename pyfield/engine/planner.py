"""Put the passes of a field's bodies together into the plan of a step."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ..laws.declarations import Declaration
from ..laws.views import AT_THE_CENTRE, Variant
from . import passes
from .ambience import AMBIENCE
from .bodies import Actor, AppliedForce
from .integrator import move
from .plan import Pass, assigned, each, in_phases
from .population import EVERY_STEP, SORTING

# Kernels read these only in a field that has them.
OPTIONAL_COLUMNS = ("mass", "unbounded")


class Setup(NamedTuple):
    """What shapes a plan besides its bodies."""

    edges: str
    # The parts of the formation that are not 0, now or when it has eased in.
    formation: tuple[str, ...]
    # Which of `OPTIONAL_COLUMNS` the field has.
    has: tuple[str, ...]
    sorts: bool
    # Passes for the look.
    followers: tuple[Pass, ...]


def roles(force: AppliedForce) -> dict[str, str]:
    body = force.body
    blocks = {"box": body.box.numbers.name, "force": force.numbers.name}
    if "pair" in force.declaration.needs:
        pair = body.pair if body.pair and body.pair.visible else body
        partner = next((f for f in pair.applied if f.declaration is force.declaration), force)
        body.box.numbers["paired"] = pair is not body
        blocks |= {"pair": pair.box.numbers.name, "partner": partner.numbers.name}
    return blocks


def variant_of(force: AppliedForce, common: Variant) -> Variant:
    shaped = force.body.box.numbers["shaped"] > 0
    return common._replace(engaged=force.engaged, shaped=shaped, texts=force.texts)


class Planner:
    def __init__(
        self, bodies: Sequence[Actor], setup: Setup, disabled: Collection[Declaration]
    ) -> None:
        self._stacks = [
            working
            for body in bodies
            if body.is_near and body.acts
            for stack in body.stacks
            if (working := [force for force in stack if force.declaration not in disabled])
        ]
        self.forces = [force for stack in self._stacks for force in stack]
        self.sensors = [body.sensor for body in bodies if body.sensor and body.visible]
        self.declarations = list(dict.fromkeys(force.declaration for force in self.forces))
        self._screens: dict[Actor, list[AppliedForce]] = {}
        for force in self.forces:
            if force.declaration.kind == "modifier" and force.declaration.scope == "field":
                self._screens.setdefault(force.body, []).append(force)
        self._holder = next((force for force in self.forces if force.declaration.holds), None)
        ambient, has_held = "ambience" in setup.formation, self._holder is not None
        self.common = Variant(has_mass="mass" in setup.has, has_held=has_held, ambient=ambient)
        # Each force's own passes.
        self.passes_of: dict[AppliedForce, list[Pass]] = {}
        self.plan = in_phases(one for one in self._passes(setup) if one.phase != "leave")

    def _passes(self, setup: Setup) -> Iterator[Pass]:
        yield from AMBIENCE if self.common.ambient else ()
        yield from dict.fromkeys(p for d in self.declarations for p in passes.scratch_passes(d))
        yield from [passes.OPEN_SHIELD] * bool(self._screens)
        for stack in self._stacks:
            yield from self._stack_passes(stack)
        for sensor in self.sensors:
            yield from self._own(
                sensor, passes.force_passes(sensor.declaration, variant_of(sensor, Variant()))
            )
        users = {
            grid: declaration for declaration in self.declarations for grid in declaration.grids
        }
        yield from (passes.grid_pass(*use) for use in users.items())

        terms: list[str] = [term for term in ("wander", "spread") if term in setup.formation]
        terms += ["pull"] * bool("pull" in setup.formation and self._holder)
        terms += ["wraps"] * (self.common.ambient and any(d.gathers for d in self.declarations))
        terms += ["unbounded"] * ("unbounded" in setup.has)
        moving = each(move, setup.edges, tuple(terms), self.common.has_held, phase="move")
        yield from assigned([moving], roles(self._holder) if self._holder else {})
        yield from (*setup.followers, *EVERY_STEP, *SORTING * setup.sorts)

    def _stack_passes(self, stack: list[AppliedForce]) -> Iterator[Pass]:
        body = stack[0].body
        acting = [force for force in stack if force.declaration.kind != "modifier"]
        modifiers = [f for f in stack if f not in acting and f.declaration.scope == "body"]
        own_screens = self._screens.get(body, [])
        screened = len(self._screens) > bool(own_screens)
        common = self.common._replace(
            grouped=len(acting) > 1,
            modulated=bool(modifiers) or screened,
            filtered=bool(modifiers) or body.conditional,
        )
        if acting:
            # Numpy shows your laws every particle, so all of those must be prepared.
            bounded = all(force.declaration.built_in for force in stack)
            opening = passes.opening_passes(common, body.conditional, screened, bounded)
            yield from assigned([passes.RESET_GAIN] * bool(modifiers) + opening, roles(acting[0]))
            at_centre = any(s.kind in AT_THE_CENTRE for f in acting for s in f.declaration.stages)
            for force in own_screens * screened + modifiers:
                variant = variant_of(force, common)
                found = passes.modifier_passes(
                    force.declaration, variant, body.conditional, bounded, at_centre
                )
                yield from self._own(force, found)
        names = {declaration.name for declaration in self.declarations}
        for force in stack:
            declaration, variant = force.declaration, variant_of(force, common)
            found = list(passes.force_passes(declaration, variant))
            fed = (stage for stage in declaration.stages if stage.feeds in names)
            found += [one for stage in fed for one in passes.stage_passes(stage, variant)]
            if force in own_screens:
                found.append(passes.shield_pass(declaration, variant, body.conditional))
            yield from self._own(force, found)

    def _own(self, force: AppliedForce, found: Sequence[Pass]) -> list[Pass]:
        """On a wrapped inline, a force that acts on the box acts on each line."""
        blocks, lines = roles(force), force.body.box.lines if force.declaration.boxed else []
        own = []
        for one in found:
            boxes = [line.name for line in lines if one.phase == "forces"] or [blocks["box"]]
            own += [one._replace(blocks=tuple({**blocks, "box": box}.items())) for box in boxes]
        self.passes_of.setdefault(force, []).extend(own)
        return own
