"""The plan of a step: which passes run, in which order. It is remade when structure changes."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from ..compiler.compiled import compiler
from ..compiler.program import Pass, Program
from ..compiler.stage import EVERYWHERE, Floats, Recipe, Results, Source, Stage, Uniforms, recipe
from ..laws.purity import has_changed
from .companion import Companion
from .integrator import integration
from .parts import Part, Site

if TYPE_CHECKING:
    from .world import World


@recipe
def fill(columns: tuple[str, ...], value: float, source: Source) -> Results:
    return Results(dict.fromkeys(columns, value))


class Screening(Companion):
    """Marks a force that weakens other bodies, by multiplying the `shield` column."""


class Plan:
    def __init__(self, world: World, reusable: Mapping[Hashable, Stage]) -> None:
        self._world, self._reusable = world, reusable
        self._kernels = world.kernels
        self.stages: dict[Hashable, Stage] = {}
        self.parts = [
            part for body in world.bodies if body.acts for part in body.parts if part.near
        ]
        self.sites = [site for part in self.parts for site in self._working(part)]
        self.guarded = [site for site in self.sites if site.declaration.guarded]
        self.currents = [s for s in self.sites if s.declaration.carries and s.reach < math.inf]
        self.companions = [site.companion for site in self.sites if site.companion]
        self.sinks = [companion for companion in self.companions if companion.holds]
        self.feedbacks = [body.survey for body in world.bodies if body.survey and body.visible]
        # Before any kernel is made, so that there is a first trace to compare with.
        self._watched = [s for s in self.guarded if not s.declaration.built_in]
        self.laws_have_changed()
        self.passes = list(self._passes())
        self._reusable = {}

    @cached_property
    def program(self) -> Program:
        """Compiled when first needed, which the first picture need not wait for."""
        pool = self._world.pool
        program = Program(self.passes, pool.column("x"), pool.column("y"), kernels=self._kernels)
        self._watched = [s for s in self._watched if s.part.stage and s.part.stage.record]
        return program

    def laws_have_changed(self) -> bool:
        """Whether a user's law no longer does what was compiled."""
        if not (self._watched and self._kernels and compiler.host):
            return False
        return sum(has_changed(site.declaration) for site in self._watched) > 0

    def stage(
        self,
        work: Recipe,
        blocks: Mapping[str, Uniforms],
        reach: Floats = EVERYWHERE,
        *,
        elementwise: bool = True,
    ) -> Stage:
        """Binding a kernel is slow enough that a hover must not redo it for every body."""
        key = (work, id(reach), *map(id, blocks.values()))
        stage = self.stages.get(key) or self._reusable.get(key)
        if stage is None:
            stage = Stage(work, self._world.pool.column, blocks, reach, elementwise=elementwise)
        self.stages[key] = stage
        return stage

    def _working(self, part: Part) -> list[Site]:
        return [site for site in part.sites if site.declaration not in self._world.disabled]

    def _passes(self) -> Iterator[Pass]:
        world = self._world
        screens = [site for site in self.sites if isinstance(site.companion, Screening)]
        shielded_by: list[Site] = []
        for part in self.parts:
            part.stage = None
        for part in self.parts:
            sites = [site for site in self._working(part) if site not in screens]
            companions = [site.companion for site in sites if site.companion]
            sites = [site for site in sites if site.declaration.kind != "source"]
            if all(site.declaration.modulates for site in sites):
                continue
            others = [screen for screen in screens if screen.part.body is not part.body]
            if others and others != shielded_by:
                shielded_by = others
                yield from self._shield(others)
            has_mass, has_held = "mass" in world.pool, bool(self.sinks)
            laws = part.recipe(sites, has_mass=has_mass, has_held=has_held, screened=bool(others))
            ours = all(site.declaration.built_in for site in sites)
            part.stage = self.stage(laws, part.blocks, part.reach, elementwise=ours)
            yield from (step for companion in companions for step in companion.passes_before(self))
            yield part.stage
            yield from (step for companion in companions for step in companion.passes_after(self))

        formation = world.formation
        spreads, pulls = formation.spread > 0, formation.pull > 0 and bool(self.sinks)
        integrator = integration(formation.wander > 0, spreads, pulls, bool(self.sinks))
        yield self.stage(integrator, {"field": world.uniforms})
        yield from (feedback.stage(self) for feedback in self.feedbacks)
        yield from (self.stage(follower, {}) for follower in world.followers)

    def _shield(self, screens: list[Site]) -> Iterator[Pass]:
        yield self.stage(fill(("shield",), 1.0), {})
        for screen in screens:
            part = screen.part
            stage = self.stage(part.recipe([screen]), part.blocks, part.reach)
            part.stage = part.stage or stage
            yield stage
