"""Forces between particles. They act within the body's range, over neighbours within that range."""

from __future__ import annotations

import math

import numpy as np

from ..compiler.neighbours import near_pairs
from ..engine.grids import Array
from ..engine.pool import Indices
from ..laws.declarations import force
from ..laws.effect import Effect, rotated
from ..laws.views import BodyView, ParticleView
from ..render.sketch import Sketch
from .sensing import EXACT_UP_TO, Sensor

_LINK_REST, _LINK_BREAK, _LINKS_EACH_WAY = 0.35, 1.4, 5
# An even triangular mesh has links of 1.075 mean spacings. Shorter ones would tear it into lace.
_LINK_SPACINGS = 1.12


class Headings(Sensor):
    def sense(self) -> None:
        pool, near = self.pool, self.site.particles_near()
        inverse = 1 / np.maximum(np.sqrt(pool["vx"] ** 2 + pool["vy"] ** 2), 1e-6)
        pool["heading_x"][:], pool["heading_y"][:] = pool["vx"] * inverse, pool["vy"] * inverse
        x, y = self.sums(near, lambda _x, _y, s: [np.ones_like(s)], ("heading_x", "heading_y"))
        self.tell(near, x=x, y=y)


@force(
    kind="neighbour",
    params={"strength": 0.1, "angle": 0},
    formula="v += S·(m̂·|v| − v), m̂ along the neighbours' summed headings, or ĥ if alone",
    use="A flock or a shoal for a community page.",
    carries=True,
    companion=Headings,
)
def align(p: ParticleView, body: BodyView) -> Effect:
    """Turns particles to fly the way their neighbours do."""
    sum_x, sum_y = p.column("align_x"), p.column("align_y")
    size = np.sqrt(sum_x * sum_x + sum_y * sum_y)
    common_x = np.where(size > 1e-6, sum_x / size, body.hx)
    common_y = np.where(size > 1e-6, sum_y / size, body.hy)
    # Steering alone would leave the flock hanging, so in a formation it also cruises, and wheels.
    cruise_x, cruise_y = rotated(common_x, common_y, 0.45)
    cruise = body.ambience * np.minimum(2 * body.strength * p.w, 0.11)
    return Effect(
        push=(
            body.strength * (common_x * p.speed - p.vx) + cruise * cruise_x,
            body.strength * (common_y * p.speed - p.vy) + cruise * cruise_y,
        )
    )


class Tension(Sensor):
    def company(self, near: Indices) -> Indices:
        # The crowd outside the range does not give way, and would pull the droplet apart.
        return self.site.particles_in_range()

    def sense(self) -> None:
        near = self.site.particles_near()
        feeler = 0.11 * self.site.values["range"]
        x, y = self.sums(near, lambda x, y, s: [x * (2 * s - 1), y * (2 * s - 1)], feeler=feeler)
        self.tell(near, x=x, y=y)


@force(
    kind="neighbour",
    params={"strength": 0.02},
    formula="v += Σ n̂·S·(s − r/2)/(r/2)",
    use="Hold a group together as one droplet.",
    companion=Tension,
)
def cohesion(p: ParticleView, body: BodyView) -> Effect:
    """Pulls far neighbours in and holds near ones off, like the skin of a drop."""
    return Effect(
        push=(body.strength * p.column("cohesion_x"), body.strength * p.column("cohesion_y"))
    )


class Crowding(Sensor):
    def sense(self) -> None:
        near = self.site.particles_near()
        feeler = 0.2 * self.site.values["range"]
        density, x, y = self.sums(
            near, lambda x, y, s: [(1 - s) ** 2, x * (1 - s), y * (1 - s)], feeler=feeler
        )
        self.tell(near, density=density, x=x, y=y)


@force(
    kind="neighbour",
    params={"strength": 0.003},
    formula="ρ = Σ (1 − s/r)²; if ρ > 0.5: v −= Σ n̂·S·(ρ − 0.5)·(1 − s/r)",
    use="Spread what an attractor gathers into an even fill.",
    example={"body": "attract pressure"},
    companion=Crowding,
)
def pressure(p: ParticleView, body: BodyView) -> Effect:
    """Pushes particles from where they are crowded to where they are not."""
    gain = -body.strength * np.maximum(p.column("pressure_density") - 0.5, 0)
    return Effect(push=(gain * p.column("pressure_x"), gain * p.column("pressure_y")))


class Cloth(Sensor):
    """In a crowd, each particle links to its nearest few, at a rest length that fits the crowd."""

    def _links(self, near: Indices) -> tuple[Indices, Indices, Array, Array, Array]:
        """Pairs within `near`, with the unit vector from first to second and length over rest."""
        x, y = self.pool["x"][near], self.pool["y"][near]
        spacing = math.sqrt(self.world.width * self.world.height / max(self.pool.count, 1))
        rest = max(min(_LINK_REST * self.site.values["range"], _LINK_SPACINGS * spacing), 1)
        i, j = near_pairs(x, y, _LINK_BREAK * rest, _LINKS_EACH_WAY)
        dx, dy = x[j] - x[i], y[j] - y[i]
        length = np.maximum(np.sqrt(dx * dx + dy * dy), 1e-6)
        return i, j, dx / length, dy / length, length / rest

    def sense(self) -> None:
        near = self.site.particles_near()
        if self.pool.count <= EXACT_UP_TO:
            x, y = self.sums(
                near, lambda x, y, s: [x * (s / _LINK_REST - 1), y * (s / _LINK_REST - 1)]
            )
        else:
            i, j, along_x, along_y, length = self._links(near)
            # Soft under tension, or second neighbours would pull the mesh into dense strands.
            stretch = np.where(length < 1, 2, 0.3) * (length - 1)
            x, y = (
                np.bincount(i, pull, len(near)) - np.bincount(j, pull, len(near))
                for pull in (along_x * stretch, along_y * stretch)
            )
        self.tell(near, x=x, y=y)

    def draw(self, sketch: Sketch) -> None:
        near, box = self.site.particles_near(), self.site.part.box
        i, j, _, _, length = self._links(near)
        x, y = self.pool["x"][near], self.pool["y"][near]
        inward = np.clip(4 - 4 * np.hypot(x - box.x, y - box.y) / self.site.reach, 0, 1)
        alpha = np.clip((_LINK_BREAK - length) * 1.5, 0, 0.4) * np.minimum(inward[i], inward[j])
        width = max(0.4, self.world.population.weight**0.12)
        sketch.segments(x[i], y[i], x[j], y[j], width, sketch.ink, alpha)


@force(
    kind="neighbour",
    formula="L = 0.35r; v += Σ n̂·S/2·(s − L)/L",
    params={},
    use="A net or a fabric behind a page about connections.",
    companion=Cloth,
)
def link(p: ParticleView, body: BodyView) -> Effect:
    """Joins neighbours with springs, into a cloth."""
    gain = body.strength / 2
    return Effect(push=(gain * p.column("link_x"), gain * p.column("link_y")))
