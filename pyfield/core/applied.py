"""The blocks of a body: one for its box, one for each of its forces, and one for its shape."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..limits import MAX_BODY_COLORS, MAX_SPECIES
from ..markup.colors import Color, pack_color
from ..markup.params import STANDARD
from .program import Force
from .store import ROWS, Array, Block, Store

Rect = tuple[float, float, float, float]

CONDITIONS = ("fast", "slow", "hot", "cool")
_PLACE = """x y half_width half_height origin_x origin_y radius0 radius1 radius2 radius3
left top right bottom words_x words_y shaped paired conditional load colors
own_red own_green own_blue"""
BOX_NUMBERS = {
    **dict.fromkeys((*_PLACE.split(), *CONDITIONS), 0.0),
    **{f"color{index}": 0.0 for index in range(MAX_BODY_COLORS)},
    **{f"affects{species}": 1.0 for species in range(MAX_SPECIES)},
    "own_red": -1.0,
}
# `colors` is 0 for opacities alone, 1 for dots in the field's colours and 2 for dots in its own.
# The frame is in shares of the body's box, and has no width if the shape is fitted into that.
_OF_A_SHAPE = "revision columns rows colors frame_left frame_top frame_width frame_height"
SHAPE_NUMBERS = {**ROWS, **dict.fromkeys(_OF_A_SHAPE.split(), 0.0)}
LEAST_BUFFER = 2**16
# A source keeps where it was at the step before `_next`.
_KEPT = ("_key", "_due", "_alive", "_x", "_y", "_next")
_OF_A_SOURCE = ("_amount", "_moved_x", "_moved_y")
DERIVED = ("strength", "range", "hx", "hy", "_inverse_range", "_reach", "_halo")
_OF_EVERY_FORCE = dict.fromkeys((*_KEPT, *DERIVED, *_OF_A_SOURCE, "_faults", "_gain"), 0.0)


class ForceSettings(NamedTuple):
    """A force with the values of its parameters. `given` names those that the author wrote."""

    force: Force
    values: Mapping[str, Any] = {}
    given: Sequence[str] = ()
    always_engaged: bool = False


class AppliedForce:
    """One force on one body. What it keeps outlives changes to the body's attributes."""

    def __init__(self, store: Store, force: Force, body: Any) -> None:
        self.force, self.body = force, body
        self.params = {**STANDARD, **force.params}
        numbers = {**_OF_EVERY_FORCE}
        for name in self.params:
            numbers[name] = numbers[f"_given_{name}"] = 0.0
        self.numbers = Block(store, force.name, {**numbers, **force.kept}, [*_KEPT, *force.kept])
        self.buffers = Block(store, "buffers", ROWS) if force.buffers else None
        self.engaged = False
        self.texts: tuple[tuple[str, Any], ...] = ()

    @property
    def reach(self) -> float:
        return float(self.numbers["_reach"])

    def take(self, settings: ForceSettings, engaged: bool) -> str:
        """Gives a text that is the same whenever the numbers that follow from these are."""
        self.engaged = engaged or settings.always_engaged
        texts, plain = [], []
        for name, param in self.params.items():
            value = settings.values.get(name, param.default)
            if param.read:
                texts.append((name, value))
            elif not self.force.needs_python:
                self.numbers.update({name: value, f"_given_{name}": name in settings.given})
                plain.append(value)
        self.texts, self.numbers["_gain"] = tuple(texts), 1
        return f"{self.engaged} {plain}"


def color_numbers(colors: Sequence[Color]) -> dict[str, float]:
    packed = {f"color{index}": pack_color(color) for index, color in enumerate(colors)}
    return {**packed, "colors": len(colors)}


def write_box(
    box: Block,
    rect: Sequence[float],
    radii: Sequence[float],
    origin: Sequence[float] | None,
    reach: float,
    boxed: bool,
) -> Sequence[float]:
    """Gives the left, top, right and bottom of where its forces act.

    `origin` is the middle of its words, and may go on with their width and height.
    """
    left, top, width, height = rect
    centre = left + width / 2, top + height / 2
    x, y = (origin or centre)[:2]
    words = origin[2:] if origin and len(origin) > 2 else (width, height)
    if boxed:
        around = min(left, x), min(top, y), max(left + width, x), max(top + height, y)
    else:
        around = x, y, x, y
    bounds = around[0] - reach, around[1] - reach, around[2] + reach, around[3] + reach
    fitted = [min(radius, width / 2, height / 2) for radius in radii]
    box.array[:14] = *centre, width / 2, height / 2, x, y, *fitted, *bounds
    box.update({"words_x": words[0] / 2, "words_y": words[1] / 2})
    return bounds


def write_shape(
    shape: Block, rgba: Array, columns: int, within: Sequence[float] | None, colors: int
) -> None:
    """`rgba` has four numbers for each pixel, in rows from the top."""
    if len(rgba) > shape["capacity"]:
        shape.set_capacity(len(rgba))
    shape.column("pixels")[: len(rgba)] = rgba
    rows = len(rgba) // max(4 * columns, 1)
    shape.update({"revision": shape["revision"] + 1, "columns": columns, "rows": rows})
    shape["colors"] = colors if rows else 0
    for side, share in zip(("left", "top", "width", "height"), within or [0] * 4, strict=True):
        shape[f"frame_{side}"] = share
