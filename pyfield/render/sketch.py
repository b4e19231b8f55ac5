"""The marks that every look is made of, and that every painter can draw.

A mark's fields are columns, with a value for each one to draw, and then its settings, which have
defaults and are plain numbers. One that `covers` is ink under any `blend`, and has no bloom.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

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
    covers: float = 0.0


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
    covers: float = 0.0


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
    covers: float = 0.0


class Strokes(NamedTuple):
    """The ways that particles went in the latest step. Their light stays, and fades as a trail."""

    x0: Value
    y0: Value
    x1: Value
    y1: Value
    width: Value
    color: Value
    alpha: Value


class Density(NamedTuple):
    """A map of how many discs lie on each place, blurred over about `spread` pixels.

    It is clear up to a density of `low`, has its full opacity from `high`, and its colour goes
    along the ramp as the density rises.
    """

    x: Value
    y: Value
    radius: Value
    alpha: Value
    spread: float = 16.0
    low: float = 0.0
    high: float = 4.0


Mark = Points | Segments | Sprites | Strokes | Density


class Light(NamedTuple):
    """What a painter must know of a picture besides its marks. `LIGHT` says where each is kept."""

    # The steps that a stroke takes to fade.
    trail: float = 0.0
    bloom: float = 0.0
    # Whether marks add up as light does, or else cover one another as ink does.
    adds: float = 0.0
    # The field's step, and how far into it the picture is.
    step: float = 0.0
    blend: float = 1.0
    # How far a scroll has carried the particles, in all.
    shifted_x: float = 0.0
    shifted_y: float = 0.0
    # Packed colours along the ramp.
    ramp0: float = 0.0
    ramp1: float = 0.0
    ramp2: float = 0.0
    ramp3: float = 0.0
    ramp4: float = 0.0
    ramp5: float = 0.0
    ramp6: float = 0.0
    ramp7: float = 0.0


LIGHT = {name: f"style.{name}" for name in Light._fields} | {
    "trail": "style.trail_steps",
    "bloom": "style.bloom_gain",
    "step": "field.step",
}


class Picture(NamedTuple):
    """The arrays may be reused by the next `draw`."""

    # Rows of straight RGBA, stretched over the field, under all the marks.
    image: NDArray[np.uint8] | None
    segments: list[Segments]
    points: list[Points]
    sprites: Sequence[Sprites] = ()
    # As `read_shapes` gives them.
    shapes: tuple[str, ...] = ()
    strokes: Sequence[Strokes] = ()
    density: Sequence[Density] = ()
    light: Light = Light()

    def marks(self) -> Iterator[Mark]:
        """In the order that they are painted."""
        for kind in KINDS:
            yield from getattr(self, kind)


KINDS = ("density", "strokes", "segments", "points", "sprites")


def kind_of(mark: Mark) -> str:
    """The name of its place in a picture, and of the painter's method for it."""
    return type(mark).__name__.lower()


def parts(mark: Mark) -> tuple[tuple[Any, ...], tuple[float, ...]]:
    """Its columns, and its settings."""
    count = len(mark) - len(mark._field_defaults)
    return mark[:count], mark[count:]


class Sketch:
    """Collects marks of ink. Arguments are numbers or arrays; a colour is RGB or rows of it."""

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
        self.picture.points.append(Points(x, y, radius, packed, alpha, softness, covers=1))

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
        batch = Segments._make([*columns(x0, y0, x1, y1, width, _packed(color), *ends), 1])
        self.picture.segments.append(batch)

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
        batch = Sprites._make(
            [*columns(x, y, radius, _packed(color), alpha, angle, flip, picks), 1]
        )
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
