"""Pack a picture for a painter: its columns in one buffer, and the calls that paint them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..render import Picture
from ..render.sketch import kind_of
from ..render.sketch import parts as parts_of


def calls_of(picture: Picture, locate: Callable[[NDArray[Any]], object]) -> list[list[object]]:
    """Each is a painter's method and its arguments, with what `locate` gives for each array."""
    calls: list[list[object]] = []
    if picture.image is not None:
        height, width, _ = picture.image.shape
        calls.append(["image", locate(picture.image), width, height])
    for mark in picture.marks():
        columns, settings = parts_of(mark)
        if count := len(columns[0]):
            calls.append([kind_of(mark), count, *map(locate, columns), *settings])
    return calls


def pack(picture: Picture) -> dict[str, Any]:
    """The calls have columns as offsets in `bytes`."""
    parts, size = [np.empty(0, np.uint8)], 0

    def offset(column: NDArray[Any]) -> int:
        nonlocal size
        parts.append(column.reshape(-1).view(np.uint8))
        size += column.nbytes
        return size - column.nbytes

    calls = calls_of(picture, offset)
    return {"bytes": np.concatenate(parts), "calls": calls, "light": picture.light._asdict()}
