"""All that a force is written with. The built-in forces import nothing else of the engine."""

from ..compiler.graph import Value
from ..compiler.noise import noise
from ..compiler.table import Table
from ..markup.params import STANDARD, Param
from .columns import AMBIENT, THROWN
from .declarations import Declaration, Engaged, catalog, force, unlisted_force
from .effect import SPEED_LIMIT, Effect, Modulation, Pair, capped, pack, rotated, unpack, wave
from .grids import Array, Grid, Nodes
from .views import BodyView, NeighbourView, ParticleView, ShapeView

__all__ = [
    "AMBIENT",
    "SPEED_LIMIT",
    "STANDARD",
    "THROWN",
    "Array",
    "BodyView",
    "Declaration",
    "Effect",
    "Engaged",
    "Grid",
    "Modulation",
    "NeighbourView",
    "Nodes",
    "Pair",
    "Param",
    "ParticleView",
    "ShapeView",
    "Table",
    "Value",
    "capped",
    "catalog",
    "force",
    "noise",
    "pack",
    "rotated",
    "unlisted_force",
    "unpack",
    "wave",
]
