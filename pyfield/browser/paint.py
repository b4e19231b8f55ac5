"""Pack a picture for a painter: its columns in one buffer, and the calls that paint them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..render import Picture
from ..render.sketch import kind_of
from ..render.sketch import parts as parts_of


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
    for mark in picture.marks():
        columns, settings = parts_of(mark)
        if count := len(columns[0]):
            calls.append([kind_of(mark), count, *offsets(columns), *settings])
    return {"bytes": np.concatenate(parts), "calls": calls, "light": picture.light._asdict()}
