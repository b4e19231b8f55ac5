"""What neighbour and grid forces share: a numpy pass that fills columns for the law to read."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ..compiler.program import Pass
from ..engine.companion import Companion
from ..engine.grids import Array, Lattice, sampled
from ..engine.integrator import MARGIN, wave
from ..engine.plan import Plan
from ..engine.pool import Indices

# Up to this many particles, neighbour laws are exact sums over every pair.
EXACT_UP_TO = 130
_CELLS_PER_RADIUS, _MOST_CELLS = 7, 2500

# Given the unit vector to a neighbour and its distance as a share of the radius: terms to sum.
Weights = Callable[[Array, Array, Array], Sequence[Array]]


class Sensor(Companion):
    def passes_before(self, plan: Plan) -> Iterable[Pass]:
        return [self.sense]

    def sense(self) -> None:
        raise NotImplementedError

    def tell(self, which: Indices, **columns: Array | float) -> None:
        """Fill the columns that the law reads as `<force>_<name>`."""
        for name, values in columns.items():
            self.pool[f"{self.site.declaration.name}_{name}"][which] = values

    def feelers(self, which: Indices, length: float) -> tuple[Array, Array]:
        """Where each particle senses from: a little off its place, in a way that slowly turns.

        Particles that sense the same thing at the same place end up at the same place.
        """
        x, y = self.pool["x"][which], self.pool["y"][which]
        if not (length := length * self.world.formation.ambience):
            return x, y
        seed = self.pool["seed"][which]
        turns = seed * (613 + self.world.population.now % 2**20 * 1e-3)
        offset = np.sqrt(seed) * length
        return x + offset * wave(turns), y + offset * wave(turns + 0.25)

    def sums(
        self, near: Indices, weights: Weights, carried: Sequence[str] = (), feeler: float = 0.0
    ) -> list[Array]:
        """Sum `weights` over the neighbours of each particle in `near`.

        With `carried` columns there is one weight, and it multiplies each of them in turn.
        """
        if self.pool.count <= EXACT_UP_TO:
            return self._exact_sums(near, weights, carried)
        return self._mesh_sums(near, weights, carried, feeler)

    def company(self, near: Indices) -> Indices:
        """In a crowd, the particles that count as neighbours of those in `near`."""
        return self.site.particles_near(self.site.values["range"])

    def _exact_sums(self, near: Indices, weights: Weights, carried: Sequence[str]) -> list[Array]:
        x, y, radius = self.pool["x"], self.pool["y"], self.site.values["range"]
        terms, distance = _terms(weights, x - x[near, None], y - y[near, None], radius)
        counts = (distance < radius) & (near[:, None] != np.arange(len(x)))
        terms = [terms[0] * self.pool[name] for name in carried] or terms
        return [np.where(counts, term, 0).sum(axis=1) for term in terms]

    def _mesh_sums(
        self, near: Indices, weights: Weights, carried: Sequence[str], feeler: float
    ) -> list[Array]:
        """Spread particles over a coarse mesh, sum node to node, and read the result back."""
        pool, radius = self.pool, self.site.values["range"]
        left, top, right, bottom = self.site.bounds(feeler)
        left, top = max(left, -MARGIN), max(top, -MARGIN)
        width = max(min(right, self.world.width + MARGIN) - left, 1)
        height = max(min(bottom, self.world.height + MARGIN) - top, 1)
        cell = max(
            radius / _CELLS_PER_RADIUS,
            math.sqrt(width * height / _MOST_CELLS),
            max(width, height) / 200,
        )
        span = math.ceil(radius / cell - 1e-6)
        shape = (math.ceil(height / cell) + 1, math.ceil(width / cell) + 1)
        targets = Lattice(left, top, cell, shape)
        sources = Lattice(
            left - span * cell, top - span * cell, cell, (shape[0] + 2 * span, shape[1] + 2 * span)
        )

        offsets = np.arange(-span, span + 1) * cell
        terms, distance = _terms(weights, offsets[None, :], offsets[:, None], radius)
        # A cell on the rim counts in part, or the mesh's squares would show.
        share = np.clip((radius - distance) / cell + 0.5, 0, 1) * self.world.population.weight
        stencil = np.stack([(term * share).ravel() for term in terms], axis=1).astype(np.float32)

        around = self.company(near)
        corners = sources.corners(pool["x"][around], pool["y"][around])
        meshes: list[Array] = []
        for amounts in [pool[name][around] for name in carried] or [np.ones(1, np.float32)]:
            mesh = sum(sources.totals(nodes, part * amounts) for nodes, part in corners)
            meshes.extend((_windows(np.asarray(mesh, np.float32), shape) @ stencil).T)
        corners = targets.corners(*self.feelers(near, feeler))
        return [sampled(mesh, corners) for mesh in meshes]


def _terms(weights: Weights, dx: Array, dy: Array, radius: float) -> tuple[list[Array], Array]:
    distance = np.sqrt(dx * dx + dy * dy)
    inverse = 1 / np.maximum(distance, 1e-6)
    return list(weights(dx * inverse, dy * inverse, distance / max(radius, 1e-6))), distance


def _windows(mesh: Array, shape: tuple[int, int]) -> Array:
    """One row for each place of a square window over the mesh."""
    side = mesh.shape[0] - shape[0] + 1
    view: Array = np.ndarray((*shape, side, side), mesh.dtype, mesh, strides=mesh.strides * 2)
    return view.reshape(-1, side * side)
