"""Read the options of `confetti`, which are canvas-confetti's."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..errors import PyfieldError
from ..forces.confetti import COLORS, SHAPES, confetti
from ..laws.params import Param
from ..markup.attributes import as_keyword
from ..markup.colors import Color, read_colors
from ..markup.shapes import read_shapes
from ..markup.values import quote, read_choice, read_flag
from .options import read_count

NUMBERS = ("angle", "spread", "start_velocity", "decay", "gravity", "drift", "ticks", "scalar")
ALIASES = {"count": "particle_count", "velocity": "start_velocity", "scale": "scalar"}
ALIASES |= {"color": "colors", "colours": "colors", "shape": "shapes"}
# canvas-confetti's options for its own canvas and for what a page sees to.
OF_THE_PAGE = ("z_index", "disable_for_reduced_motion")
DEFAULT_COUNT = 50
_SHARE = Param(0.5, "share", -100, 100)


class Confetti(NamedTuple):
    count: int  # type: ignore[assignment]
    # As shares of the field's width and height.
    origin: tuple[float, float]
    colors: tuple[Color, ...]
    shapes: tuple[str, ...]
    numbers: dict[str, float]


def read_confetti(options: Mapping[str, Any]) -> Confetti:
    readers: dict[str, Any] = {name: confetti.params[name].parse for name in NUMBERS}
    readers |= {"particle_count": read_count, "origin": _read_origin, "flat": read_flag}
    readers |= {"colors": read_colors, "shapes": read_shapes, **dict.fromkeys(OF_THE_PAGE, str)}
    read: dict[str, Any] = {}
    for written, value in options.items():
        name = read_choice(
            as_keyword(written), [*readers, *ALIASES], "confetti option", likeness=0.7
        )
        name = ALIASES.get(name, name)
        try:
            read |= {} if value is None else {name: readers[name](value)}
        except PyfieldError as error:
            raise type(error)(f"{written}: {error}") from None
    return Confetti(
        read.get("particle_count", DEFAULT_COUNT),
        read.get("origin", (0.5, 0.5)),
        read.get("colors") or read_colors(COLORS),
        read.get("shapes", SHAPES),
        {name: float(read[name]) for name in (*NUMBERS, "flat") if name in read},
    )


def _read_origin(value: Any) -> tuple[float, float]:
    if isinstance(value, Mapping):
        for key in value:
            read_choice(key, "xy", "part of an origin")
        value = value.get("x", 0.5), value.get("y", 0.5)
    parts = value.replace(", ", " ").split() if isinstance(value, str) else value
    if not isinstance(parts, list | tuple) or len(parts) != 2:
        raise PyfieldError(f"{quote(value)} is not x and y, as shares of the width and the height")
    return _SHARE.parse(parts[0]), _SHARE.parse(parts[1])
