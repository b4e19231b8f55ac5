"""What each particle carries. Growth, sorting, removal and renewal all work from these."""

from __future__ import annotations

import math

from ..core.program import Column
from ..limits import MAX_COORDINATE, MAX_SPECIES

# The `origin` column: who made a particle. Those from EMITTED on are mortal, and the last
# kind was ambient until a chapter asked for fewer.
PLACED, AMBIENT, EMITTED, THROWN, LEAVING = range(5)
CHANNELS = ("red", "green", "blue")


ANYWHERE = (-MAX_COORDINATE, MAX_COORDINATE)


# The driver relies on the order of the first four.
ENGINE_COLUMNS = {
    # It holds the bits of an integer.
    "id": Column(),
    "seed": Column(),
    "x": Column(bounds=ANYWHERE),
    "y": Column(bounds=ANYWHERE),
    # Depth, from -1, far, to 1, near.
    "z": Column(bounds=(-1, 1)),
    "vx": Column(renewed=True, bounds=ANYWHERE),
    "vy": Column(renewed=True, bounds=ANYWHERE),
    "heat": Column(renewed=True, bounds=(0, 1)),
    "size": Column(1, bounds=(0.01, 200)),
    "mass": Column(1, bounds=(1e-6, 1e6)),
    "charge": Column(bounds=ANYWHERE),
    "species": Column(bounds=(0, MAX_SPECIES - 1)),
    # A red of -1 means that the particle has no colour of its own.
    "red": Column(-1, renewed=True),
    "green": Column(),
    "blue": Column(),
    "opacity": Column(1, renewed=True, bounds=(0, 1)),
    # A factor on the light of its trail.
    "trail_share": Column(1, renewed=True),
    # A law may draw it as one of the field's extra shapes, turned and flipped as a sprite is.
    "sprite": Column(-1, renewed=True),
    "sprite_angle": Column(),
    "sprite_flip": Column(1),
    # Whether the field's edges leave it alone.
    "unbounded": Column(renewed=True),
    # Where it was a step ago.
    "last_x": Column(),
    "last_y": Column(),
    "origin": Column(),
    # The steps at which it appeared, and at which it dies or is renewed.
    "appeared": Column(-math.inf),
    "expires": Column(math.inf),
    # The keys of the forces that hold it, made it and carry it, or 0.
    "holder": Column(),
    "maker": Column(),
    "carrier": Column(),
}
