"""The words and pictures that the page has drawn for `morph`."""

from __future__ import annotations

from binascii import a2b_base64
from collections.abc import Sequence

import numpy as np

from ..field.body import Body

# What scatters words and pictures in a field that says nothing about the pointer.
GENTLE_POINTER = {"body": "repel", "strength": 2.2, "range": 120}


def take_shape(
    body: Body, width: int, rgba: str, within: Sequence[float] | None, colored: bool
) -> None:
    """`rgba` is in base64, and empty if the element has nothing to draw."""
    pixels = np.frombuffer(a2b_base64(rgba), np.uint8).reshape(-1, width, 4) if rgba else None
    body.set_shape(pixels, within=within, colored=colored)


def is_at_picture(bodies: Sequence[Body], x: float, y: float) -> bool:
    rects = (body.rect for body in bodies if body.picture and body.visible)
    return any(
        max(left - x, x - left - width, top - y, y - top - height) < 40
        for left, top, width, height in rects
    )
