"""All that a force is written with. The built-in forces import nothing else of the engine."""

from ..compiler.graph import Value
from ..compiler.neighbours import as_complex, near_offsets
from ..compiler.noise import Random, noise
from ..compiler.table import Table
from .columns import AMBIENT, THROWN
from .declarations import Declaration, Engaged, catalog, force, unlisted_force
from .effect import SPEED_LIMIT, Effect, Modulation, Pair, capped, rotated, wave
from .grids import Array, Bilinear, Grid, Lattice, Nodes
from .neighbours import EXACT_UP_TO, neighbour_sums, particles_near
from .params import STANDARD, Param
from .views import BodyView, NeighbourView, ParticleView

__all__ = [
    "AMBIENT",
    "EXACT_UP_TO",
    "SPEED_LIMIT",
    "STANDARD",
    "THROWN",
    "Array",
    "Bilinear",
    "BodyView",
    "Declaration",
    "Effect",
    "Engaged",
    "Grid",
    "Lattice",
    "Modulation",
    "NeighbourView",
    "Nodes",
    "Pair",
    "Param",
    "ParticleView",
    "Random",
    "Table",
    "Value",
    "as_complex",
    "capped",
    "catalog",
    "force",
    "near_offsets",
    "neighbour_sums",
    "noise",
    "particles_near",
    "rotated",
    "unlisted_force",
    "wave",
]
