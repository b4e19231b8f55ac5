"""A field's options. An entry here is all that markup, scripts, chapters and the manual need."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from ..core.program import Option
from ..engine.integrator import DAMPING, EDGES
from ..engine.population import SIZES
from ..forces.formations import FORMATIONS
from ..forces.sceneries import SCENERIES
from ..laws.effect import SPEED_LIMIT
from ..limits import MAX_PARTICLES_ON_GPU
from ..markup.params import STANDARD, Param
from ..render import LOOKS
from ..render.appearance import COLOR_BY
from ..render.lighting import BLENDS
from ..render.particles import TURNS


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
        Param(0, "particles", 0, MAX_PARTICLES_ON_GPU, (0, 20_000)),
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
_OF_A_PAGE = {
    "pointer": Option("forces", None, "forces that follow the pointer"),
    "pointer_strength": Option("number", None, "their strength", bounds=STANDARD["strength"]),
    "pointer_range": Option("number", None, "their range", bounds=STANDARD["range"]),
    "click": _choice("what a click does", ("none", "burst", "push")),
    "layer": _choice("behind or above the content", ("auto", "behind", "above")),
    "fps": _number(None, "the most frames a second", "", "fps", 1, 1e6, (10, 120)),
    "anchor": _choice("whether particles scroll with the content", ("viewport", "page")),
    "painter": _choice("how it is painted", ("auto", "webgl2", "canvas2d")),
    "engine": _choice("what moves the particles", ("auto", "cpu", "gpu")),
    "adaptive": Option("flag", True, "give up quality on a slow device"),
    "paused": Option("flag", False, "start paused"),
}
OPTIONS |= {name: option._replace(of_page=True) for name, option in _OF_A_PAGE.items()}
for _name in ("seed", "kernels", "painter", "engine", "adaptive", "paused"):
    OPTIONS[_name] = OPTIONS[_name]._replace(in_chapters=False)


class Options:
    """Each option's value is an attribute."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        vars(self).update(values)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"a field has no option {name}")

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"options cannot be assigned; call field.set({name}=...)")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Options) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).items()))

    def __repr__(self) -> str:
        given = (f"{n}={v!r}" for n, v in vars(self).items() if v != OPTIONS[n].default)
        return f"Options({', '.join(given)})"
