"""Read the options of `confetti`, which are canvas-confetti's."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..errors import PyfieldError, about
from ..limits import MAX_BODY_COLORS
from ..markup.attributes import as_keyword
from ..markup.colors import read_colors
from ..markup.params import Param
from ..markup.shapes import read_shapes
from ..markup.values import is_list, quote, read_choice, read_count, read_flag
from .program import Force

NUMBERS = ("angle", "spread", "start_velocity", "decay", "gravity", "drift", "ticks", "scalar")
ALIASES = {"count": "particle_count", "velocity": "start_velocity", "scale": "scalar"}
ALIASES |= {"color": "colors", "colours": "colors", "shape": "shapes"}
DEFAULTS = {
    "particle_count": 50,
    # As shares of the field's width and height.
    "origin": (0.5, 0.5),
    "colors": read_colors("#26ccff #a25afd #ff5e7e #88ff5a #fcff42 #ffa62d #ff36ff"),
    "shapes": ("square", "circle"),
}
_SHARE = Param(0.5, "share", -100, 100)


def read_confetti(force: Force, options: Mapping[str, Any]) -> dict[str, Any]:
    readers: dict[str, Any] = {
        **{name: force.params[name].parse for name in NUMBERS},
        "particle_count": read_count,
        "origin": _read_origin,
        "flat": read_flag,
        "colors": lambda value: read_colors(value, MAX_BODY_COLORS),
        "shapes": read_shapes,
        # These are the page's to see to.
        "z_index": str,
        "disable_for_reduced_motion": str,
    }
    read = {**DEFAULTS, "ticks": force.params["ticks"].default}
    for written, value in options.items():
        name = read_choice(as_keyword(written), [*readers, *ALIASES], "confetti option", 0.7)
        name = ALIASES.get(name, name)
        try:
            read.update({} if value is None else {name: readers[name](value)})
        except PyfieldError as error:
            raise about(written, error) from None
    return read


def _read_origin(value: Any) -> tuple[float, float]:
    if isinstance(value, Mapping):
        for key in value:
            read_choice(key, "xy", "part of an origin")
        value = value.get("x", 0.5), value.get("y", 0.5)
    parts = value.replace(", ", " ").split() if isinstance(value, str) else value
    if not is_list(parts) or len(parts) != 2:
        raise PyfieldError(f"{quote(value)} is not x and y, as shares of the width and the height")
    return _SHARE.parse(parts[0]), _SHARE.parse(parts[1])
