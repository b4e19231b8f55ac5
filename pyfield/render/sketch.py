"""The four primitives that every look is made of, and that every painter can draw."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..compiler.graph import Value
from ..compiler.kernel import Floats
from ..laws.effect import pack
from ..limits import check_limit
from ..markup.colors import Color
from ..markup.shapes import MAX_SHAPES, read_shapes


class Points(NamedTuple):
    """Round points. Columns are contiguous float32; `color` is packed by `pack`.

    The edge fades over `softness` times the radius on either side, and at least 0.7 of a pixel.
    """

    x: Value
    y: Value
    radius: Value
    color: Value
    alpha: Value
    softness: float = 0.0


class Segments(NamedTuple):
    """Straight lines with square ends, whose opacity runs from `alpha0` to `alpha1`."""

    x0: Value
    y0: Value
    x1: Value
    y1: Value
    width: Value
    color: Value
    alpha0: Value
    alpha1: Value


class Sprites(NamedTuple):
    """Shapes that turn. `shape` is an index into the picture's shapes; any other gives a dot.

    `angle` is in radians, clockwise on the screen. `flip`, from -1 to 1, scales the sprite's own
    y axis. Emoji and images ignore `color`.
    """

    x: Value
    y: Value
    radius: Value
    color: Value
    alpha: Value
    angle: Value
    flip: Value
    shape: Value


class Picture(NamedTuple):
    """Painted in this order. The arrays may be reused by the next `draw`."""

    # Rows of straight RGBA, stretched over the field.
    image: NDArray[np.uint8] | None
    segments: list[Segments]
    points: list[Points]
    sprites: Sequence[Sprites] = ()
    # As `read_shapes` gives them.
    shapes: tuple[str, ...] = ()


class Sketch:
    """Collects a picture. Each argument is a number or an array; a colour is RGB or rows of it."""

    def __init__(self, ink: Color, warm: Color) -> None:
        self.ink, self.warm = ink, warm
        self.picture = Picture(None, [], [])

    def points(
        self,
        x: ArrayLike,
        y: ArrayLike,
        radius: ArrayLike,
        color: ArrayLike,
        alpha: ArrayLike = 1.0,
        softness: float = 0.0,
    ) -> None:
        x, y, radius, packed, alpha = columns(x, y, radius, _packed(color), alpha)
        self.picture.points.append(Points(x, y, radius, packed, alpha, softness))

    def segments(
        self,
        x0: ArrayLike,
        y0: ArrayLike,
        x1: ArrayLike,
        y1: ArrayLike,
        width: ArrayLike,
        color: ArrayLike,
        alpha: ArrayLike = 1.0,
        end_alpha: ArrayLike | None = None,
    ) -> None:
        ends = alpha, alpha if end_alpha is None else end_alpha
        self.picture.segments.append(
            Segments(*columns(x0, y0, x1, y1, width, _packed(color), *ends))
        )

    def sprites(
        self,
        x: ArrayLike,
        y: ArrayLike,
        radius: ArrayLike,
        color: ArrayLike,
        alpha: ArrayLike = 1.0,
        angle: ArrayLike = 0.0,
        flip: ArrayLike = 1.0,
        shape: object = "circle",
        index: ArrayLike | None = None,
    ) -> None:
        """`shape` is as the option. Of several, `index` picks one; without it they take turns."""
        shapes = read_shapes(shape)
        picks = 0 if index is None else index
        batch = Sprites(*columns(x, y, radius, _packed(color), alpha, angle, flip, picks))
        turns = np.arange(len(batch.x)) if index is None else batch.shape.astype(np.intp)
        known = self.picture.shapes
        known += tuple(name for name in dict.fromkeys(shapes) if name not in known)
        check_limit(len(known), MAX_SHAPES, "shapes")
        batch.shape[:] = np.take([known.index(name) for name in shapes], turns % len(shapes))
        self.picture = self.picture._replace(sprites=[*self.picture.sprites, batch], shapes=known)

    def image(self, pixels: NDArray[np.uint8]) -> None:
        self.picture = self.picture._replace(image=np.ascontiguousarray(pixels))


def columns(*values: ArrayLike) -> list[Floats]:
    """Broadcast against each other and flattened."""
    rows = np.empty((len(values), *np.broadcast(*values).shape), np.float32)
    for index, value in enumerate(values):
        rows[index] = value
    return list(rows.reshape(len(values), rows[0].size))


def _packed(color: ArrayLike) -> Value:
    channels = np.asarray(color, np.float32)
    return pack(channels[..., 0], channels[..., 1], channels[..., 2])
