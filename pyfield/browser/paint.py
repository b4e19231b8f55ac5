"""Hand a picture to a JavaScript painter, by address, so that nothing is copied or proxied."""

from __future__ import annotations

from typing import Any

from ..engine.store import address_of
from ..render import Picture
from .wasm import memory


def paint(painter: Any, picture: Picture) -> None:
    heap = memory()
    painter.begin()
    if picture.image is not None:
        height, width, _ = picture.image.shape
        painter.image(heap, address_of(picture.image), width, height)
    for segments in picture.segments:
        if count := len(segments.x0):
            painter.segments(heap, count, *map(address_of, segments))
    for points in picture.points:
        if count := len(points.x):
            painter.points(heap, count, points.softness, *map(address_of, points[:5]))
    for sprites in picture.sprites:
        if count := len(sprites.x):
            painter.sprites(heap, count, *map(address_of, sprites))
    painter.end()
