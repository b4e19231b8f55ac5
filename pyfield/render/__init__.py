"""Looks: a field as a picture of points, segments, sprites and an image."""

from importlib import import_module

from .looks import LOOKS, look
from .sketch import Picture, Points, Segments, Sketch, Sprites

__all__ = ["LOOKS", "Picture", "Points", "Segments", "Sketch", "Sprites", "look"]

# Importing a module declares its looks, in the order that the manual lists them.
for _module in ("particles", "lines", "images", "flow", "of_forces"):
    import_module(f"{__name__}.{_module}")
