"""Pack a picture for a painter: its columns in one buffer, and the calls that paint them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..render import Picture


def pack(picture: Picture) -> dict[str, Any]:
    """Each call is a painter's method and its arguments, with columns as offsets in `bytes`."""
    parts, calls, size = [np.empty(0, np.uint8)], [], 0

    def offsets(columns: Iterable[NDArray[Any]]) -> Iterable[int]:
        nonlocal size
        for column in columns:
            parts.append(column.reshape(-1).view(np.uint8))
            yield size
            size += column.nbytes

    if picture.image is not None:
        height, width, _ = picture.image.shape
        calls.append(["image", *offsets([picture.image]), width, height])
    for segments in picture.segments:
        if count := len(segments.x0):
            calls.append(["segments", count, *offsets(segments)])
    for points in picture.points:
        if count := len(points.x):
            calls.append(["points", count, points.softness, *offsets(points[:5])])
    for sprites in picture.sprites:
        if count := len(sprites.x):
            calls.append(["sprites", count, *offsets(sprites)])
    return {"bytes": np.concatenate(parts), "calls": calls}
