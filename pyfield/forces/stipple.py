"""A body's shape as an even pattern of dots, fine enough for its thinnest strokes.

The dots are the nodes of a lattice of triangles that the shape covers. Nodes are numbered down each
column in turn, so from left to right.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..laws import BodyView, Effect, Pair, Value, noise, pack

# In pixels.
_FINEST, _COARSEST = 1.5, 4.2
_DOTS_ACROSS_A_STROKE = 2.7
# The distance between rows, in a pattern of triangles with sides of 1.
_ROW = math.sqrt(3) / 2
_JITTER = 0.26
# Colours this close are the same one, as JPEG stores it.
_SAME = 24
_LEAST_CONTRAST = 40
# A node with less of the shape than this has no dot.
LEAST_COVER = 0.2

SUMS = "clear rim plain_rim marked area squares cubes edges covered contrast".split()  # noqa: SIM905
KEPT = {"has_ground": 0, "spacing": 0, "nodes": 0}


def _pixel_at(index: Value, body: BodyView) -> Pair:
    row = np.floor((index + 0.5) / np.maximum(body.shape.columns, 1))
    return index - row * body.shape.columns, row


def _differs(color: list[Value], other: tuple[Value, ...] | list[Value], by: float) -> Value:
    red, green, blue = (abs(a - b) for a, b in zip(color[:3], other[:3], strict=True))
    return np.maximum(np.maximum(red, green), blue) > by


def _opacity(body: BodyView, column: Value, row: Value) -> Value:
    pixel = body.shape.pixel(column, row)
    is_ground = (body.has_ground > 0) & ~_differs(pixel, body.shape.pixel(0, 0), _SAME)
    return np.where(is_ground, 0, pixel[3] * (1 / 255))


def survey_ground(index: Value, body: BodyView) -> Effect:
    shape, (column, row) = body.shape, _pixel_at(index, body)
    pixel = shape.pixel(column, row)
    rim = (column * row == 0) | (column == shape.columns - 1) | (row == shape.rows - 1)
    marked = _differs(pixel, shape.pixel(0, 0), _SAME)
    sums = {"clear": pixel[3] < 128, "rim": rim, "plain_rim": rim & ~marked, "marked": marked}
    return Effect(sums=sums)


def find_ground(body: BodyView) -> dict[str, Value]:
    """An opaque picture with one colour all round is a mark on a ground. Any other is a photo."""
    is_plain = (body.clear == 0) & (body.plain_rim > 0.9 * body.rim)
    return {"has_ground": is_plain & (body.marked > 0) & (body.shape.colors > 0)}


def survey_ink(index: Value, body: BodyView) -> Effect:
    """It also queues pixels, each as likely as it is opaque, for a shape of opacities alone."""
    column, row = _pixel_at(index, body)
    here, right, below = (_opacity(body, column + i, row + j) for i, j in ((0, 0), (1, 0), (0, 1)))
    stands_out = _differs(body.shape.pixel(column, row), body.field.background, _LEAST_CONTRAST)
    sums = {"area": here, "squares": here * here, "cubes": here * here * here}
    sums |= {"edges": abs(right - here) + abs(below - here), "covered": here > 0.1}
    sums["contrast"] = stands_out & (here > LEAST_COVER)
    return Effect(state={"queue": here > noise(index, 1.0), "listed": 0}, sums=sums)


def pixel_place(index: Value, body: BodyView, u: Value, v: Value) -> Pair:
    """A point within that pixel, from the centre of the box."""
    (column, row), (left, top, width, height) = _pixel_at(index, body), frame(body)
    across, down = (np.maximum(side, 1) for side in (body.shape.columns, body.shape.rows))
    return left + (column + u) * width / across, top + (row + v) * height / down


def frame(body: BodyView) -> tuple[Value, Value, Value, Value]:
    """The shape's left, top, width and height, from the centre of the box."""
    shape, width, height = body.shape, np.maximum(body.width, 1), np.maximum(body.height, 1)
    columns, rows = np.maximum(shape.columns, 1), np.maximum(shape.rows, 1)
    scale, is_placed = np.minimum(width / columns, height / rows), shape.frame_width > 0
    across = np.where(is_placed, shape.frame_width * width, columns * scale)
    down = np.where(is_placed, shape.frame_height * height, rows * scale)
    left = np.where(is_placed, (shape.frame_left - 0.5) * width, across / -2)
    return left, np.where(is_placed, (shape.frame_top - 0.5) * height, down / -2), across, down


def _peak(body: BodyView) -> Value:
    """About the greatest opacity, so that faint words get whole dots too."""
    return np.maximum(body.cubes / np.maximum(body.squares, 1e-9), 1e-3)


def _is_photo(body: BodyView) -> Value:
    """Its detail is in its colours, and its dots must leave no gaps to wash them out."""
    return body.area / _peak(body) > 0.7 * body.shape.columns * body.shape.rows


def fit_spacing(body: BodyView) -> dict[str, Value]:
    """It keeps the spacing from before if that will do, and then what is unchanged stays put."""
    _, _, width, height = frame(body)
    pixel = width * height / np.maximum(body.shape.columns * body.shape.rows, 1)
    stroke = 2 * body.area * np.sqrt(pixel) / np.maximum(body.edges, 1e-6)
    detail = np.sqrt(body.area / _peak(body) * pixel) / np.where(_is_photo(body), 75, 36)
    wanted = np.minimum(np.minimum(stroke / _DOTS_ACROSS_A_STROKE, detail), _COARSEST)
    capped = np.sqrt(body.covered * pixel / (_ROW * body.cap))
    # The whole lattice must fit the buffers, also in a huge box with little in it.
    room = body.buffer_length
    roomy = np.maximum(np.sqrt(2 * width * height / room), 12 * (width + height) / room)
    spacing = np.maximum(np.maximum(wanted, _FINEST), np.maximum(capped, roomy))
    keeps = (abs(body.spacing / spacing - 1) < 0.2) & (body.spacing >= np.maximum(capped, roomy))
    return {"spacing": np.where(keeps, body.spacing, spacing)}


class Dot(NamedTuple):
    x: Value
    y: Value
    radius: Value
    # Packed. -1 leaves a particle the field's colour.
    color: Value
    cover: Value


class Pattern:
    def __init__(self, body: BodyView) -> None:
        self._body, self.frame = body, frame(body)
        left, top, width, height = self.frame
        self._spacing = np.maximum(body.spacing, _FINEST)
        self._pitch = self._spacing * _ROW
        self._first = np.floor(left / self._spacing), np.floor(top / self._pitch)
        self._columns = np.ceil((left + width) / self._spacing) - self._first[0]
        self._rows = np.maximum(np.ceil((top + height) / self._pitch) - self._first[1], 1)
        self.nodes = self._columns * self._rows

    def node_at(self, x: Value, y: Value) -> Value:
        """The nearest, or -1 outside the lattice."""
        row = np.floor(y / self._pitch)
        column = np.rint(x / self._spacing - 0.25 - 0.5 * (row % 2)) - self._first[0]
        row = row - self._first[1]
        is_within = (row >= 0) & (row < self._rows) & (column >= 0) & (column < self._columns)
        return np.where(is_within, column * self._rows + row, -1)

    def dot(self, node: Value) -> Dot:
        body, spacing, (left, top, width, height) = self._body, self._spacing, self.frame
        column = np.floor((node + 0.5) / self._rows)
        column, row = column + self._first[0], node - column * self._rows + self._first[1]
        x, y = (column + 0.25 + 0.5 * (row % 2)) * spacing, (row + 0.5) * self._pitch
        u, v = (x - left) / width, (y - top) / height
        pixel = u * body.shape.columns, v * body.shape.rows
        is_within = (np.maximum(abs(u - 0.5), abs(v - 0.5)) < 0.5) & (node >= 0)
        cover = np.where(is_within, np.minimum(_opacity(body, *pixel) / _peak(body), 1), 0)
        a, b, c = (
            noise(noise(0.01 * row, 0.01 * column), stream) - 0.5 for stream in (1.0, 2.0, 3.0)
        )
        # Smaller dots along an edge smooth it, as in a halftone.
        size = np.where(_is_photo(body), 0.58 + 0.08 * c, 0.52 + 0.2 * c) * np.sqrt(cover)
        # A black icon from elsewhere would not show on a black page.
        shows = (body.shape.colors > 1) & ((body.shape.frame_width > 0) | (body.contrast > 0))
        color = np.where(shows, pack(*body.shape.pixel(*pixel)[:3]), -1)
        color = np.where(body.colors > 0, pack(*body.pick_color(noise(a, b))), color)
        return Dot(
            x + _JITTER * spacing * a, y + _JITTER * spacing * b, spacing * size, color, cover
        )
