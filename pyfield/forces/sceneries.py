"""Sceneries: ready-made sets of options, with forces that act on the whole field."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple


class Scenery(NamedTuple):
    summary: str
    # As on the script tag, without "data-".
    options: Mapping[str, str]
    # The attributes of bodies that are as large as the field.
    bodies: tuple[Mapping[str, str], ...] = ()


SCENERIES = {
    "snow": Scenery(
        "Soft flakes that drift down and settle on walls.",
        {"color": "#8fb0dc #a9c3e8", "dark-color": "white #dbe8ff", "size": "1 3.5", "warmth": "0"},
        ({"body": "fall", "strength": "0.04"}, {"body": "wind", "range": "0", "strength": "2"}),
    ),
}
