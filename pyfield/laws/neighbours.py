"""Sums over wide neighbourhoods, for a stage that works on whole arrays.

A pair law is exact, so its cost grows with the square of the radius. These stay linear at any.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from .grids import Array, Bilinear, Lattice
from .views import BodyView, ParticleView

# Up to this many particles, the sums are exact.
EXACT_UP_TO = 130
_CELLS_PER_RADIUS, _MOST_CELLS, _MARGIN = 7, 2500, 10

# Given the unit vector to a neighbour and its distance as a share of the radius: terms to sum.
Weights = Callable[[Array, Array, Array], Sequence[Array]]
# Its centre, and half of each side.
Square = tuple[float, float, float, float]


def particles_near(p: ParticleView, body: BodyView, margin: float = 0.0) -> Array:
    """The indices of those in the square around the body's reach."""
    return _within(p.x, p.y, _square(body), margin)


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
    x, y, square, radius = p.x, p.y, _square(body), float(body.range)
    near = _within(x, y, square, 0)
    if len(x) <= EXACT_UP_TO:
        terms, distance = _terms(weights, x - x[near, None], y - y[near, None], radius)
        counts = (distance < radius) & (near[:, None] != np.arange(len(x)))
        terms = [terms[0] * values for values in carried] or terms
        sums = [np.where(counts, term, 0).sum(axis=1) for term in terms]
    else:
        around = _within(x, y, square, radius) if among is None else among
        places = sensed_at(near) if sensed_at else (x[near], y[near])
        amounts = [values[around] for values in carried]
        sums = _over_mesh(body, square, weights, (x[around], y[around]), amounts, places)
    whole = np.zeros((len(sums), len(x)), np.float32)
    for row, values in zip(whole, sums, strict=True):
        row[near] = values
    return list(whole)


def _square(body: BodyView) -> Square:
    reach = float(body.reach)
    across, down = (body.width / 2, body.height / 2) if body.shaped else (0, 0)
    return float(body.x), float(body.y), reach + float(across), reach + float(down)


def _within(xs: Array, ys: Array, square: Square, margin: float) -> Array:
    x, y, across, down = square
    return np.asarray((abs(xs - x) <= across + margin) & (abs(ys - y) <= down + margin)).nonzero()[
        0
    ]


def _over_mesh(
    body: BodyView,
    square: Square,
    weights: Weights,
    neighbours: tuple[Array, Array],
    amounts: list[Array],
    places: tuple[Array, Array],
) -> list[Array]:
    """Spread the neighbours over a coarse mesh, sum node to node, and read the result back."""
    radius, field, (x, y, across, down) = float(body.range), body.field, square
    across, down = across + radius / _CELLS_PER_RADIUS, down + radius / _CELLS_PER_RADIUS
    left, top = max(x - across, -_MARGIN), max(y - down, -_MARGIN)
    width = max(min(x + across, float(field.width) + _MARGIN) - left, 1)
    height = max(min(y + down, float(field.height) + _MARGIN) - top, 1)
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

    spots = Bilinear(sources, *neighbours)
    meshes = [spots.spread(values) for values in amounts] or [spots.spread()]
    readers = Bilinear(Lattice(left, top, cell, rows, columns), *places)
    return [readers.sample(sums) for mesh in meshes for sums in _correlated(mesh, stencil, span)]


def _correlated(mesh: Array, stencil: Array, span: int) -> Array:
    """Without BLAS, einsum is the quickest product, and it wants each window in one piece. Once
    each node is followed by those below it, every window is a stretch of the same copy."""
    (rows, columns), side = mesh.shape, 2 * span + 1
    shape, strides = (rows - 2 * span, columns, side), (*mesh.strides, mesh.strides[0])
    below: Array = np.ndarray(shape, mesh.dtype, mesh, strides=strides).copy()
    shape = (rows - 2 * span, columns - 2 * span, side * side)
    windows: Array = np.ndarray(shape, mesh.dtype, below, strides=below.strides)
    return np.asarray(np.einsum("rcw,tw->trc", windows, stencil))


def _stencil(weights: Weights, radius: float, cell: float, span: int) -> Array:
    """A row for each term, which runs down each column of the window in turn."""
    offsets = np.arange(-span, span + 1) * cell
    terms, distance = _terms(weights, offsets[:, None], offsets[None, :], radius)
    # A cell on the rim counts in part, or the mesh's squares would show.
    share = np.clip((radius - distance) / cell + 0.5, 0, 1)
    return np.array([(term * share).ravel() for term in terms], np.float32)


def _terms(weights: Weights, dx: Array, dy: Array, radius: float) -> tuple[list[Array], Array]:
    distance = np.sqrt(dx * dx + dy * dy)
    inverse = 1 / np.maximum(distance, 1e-6)
    return list(weights(dx * inverse, dy * inverse, distance / max(radius, 1e-6))), distance
