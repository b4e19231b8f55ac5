"""A body as the engine runs it: parts (forces that share a box and a kernel) made of sites."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..compiler.stage import Floats, Stage, Uniforms
from ..laws.params import DEFAULT_RANGE
from ..laws.purity import fickle
from ..laws.recipe import CONDITIONS, BodyRecipe, Term
from ..laws.views import Moment
from .integrator import MARGIN
from .pool import Indices

if TYPE_CHECKING:
    from ..field.attributes import Use
    from ..field.body import Body, Rect

_DERIVED = ("hx", "hy", "inverse_range", "reach", "halo")
_LARGEST_HALO, _ENGAGED_HALO = 420.0, 0.7


class Box(Uniforms):
    def __init__(self, key: int) -> None:
        corners = (f"radius{corner}" for corner in range(4))
        super().__init__(("x", "y", "half_width", "half_height", *corners, "key"))
        self["key"] = key
        self.x = self.y = self.half_width = self.half_height = 0.0

    def place(self, rect: Rect, radii: Sequence[float]) -> None:
        left, top, width, height = rect
        self.half_width, self.half_height = width / 2, height / 2
        self.x, self.y = left + width / 2, top + height / 2
        fitted = [min(radius, self.half_width, self.half_height) for radius in radii]
        self.array[:8] = self.x, self.y, self.half_width, self.half_height, *fitted

    def around(self, distance: float, *, from_edge: bool) -> tuple[float, float, float, float]:
        across = distance + (self.half_width if from_edge else 0)
        down = distance + (self.half_height if from_edge else 0)
        return self.x - across, self.y - down, self.x + across, self.y + down


class Site:
    """One force on one box."""

    def __init__(self, part: Part, block: str, use: Use) -> None:
        self.part, self.block = part, block
        self.declaration = declaration = use.declaration
        self._fixed = tuple(name for name, param in declaration.params.items() if param.read)
        self._numbers = tuple(name for name in use.values if name not in self._fixed)
        extras = declaration.companion.extras if declaration.companion else ()
        self.uniforms = Uniforms((*self._numbers, *_DERIVED, *extras))
        self._names = (*self._numbers, "hx", "hy", *extras)
        self.configure(use)
        self.companion = declaration.companion(self) if declaration.companion else None

    def configure(self, use: Use) -> None:
        declaration, engaged = self.declaration, self.part.engaged
        self.authored = use.authored
        self.values: dict[str, Any] = dict(use.values)
        values, bounded = self.values, use.values["range"] > 0
        # Unbounded laws that also use the range as a length get the default for that.
        rest_range = values["range"] = values["range"] if bounded else DEFAULT_RANGE
        if engaged:
            values["range"] *= declaration.engaged.range
            values["strength"] *= declaration.engaged.strength
        self.reach: float = declaration.reach(values) if declaration.reach else values["range"]
        if not bounded and "range" in declaration.params:
            self.reach = math.inf
        for name in self._numbers:
            self.uniforms[name] = values[name]
        self.uniforms.update(
            hx=math.cos(math.radians(values["angle"])),
            hy=math.sin(math.radians(values["angle"])),
            inverse_range=1 / max(values["range"], 1e-6) if bounded else 0,
            reach=self.reach,
            halo=min(rest_range, _LARGEST_HALO) * (_ENGAGED_HALO if engaged else 1),
        )
        fixed = tuple((name, values[name]) for name in self._fixed)
        self.term = Term(declaration, self.block, self._names, fixed)

    def tally(self, name: str) -> float:
        """The sum of one of the law's tallies over the latest step."""
        stage = self.part.stage
        return stage.sums().get(f"{self.block}.{name}", 0.0) if stage else 0.0

    def bounds(self, margin: float = 0.0) -> tuple[float, float, float, float]:
        from_edge = self.part.body.settings.shaped or self.declaration.boxed
        return self.part.box.around(self.reach + margin, from_edge=from_edge)

    def particles_near(self, margin: float = 0.0) -> Indices:
        """Those in the box around its reach."""
        pool = self.part.body.world.pool
        left, top, right, bottom = self.bounds(margin)
        x, y = pool["x"], pool["y"]
        return np.flatnonzero((x >= left) & (x <= right) & (y >= top) & (y <= bottom))

    def particles_in_range(self, share: float = 1.0) -> Indices:
        """Those within that share of its reach. For a shaped body, all that are near."""
        near, pool, box = self.particles_near(), self.part.body.world.pool, self.part.box
        if self.part.body.settings.shaped:
            return near
        squared = (pool["x"][near] - box.x) ** 2 + (pool["y"][near] - box.y) ** 2
        return near[np.flatnonzero(squared < (share * self.reach) ** 2)]

    def strength_at_centre(self) -> float:
        """With the body's modifiers applied, for a source that acts there and not on particles."""
        modifiers = tuple(s.term for s in self.part.sites if s.declaration.modulates)
        recipe = BodyRecipe(modifiers, self.part.engaged)
        factor, _ = recipe.modulation(Moment(_Centre(self.part), shaped=False))
        return float(self.values["strength"] * (1 if factor is None else factor))


class Part:
    def __init__(self, body: Body, uses: Sequence[Use], line: int | None, always: bool) -> None:
        """`line` picks one line box of a wrapped inline; None is the whole box."""
        self.body, self.line, self._always_engaged = body, line, always
        self.box = Box(body.world.new_key())
        self.reach: Floats = np.zeros(4, np.float32)
        self.sites = [Site(self, f"force{i}", use) for i, use in enumerate(uses)]
        self.blocks = {"field": body.world.uniforms, "box": self.box}
        self.blocks |= {site.block: site.uniforms for site in self.sites}
        self.stage: Stage | None = None
        self.near = False
        self.distance = 0.0
        self._from_edge = False

    @property
    def engaged(self) -> bool:
        return self._always_engaged or self.body.engaged

    def configure(self, uses: Sequence[Use]) -> None:
        for site, use in zip(self.sites, uses, strict=True):
            site.configure(use)
        self.distance = max(site.reach for site in self.sites)
        self._from_edge = self.body.settings.shaped or any(s.declaration.boxed for s in self.sites)

    def place(self, rect: Rect, radii: Sequence[float]) -> None:
        self.box.place(rect, radii)
        self.reach[:] = left, top, right, bottom = self.box.around(
            self.distance, from_edge=self._from_edge
        )
        world = self.body.world
        near = min(right, bottom, world.width - left, world.height - top) >= -MARGIN
        if near != self.near:
            self.near = near
            world.replan()

    def recipe(self, sites: Iterable[Site], **context: bool) -> BodyRecipe:
        settings = self.body.settings
        conditions = tuple(name for name in settings.when if name in CONDITIONS)
        terms = tuple(site.term for site in sites)
        context["fickle"] = any(term.declaration in fickle for term in terms)
        return BodyRecipe(
            terms, self.engaged, settings.shaped, conditions, settings.affects, **context
        )


class _Centre:
    """A single resting particle at the centre of a part."""

    def __init__(self, part: Part) -> None:
        self._blocks = part.blocks

    def column(self, name: str) -> np.float32:
        return np.float32(self._blocks["box"][name] if name in ("x", "y") else 0)

    def uniform(self, name: str) -> Any:
        block, entry = name.split(".", 1)
        return self._blocks[block][entry]
