"""Kernels that estimate a sum over neighbours in a crowd, at a cost that is linear in its size.

The neighbours are spread over a mesh, the same function is summed from node to node, and each
particle reads the result at its place. Between two sizes of crowd the estimate takes over from the
exact sum by degrees, so that no single particle makes a jump.
"""

from __future__ import annotations

import math

import numpy as np

from ..compiler.graph import Value
from ..compiler.kernel import INDEX, OTHER, Results, Source
from ..core.program import Variant
from ..core.store import ROWS
from ..core.world import MARGIN
from .declarations import Stage
from .grids import Lattice, blended, lattice_of
from .pairs import radius_of, search_columns, terms_of
from .views import ParticleView

# In pairs looked at: the most that is wholly exact, the least that is wholly estimated, and about
# what the mesh may cost. A formation stirs the particles anyway, and spends a share of that.
_EXACT, _ESTIMATED, _ON_THE_MESH, _IN_A_FORMATION = 3e6, 1.2e7, 3e6, 0.2
# A search looks at this many squared radii around a particle.
_SEARCHED = 7
_CELLS_PER_RADIUS, _CELLS_PER_SPREAD, _MOST_ACROSS = 24, 8, 180
MESH_NUMBERS = {**ROWS, "capacity": (_MOST_ACROSS + 2) ** 2, **dict.fromkeys(Lattice._fields, 0.0)}


class _Nodes:
    """The mesh's nodes in place of the particles. If `alone`, a node is its own neighbour."""

    def __init__(self, source: Source, alone: bool = False) -> None:
        self._source, self._other = source, "" if alone else OTHER
        self.number, self.lookup = source.number, source.lookup

    def column(self, name: str) -> Value:
        side = self._other if name.startswith(OTHER) else ""
        return self._source.column(f"{side}mesh/{name.removeprefix(OTHER)}")


def choose(source: Source, stage: Stage) -> Results:
    """How much of the sum is estimated, and on what lattice."""
    names = ("seekers", "sources", "sum_x", "sum_y", "sum_squares", "reach")
    seekers, sources, sum_x, sum_y, squares, reach = (source.number(f"force._{n}") for n in names)
    radius, sources = radius_of(source, stage), np.maximum(sources, 1)
    variance = np.maximum(squares / sources - (sum_x / sources) ** 2 - (sum_y / sources) ** 2, 1)
    # That of an even disc with this variance.
    area = math.tau * variance
    searched = np.minimum(_SEARCHED * radius * radius, area)
    effort = 1 - (1 - _IN_A_FORMATION) * source.number("field.ambience")
    cost = seekers * sources * searched / (area * effort)
    share = np.clip((cost - _EXACT) / (_ESTIMATED - _EXACT), 0, 1)
    starts, sides = [], []
    for axis, side in (("x", "width"), ("y", "height")):
        middle = source.number(f"box.origin_{axis}")
        half = reach + radius + source.number(f"box.half_{side}") * source.number("box.shaped")
        half = np.where(source.number("field.periodic") > 0, np.inf, half)
        starts.append(np.maximum(middle - half, -MARGIN))
        end = np.minimum(middle + half, source.number(f"field.{side}") + MARGIN)
        sides.append(np.maximum(end - starts[-1], 1))
    cell = np.minimum(np.sqrt(variance) / _CELLS_PER_SPREAD, radius / _CELLS_PER_RADIUS)
    affordable = np.sqrt(np.sqrt(area * (seekers / sources) * searched / (_ON_THE_MESH * effort)))
    cell = np.maximum(np.maximum(cell, affordable), np.maximum(*sides) / _MOST_ACROSS)
    columns, rows = (np.floor(side / cell) + 2 for side in sides)
    is_on = source.number(f"force.{stage.when}") != 0 if stage.when else True
    lattice = Lattice(starts[0], starts[1], cell, rows, columns)._asdict()
    numbers = {f"mesh.{name}": value for name, value in lattice.items()}
    numbers |= {"force._exact": (share < 1) & is_on, "force._meshed": np.where(is_on, share, 0)}
    return Results(numbers={**numbers, "mesh.count": rows * columns})


def _spread_names(stage: Stage) -> tuple[str, ...]:
    return ("_weight", *(stage.gathering.estimate or ()))


def clear(_: Source, stage: Stage) -> Results:
    return Results({f"mesh/{name}": 0 for name in (*_spread_names(stage), *stage.gathering.names)})


def spread(source: Source, stage: Stage) -> Results:
    near = source.column("_near") > 0
    corners = lattice_of(source, "mesh").corners(source.column("x"), source.column("y"))
    amounts = {n: near if n == "_weight" else source.column(n) * near for n in _spread_names(stage)}
    return Results(
        deposits=[
            (f"mesh/{name}", node, share * amount)
            for name, amount in amounts.items()
            for node, share in corners
        ]
    )


def place_nodes(source: Source, stage: Stage, variant: Variant) -> Results:
    lattice, weight = lattice_of(source, "mesh"), source.column("mesh/_weight")
    x, y = lattice.place(source.column(INDEX))
    node = _Placed(source, x, y)
    distance = ParticleView(node, stage, Variant(shaped=variant.shaped))._distance
    seeks = (weight > 0) & (distance < source.number("force._reach") + 1.5 * lattice.cell)
    radius = np.where(weight > 0, radius_of(source, stage) + lattice.cell / 2, 0)
    means = {
        f"mesh/{name}": source.column(f"mesh/{name}") / np.maximum(weight, 1e-9)
        for name in _spread_names(stage)[1:]
    }
    columns = search_columns(x, y, radius, seeks, "mesh/").columns
    return Results({**columns, **means, "mesh/x": x, "mesh/y": y})


class _Placed:
    def __init__(self, source: Source, x: Value, y: Value) -> None:
        self.number, self.lookup = source.number, source.lookup
        self.column = {"x": x, "y": y}.__getitem__


def between_nodes(source: Source, stage: Stage, variant: Variant) -> Results:
    nodes = _Nodes(source)
    terms, distance = terms_of(nodes, stage, variant)
    # A node on the rim counts in part, or the mesh's squares would show.
    inside = np.clip(
        (radius_of(source, stage) - distance) * 2 / source.number("mesh.cell") + 0.5, 0, 1
    )
    weight = inside * nodes.column(f"{OTHER}_weight")
    return Results(sums={f"mesh/{name}": weight * term for name, term in terms.items()})


def within_nodes(source: Source, stage: Stage, variant: Variant) -> Results:
    node = _Nodes(source, alone=True)
    terms, weight = terms_of(node, stage, variant)[0], node.column("_weight")
    return Results({f"mesh/{n}": node.column(n) + weight * term for n, term in terms.items()})


def read_back(source: Source, stage: Stage) -> Results:
    corners = lattice_of(source, "mesh").corners(source.column("x"), source.column("y"))
    share, columns = source.number("force._meshed") * source.column("_seeks"), {}
    for name in stage.gathering.names:
        estimate = blended(lambda node: source.lookup(f"mesh/{name}", node), corners)  # noqa: B023
        columns[name] = source.column(name) + share * (estimate - source.column(name))
    return Results(columns)
