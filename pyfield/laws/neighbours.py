"""Sums over wide neighbourhoods, for a stage that works on whole arrays.

A pair law is exact, so its cost grows with the square of the radius. These stay linear at any.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..compiler.neighbours import near_pairs as near_pairs
from .grids import Array, Lattice, sampled
from .views import BodyView, ParticleView

# Up to this many particles, the sums are exact.
EXACT_UP_TO = 130
_CELLS_PER_RADIUS, _MOST_CELLS, _MARGIN = 7, 2500, 10

# Given the unit vector to a neighbour and its distance as a share of the radius: terms to sum.
Weights = Callable[[Array, Array, Array], Sequence[Array]]


def particles_near(p: ParticleView, body: BodyView, margin: float = 0.0) -> Array:
    """The indices of those in the square around the body's reach."""
    left, top, right, bottom = _square(body, margin)
    x, y = p.x, p.y
    return np.flatnonzero((x >= left) & (x <= right) & (y >= top) & (y <= bottom))


def neighbour_sums(
    p: ParticleView,
    body: BodyView,
    weights: Weights,
    *,
    carried: Sequence[Array] = (),
    among: Array | None = None,
    sensed_at: Callable[[Array], tuple[Array, Array]] | None = None,
) -> list[Array]:
    """For each term of `weights`, its sum over the others within the body's range of each particle.

    With `carried` values there is one term, and it multiplies each of them in turn. In a crowd,
    only the particles `among` count, and `sensed_at(indices)` may say where each one senses from.
    """
    x, y, near, radius = p.x, p.y, particles_near(p, body), float(body.range)
    if len(x) <= EXACT_UP_TO:
        terms, distance = _terms(weights, x - x[near, None], y - y[near, None], radius)
        counts = (distance < radius) & (near[:, None] != np.arange(len(x)))
        terms = [terms[0] * values for values in carried] or terms
        sums = [np.where(counts, term, 0).sum(axis=1) for term in terms]
    else:
        around = particles_near(p, body, radius) if among is None else among
        places = sensed_at(near) if sensed_at else (x[near], y[near])
        amounts = [values[around] for values in carried] or [np.ones(1, np.float32)]
        sums = _over_mesh(body, weights, (x[around], y[around]), amounts, places)
    whole = np.zeros((len(sums), len(x)), np.float32)
    for row, values in zip(whole, sums, strict=True):
        row[near] = values
    return list(whole)


def _square(body: BodyView, margin: float) -> tuple[float, float, float, float]:
    reach, x, y = float(body.reach) + margin, float(body.x), float(body.y)
    across, down = (body.width / 2, body.height / 2) if body.shaped else (0, 0)
    return x - reach - across, y - reach - down, x + reach + across, y + reach + down


def _over_mesh(
    body: BodyView,
    weights: Weights,
    neighbours: tuple[Array, Array],
    amounts: list[Array],
    places: tuple[Array, Array],
) -> list[Array]:
    """Spread the neighbours over a coarse mesh, sum node to node, and read the result back."""
    radius, field = float(body.range), body.field
    left, top, right, bottom = _square(body, radius / _CELLS_PER_RADIUS)
    left, top = max(left, -_MARGIN), max(top, -_MARGIN)
    width = max(min(right, float(field.width) + _MARGIN) - left, 1)
    height = max(min(bottom, float(field.height) + _MARGIN) - top, 1)
    coarsest = max(math.sqrt(width * height / _MOST_CELLS), max(width, height) / 200)
    cell = max(radius / _CELLS_PER_RADIUS, coarsest)
    span = math.ceil(radius / cell - 1e-6)
    rows, columns = math.ceil(height / cell) + 1, math.ceil(width / cell) + 1
    corner = left - span * cell, top - span * cell
    sources = Lattice(*corner, cell, rows + 2 * span, columns + 2 * span)

    # A function of ours that closes over nothing gives the same stencil at every step.
    is_fixed = weights.__module__.startswith("pyfield.") and weights.__closure__ is None
    key = is_fixed and (weights.__code__, radius, cell, field.weight)
    known, stencil = body.cache.get("stencil", (None, None))
    if not key or key != known:
        stencil = _stencil(weights, radius, cell, span) * field.weight
        body.cache["stencil"] = key, stencil

    corners, side, meshes = sources.corners(*neighbours), 2 * span + 1, list[Array]()
    for mesh in (sources.spread(corners, values) for values in amounts):
        shape = (rows, columns, side, side)
        windows: Array = np.ndarray(shape, mesh.dtype, mesh, strides=mesh.strides * 2)
        meshes.extend((windows.reshape(-1, side * side) @ stencil).T)
    return sampled(meshes, Lattice(left, top, cell, rows, columns).corners(*places))


def _stencil(weights: Weights, radius: float, cell: float, span: int) -> Array:
    offsets = np.arange(-span, span + 1) * cell
    terms, distance = _terms(weights, offsets[None, :], offsets[:, None], radius)
    # A cell on the rim counts in part, or the mesh's squares would show.
    share = np.clip((radius - distance) / cell + 0.5, 0, 1)
    return np.stack([(term * share).ravel() for term in terms], axis=1).astype(np.float32)


def _terms(weights: Weights, dx: Array, dy: Array, radius: float) -> tuple[list[Array], Array]:
    distance = np.sqrt(dx * dx + dy * dy)
    inverse = 1 / np.maximum(distance, 1e-6)
    return list(weights(dx * inverse, dy * inverse, distance / max(radius, 1e-6))), distance
