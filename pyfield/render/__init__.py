"""Looks: what to draw, as points, segments and an image."""

from .artist import LOOKS, Artist
from .sketch import Picture, Sketch

__all__ = ["LOOKS", "Artist", "Picture", "Sketch"]
