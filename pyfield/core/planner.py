"""Put the passes of a field's bodies together into the plan of a step."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from .applied import AppliedForce
from .program import PHASES, Force, Look, Pass, Variant, assigned
from .store import Block, Store

# With more bodies at work than this, each has too few particles for a halo.
_MOST_WITH_HALOES = 8


def roles(one: AppliedForce) -> dict[str, Block]:
    body = one.body
    blocks = {"box": body.box, "force": one.numbers}
    if one.buffers:
        blocks["buffers"] = one.buffers
    if "shape" in one.force.needs or "map" in one.force.needs:
        blocks["shape"] = body.shape_block()
    if "pair" in one.force.needs:
        pair = body.pair if body.pair and body.pair.visible else body
        partner = next((other for other in pair.applied if other.force is one.force), one)
        body.box["paired"] = pair is not body
        blocks.update({"pair": pair.box, "partner": partner.numbers})
    return blocks


class Planner:
    def __init__(
        self,
        store: Store,
        bodies: Sequence[Any],
        disabled: Any,
        edges: str,
        terms: Sequence[str],
        looks: Sequence[Look],
    ) -> None:
        """`terms` names the parts of the formation that are not 0, and the optional columns."""
        self._program, self._general = store.program, store.program.general
        stacks = [
            [one for one in stack if one.force not in disabled and not one.force.needs_python]
            for body in bodies
            if body.is_near and body.acts
            for stack in body.stacks
        ]
        self._stacks = [stack for stack in stacks if stack]
        self.applied = [one for stack in self._stacks for one in stack]
        at_work = [stack[0].body for stack in self._stacks]
        at_work = [body for body in at_work if body.name.split()[0] not in ("thrown", "group")]
        store.field["bodies"] = len(dict.fromkeys(at_work))
        has_haloes = store.field["goal_ambience"] > 0 and store.field["bodies"] <= _MOST_WITH_HALOES
        self.haloed = [body for body in at_work if has_haloes and body.halo_box]
        store.field["haloes"] = len(self.haloed)
        self._sensors = [body.sensor for body in bodies if body.sensor and body.visible]
        self.forces: list[Force] = list(dict.fromkeys(one.force for one in self.applied))
        self.names = [force.name for force in self.forces]
        # The first force that uses each grid.
        self.grids = {name: one for one in reversed(self.applied) for name in one.force.cells}
        self._screens: dict[Any, list[AppliedForce]] = {}
        for one in self.applied:
            if one.force.kind == "modifier" and one.force.scope == "field":
                self._screens.setdefault(one.body, []).append(one)
        self._holder = next((one for one in self.applied if one.force.holds), None)
        self._nowhere = store.blocks["nowhere"]
        store.field["has_holder"] = self._holder is not None
        self._common = self._general or Variant(
            has_mass="mass" in terms,
            has_held=self._holder is not None,
            ambient="ambience" in terms,
            periodic=edges == "periodic",
        )
        # Each force's own passes.
        self.passes_of: dict[AppliedForce, list[Pass]] = {one: [] for one in self.applied}
        by_phase: dict[str, list[Pass]] = {phase: [] for phase in PHASES}
        for found in self._passes(edges, terms, looks):
            by_phase[found.phase].append(found)
        self.plan = [found for phase in by_phase.values() for found in phase]

    def _passes(self, edges: str, terms: Sequence[str], looks: Sequence[Look]) -> Iterator[Pass]:
        passes, common = self._program.passes, self._common
        if "ambience" in terms:
            yield from passes("ambience", Variant())
        for force in self.forces:
            yield from passes("scratch", Variant(), force)
        if self._screens or self._general:
            yield from passes("shield", Variant())
        for stack in self._stacks:
            yield from self._stack_passes(stack)
        for sensor in self._sensors:
            yield from self._own(sensor, "step", Variant())
        for name, one in self.grids.items():
            yield from self._own(one, name, Variant())
        moving = [term for term in terms if term in ("wander", "spread", "unbounded")]
        if "pull" in terms and self._holder:
            moving.append("pull")
        if common.ambient and any(force.gathers for force in self.forces):
            moving.append("wraps")
        move = passes(edges, Variant(has_held=common.has_held, terms=tuple(moving)))
        yield from assigned(move, {"box": self._holder.body.box if self._holder else self._nowhere})
        for look in looks:
            yield from passes("follow", Variant(), look)
        yield from passes("tick", Variant())

    def _stack_passes(self, stack: list[AppliedForce]) -> Iterator[Pass]:
        body = stack[0].body
        stack = [body.halo] if body in self.haloed else stack
        acting = [one for one in stack if one.force.kind != "modifier"]
        modifiers = [one for one in stack if one not in acting and one.force.scope == "body"]
        own_screens = self._screens.get(body, [])
        screened = bool(self._general) or len(self._screens) > bool(own_screens)
        conditional = body.box["conditional"] > 0
        # In numpy a checked law sees every particle, so all of those must be prepared.
        terms = {"conditional": conditional, "screened": screened}
        terms["bounded"] = not any(one.force.checked for one in stack)
        common = self._general or self._common._replace(
            grouped=len(acting) > 1,
            modulated=bool(modifiers) or screened,
            filtered=bool(modifiers) or conditional,
            terms=tuple(term for term, is_on in terms.items() if is_on),
        )
        if acting:
            box = body.halo_box if body in self.haloed else body.box
            yield from assigned(self._program.passes("open", common), {"box": box})
            for one in [*own_screens, *modifiers] if screened else modifiers:
                yield from self._own(one, "modify", common)
        for one in [one for one in acting if modifiers and one.force.acts_at_body]:
            yield from assigned(self._program.passes("unmodified", Variant()), roles(one))
            for modifier in modifiers:
                yield from self._own(modifier, "modify at body", common, one.numbers)
        for one in stack:
            yield from self._own(one, "step", common)
            for name in one.force.feeds:
                if name in self.names:
                    yield from self._own(one, f"for {name}", common)

    def _own(
        self, one: AppliedForce, job: str, common: Variant, modified: Block | None = None
    ) -> Iterator[Pass]:
        """On a wrapped inline, a force that acts on the box acts on each line."""
        body, blocks = one.body, roles(one)
        variant = common._replace(engaged=one.engaged, shaped=body.settings.shaped, texts=one.texts)
        if modified:
            blocks["modified"] = modified
        # A shape covers all the lines at once.
        lines = body.lines if one.force.boxed and "shape" not in one.force.needs else []
        lines = [body.halo_box] if one is body.halo else lines
        for found in self._program.passes(job, variant, one.force):
            for box in lines if lines and found.phase == "forces" else [body.box]:
                own = found._replace(blocks=tuple({**blocks, "box": box}.items()))
                self.passes_of.setdefault(one, []).append(own)
                yield own
