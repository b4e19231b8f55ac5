"""Lay pictures of one field over each other, each with a share of the opacity."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..markup.shapes import MAX_SHAPES
from .sketch import KINDS, Picture


def faded(picture: Picture, share: float) -> Picture:
    """A copy, since the next drawing reuses the arrays."""

    def copy(mark: Any) -> Any:
        columns = {n: v for n, v in mark._asdict().items() if isinstance(v, np.ndarray)}
        return mark._replace(
            **{n: v * np.float32(share if "alpha" in n else 1) for n, v in columns.items()}
        )

    image = picture.image
    if image is not None:
        image = (image * (1, 1, 1, share)).astype(np.uint8)
    marks: Any = {kind: [copy(mark) for mark in getattr(picture, kind)] for kind in KINDS}
    light = picture.light._replace(bloom=picture.light.bloom * share)
    return picture._replace(image=image, light=light, **marks)


def joined(under: Picture, over: Picture) -> Picture:
    shapes = list(dict.fromkeys(over.shapes + under.shapes))[:MAX_SHAPES]

    def sprites(picture: Picture) -> list[Any]:
        places = [shapes.index(shape) if shape in shapes else -1 for shape in picture.shapes]
        table = np.array([*places, -1], np.float32)
        return [
            mark._replace(shape=table[np.clip(mark.shape, -1, len(places)).astype(np.intp)])
            for mark in picture.sprites
        ]

    return Picture(
        _mixed(under.image, over.image),
        under.segments + over.segments,
        under.points + over.points,
        sprites(under) + sprites(over),
        tuple(shapes),
        [*under.strokes, *over.strokes],
        [*under.density, *over.density],
        over.light._replace(
            trail=max(under.light.trail, over.light.trail),
            bloom=under.light.bloom + over.light.bloom,
        ),
    )


def _mixed(a: NDArray[np.uint8] | None, b: NDArray[np.uint8] | None) -> NDArray[np.uint8] | None:
    """A picture has one image. The result has the size of `b`."""
    if a is None or b is None:
        return b if a is None else a
    rows, columns = (
        np.arange(new) * old // new for old, new in zip(a.shape[:2], b.shape, strict=False)
    )
    first, second = a[rows][:, columns].astype(np.float32), b.astype(np.float32)
    alpha = first[..., 3:] + second[..., 3:]
    mix = first + (second - first) * (second[..., 3:] / np.maximum(alpha, 1))
    return np.dstack((mix[..., :3], np.minimum(alpha, 255))).astype(np.uint8, order="C")
