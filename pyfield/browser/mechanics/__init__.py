"""The mechanics of a field in a page: moving elements, scenes and rigs."""

from .layer import Mechanics

__all__ = ["Mechanics"]
