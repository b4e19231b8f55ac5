"""A field's options: one table, from which they are read, described and turned into numbers."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..engine.integrator import DAMPING, EDGES
from ..engine.population import SIZES
from ..errors import PyfieldError
from ..forces.formations import FORMATIONS
from ..forces.sceneries import SCENERIES
from ..laws.declarations import registry
from ..laws.effect import SPEED_LIMIT, pack
from ..laws.params import Param
from ..limits import MAX_COORDINATE, MAX_PARTICLES, check_limit
from ..markup.attributes import as_keyword
from ..markup.colormaps import read_colormap
from ..markup.colors import read_color, read_colors
from ..markup.shapes import read_shapes
from ..markup.values import clean, quote, read_choice, read_flag, read_length, read_whole
from ..render import LOOKS
from ..render.appearance import COLOR_BY
from ..render.lighting import BLENDS
from ..render.particles import TURNS, upright_mask


class Option(NamedTuple):
    """A default of None is automatic. `number` names where in a block its value goes."""

    type: str
    default: Any
    about: str
    number: str = ""
    bounds: Param = Param(0)
    choices: Collection[str] = ()

    def read(self, value: object) -> Any:
        if (
            self.default is None
            and isinstance(value, str)
            and value.strip().lower() in ("", "auto")
        ):
            return None
        return _READERS[self.type](self, value)

    def numbers(self, value: Any) -> Iterator[tuple[str, float]]:
        name = self.number
        if self.type == "range":
            low, high = value or self.bounds.default
            yield from {
                f"{name}_low": low,
                f"{name}_high": high,
                f"{name}_given": bool(value),
            }.items()
        elif self.type in ("colors", "colormap"):
            yield from ((f"{name}{i}", pack(*color)) for i, color in enumerate(value or ()))
            yield f"{name}s", len(value or ())
        elif self.type in ("choice", "column"):
            yield name, list(self.choices).index(value) if value in self.choices else 0
        elif self.type == "shapes":
            yield name, len(value or ())
            yield f"{name}_upright", upright_mask(value or ())
        else:
            yield name, pack(*value) if self.type == "color" else -1 if value is None else value


def _number(default: float | None, about: str, number: str, *bounds: Any) -> Option:
    return Option("number", default, about, number, Param(0, *bounds))


def _choice(about: str, choices: Collection[str], number: str = "") -> Option:
    return Option("choice", next(iter(choices)), about, number, choices=choices)


OPTIONS = {
    "scenery": Option("choice", None, "a ready-made set of options", choices=SCENERIES),
    "count": Option(
        "count",
        None,
        "how many particles",
        "field.wanted",
        Param(0, "particles", 0, MAX_PARTICLES, (0, 20_000)),
    ),
    "count_factor": _number(
        1.0, "a factor on the automatic count", "field.amount", "", 0, 40, (0, 4)
    ),
    "seed": Option("seed", 0, "the same seed and inputs give the same run"),
    "formation": _choice("the ambient motion", FORMATIONS),
    "render": _choice("the look", LOOKS, "style.look"),
    "color": Option("colors", None, "one colour or several", "style.color"),
    "dark_color": Option("colors", None, "the colours on a dark background", "style.dark_color"),
    "size": Option(
        "range", None, "the radius", "field.size", Param(SIZES, "px", 0.01, 200, (0.5, 24))
    ),
    "opacity": Option("range", None, "from 0 to 1", "style.opacity", Param((1, 1), "share", 0, 1)),
    "speed": _number(1.0, "a factor on the field's time", "", "", 0, 10, (0, 3)),
    "shape": Option(
        "shapes", None, "built-in shapes, characters, emoji or url(...)", "style.shapes"
    ),
    "turn": _choice("how shapes turn", TURNS, "style.turn"),
    "glow": _number(None, "the share of dots that glow", "style.glow", "share", 0, 1),
    "twinkle": _number(None, "how deeply they twinkle", "style.twinkle", "share", 0, 1),
    "trail": _number(None, "how long a path takes to fade", "style.trail", "s", 0, 10, (0, 5)),
    "bloom": _number(None, "how far a crowd's light spreads", "style.bloom", "share", 0, 3, (0, 2)),
    "blend": _choice("add for light, normal for ink", BLENDS, "style.blending"),
    "depth": _number(0.0, "how much near and far differ", "field.depth", "share", 0, 1),
    "parallax": _number(
        0.0, "how far the pointer and the scroll shift them", "field.parallax", "share", 0, 1
    ),
    "warmth": _number(
        1.0, "how much heat and speed change a colour", "style.warmth", "share", 0, 1
    ),
    "link_distance": _number(
        None, "the longest link", "style.link_distance", "px", 1, 2000, (20, 250)
    ),
    "link_width": _number(0.9, "the width of a link", "style.link_width", "px", 0, 50, (0.25, 4)),
    "link_color": Option("colors", None, "the colour of links, or several", "style.link_color"),
    "link_opacity": _number(None, "of the shortest links", "style.link_opacity", "share", 0, 1),
    "color_by": Option(
        "column", "none", "what picks the colour", "style.color_by", choices=COLOR_BY
    ),
    "colormap": Option("colormap", None, "a name such as viridis, or colours", "style.colormap"),
    "color_range": Option(
        "range",
        None,
        "the values at the colormap's ends",
        "style.color_range",
        Param((0, 1), usual=(0, 12)),
    ),
    "damping": _number(
        DAMPING,
        "the share of its speed that a particle keeps each step",
        "field.damping",
        "share",
        0,
        1,
        (0.8, 1),
    ),
    "max_speed": _number(
        SPEED_LIMIT, "the speed limit, per step", "field.max_speed", "px", 0.001, 1e6, (1, 40)
    ),
    "edges": _choice("what the field's edges do", EDGES),
    "background": Option("color", (255, 255, 255), "the colour behind it", "field.background"),
    "inspect": Option("flag", False, "draw each body's box, range and forces"),
    "kernels": Option("flag", True, "off runs every force in numpy"),
}
_WHAT = {"render": "look", "edges": "kind of edge", "turn": "way to turn"}


class Options:
    """Each option is an attribute. What is given wins over the scenery's."""

    def __init__(self, given: Mapping[str, Any] | None = None) -> None:
        self._given = dict(given or {})
        scenery = SCENERIES.get(self._given.get("scenery", ""))
        ready_made = read_options(scenery.options) if scenery else {}
        if "color" in self._given:
            ready_made = {k: v for k, v in ready_made.items() if k not in OF_COLOR}
        self._values = {name: option.default for name, option in OPTIONS.items()}
        self._values |= ready_made | self._given

    def __getattr__(self, name: str) -> Any:
        if name not in OPTIONS:
            raise AttributeError(f"a field has no option {name}")
        return self._values[name]

    def __setattr__(self, name: str, value: object) -> None:
        if name in OPTIONS:
            raise AttributeError(f"options cannot be assigned; call field.set({name}=...)")
        super().__setattr__(name, value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Options) and self._values == other._values

    def __hash__(self) -> int:
        return hash(tuple(self._values.items()))

    def __repr__(self) -> str:
        return f"Options({', '.join(f'{name}={value!r}' for name, value in self._given.items())})"

    def changed(self, given: Mapping[str, object]) -> Options:
        """None restores a default. A mistake raises before anything is used."""
        merged = self._given | read_options(given)
        return Options({name: value for name, value in merged.items() if value is not None})

    def numbers(self) -> Iterator[tuple[str, float]]:
        for name, option in OPTIONS.items():
            if option.number:
                yield from option.numbers(self._values[name])


# A scenery's ways of colouring, which would hide a `color` that is given beside it.
OF_COLOR = ("dark_color", "color_by", "colormap")


def read_options(given: Mapping[str, object]) -> dict[str, Any]:
    values = {}
    for written, value in given.items():
        name = read_choice(as_keyword(written), OPTIONS, "option", likeness=0.7)
        try:
            option = OPTIONS[name]._replace(about=_WHAT.get(name, name))
            is_off = name == "scenery" and clean(value) == "none"
            values[name] = None if value is None or is_off else option.read(value)
        except PyfieldError as error:
            raise type(error)(f"{name}: {error}") from None
    return values


def read_count(value: object) -> int:
    count = read_whole(value)
    if count < 0:
        raise PyfieldError(f"{quote(value)} is negative")
    check_limit(count, MAX_PARTICLES, "particles")
    return count


def read_side(value: object, name: str) -> float:
    side = read_length(value)
    if not 0 <= side <= MAX_COORDINATE:
        raise PyfieldError(f"{name} must be from 0 to {MAX_COORDINATE:,.0f} px, not {quote(value)}")
    # A collapsed container has no area, but must be able to open again.
    return max(side, 1.0)


def _read_range(option: Option, value: object) -> tuple[float, float]:
    """One number, or two such as `1 3`, `1-3`, `1..3` or `1, 3`."""
    ends = value
    if not isinstance(value, list | tuple | np.ndarray):
        text = re.sub(r"(?<=\d) (?=px|%)", "", clean(value).strip("()[] "))
        ends = re.split(r" ?(?:\.\.+|;|, | to ) ?|(?<=[\d%x])-(?=[\d.])| - | ", text)
        if len(ends) == 1 and clean(value).startswith(("[", "(")):
            ends = text.split(",")
        elif len(ends) == 2 and text.endswith("%") and re.fullmatch(r"[1-9]\d+", ends[0]):
            ends[0] += "%"
        elif len(ends) == 1 and re.fullmatch(r"[1-9]\d*,[1-9]\d*", text):
            apart, decimal = text.replace(",", " "), text.replace(",", ".")
            raise PyfieldError(f'{quote(value)} is ambiguous; write "{apart}" or {decimal}')
    if not isinstance(ends, list | tuple | np.ndarray) or len(ends) not in (1, 2):
        raise PyfieldError(f'{quote(value)} is not a number or a range such as "1 3"')
    return option.bounds.parse(ends[0]), option.bounds.parse(ends[-1])


def _read_number(option: Option, value: object) -> float:
    """A look's share, such as `glow`, may also be switched on or off."""
    if option.bounds.unit in ("share", "s") and option.number != "field.damping":
        value = _SWITCHES.get(clean(value), value)
    return float(option.bounds.parse(value))


_SWITCHES = {"true": 1, "on": 1, "yes": 1, "false": 0, "off": 0, "no": 0, "none": 0}


def _read_column(option: Option, value: object) -> str:
    columns = [name for name, column in registry.columns.items() if column.bounds]
    own = [name for name in columns if not registry.columns[name].built_in]
    written = str(value).strip()
    return written if written in columns else read_choice(value, [*option.choices, *own], "value")


_READERS: dict[str, Callable[[Option, Any], Any]] = {
    "count": lambda _, value: read_count(value),
    "seed": lambda _, value: value if isinstance(value, int) else read_whole(value),
    "number": _read_number,
    "range": _read_range,
    "choice": lambda option, value: read_choice(value, option.choices, option.about),
    "column": _read_column,
    "color": lambda _, value: read_color(value),
    "colors": lambda _, value: read_colors(value),
    "colormap": lambda _, value: read_colormap(value),
    "shapes": lambda _, value: read_shapes(value),
    "flag": lambda _, value: read_flag(value),
}
