"""`@look`: a function from the particles, as they are drawn, to the marks that are painted."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any, overload

import numpy as np

from ..compiler.graph import NotTraceable, Value
from ..compiler.kernel import Results, Source, is_tracing, whole_index
from ..compiler.symbols import node_of
from ..engine.store import MOST_LINKS
from ..errors import PyfieldError
from ..laws.declarations import Traced, read_state, registry
from ..laws.effect import pack
from ..laws.lifting import blamed
from ..laws.views import ColumnView, no_such
from ..markup.colors import read_color
from ..markup.values import quote, read_choice
from .appearance import fraction
from .sketch import Density, Mark
from .style import ramp

_DRAWN = ("x", "y", "radius", "color", "alpha")
_MOST_LINKED = 1400
_NOWHERE = np.float32(-1e5)

LOOKS: dict[str, Look] = {}
# Looks that are drawn beside any other while a force is at work.
OF_FORCES: dict[str, Look] = {}


class Look(Traced):
    """The keywords are those of `@look`.

    over      "particles" calls `function(p, style)` elementwise, "arrays" does so without
              compiling, and "links" calls `function(p, q, style)` for each link
    dots      whether the particles themselves are drawn over it
    state     values that each particle keeps for it
    follow    `follow(p)` gives new values for that state after every step
    force     it is no choice of `render`, and is drawn whenever the force of this name is at work
    """

    def __init__(
        self,
        function: Callable[..., Any],
        *,
        name: str | None = None,
        over: str = "particles",
        dots: bool = True,
        state: Mapping[str, float] | None = None,
        follow: Callable[..., Any] | None = None,
        force: str = "",
    ) -> None:
        super().__init__(function)
        self.name = (name or function.__name__).lower()
        self.over = read_choice(over, ("particles", "links", "arrays"), "kind of look")
        self.dots, self.force = dots, force
        self.follow = follow and Traced(follow)
        self.summary = " ".join((function.__doc__ or "").split("\n\n")[0].split())
        registry.columns |= read_state(state, self)

    def marks(self, source: Source) -> list[Any]:
        """Each is `Points`, `Segments`, `Sprites`, or rows of RGBA to stretch over the field."""
        if self.over == "arrays" and is_tracing():
            raise NotTraceable("it works on whole arrays")
        ends = ("_link_own", "_link_other") if self.over == "links" else ("",)
        views = [DrawnView(source, end, self) for end in ends]
        with blamed(self, self.function):
            found = self(*views, StyleView(source))
            marks = [found] if isinstance(found, Mark | np.ndarray) else list(found or ())
            return [_with_packed_color(mark) for mark in marks]


def _with_packed_color(mark: Any) -> Any:
    if not isinstance(mark, Mark):
        if is_tracing() or not (isinstance(mark, np.ndarray) and mark.shape[2:] == (4,)):
            raise TypeError(
                "a look returns Points, Segments, Sprites, rows of RGBA or a list of those"
            )
        return mark
    if isinstance(mark, Density):
        return mark
    color: Any = read_color(mark.color) if isinstance(mark.color, str) else mark.color
    if isinstance(color, tuple | list):
        color = pack(*(np.clip(np.float32(1) * channel, 0, 255) for channel in color))
    return mark._replace(color=color)


@overload
def look(function: Callable[..., Any], /) -> Look: ...
@overload
def look(**options: Any) -> Callable[[Callable[..., Any]], Look]: ...
def look(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Declare a look, usable at once as `render`. `Look` lists the keywords."""

    def declare(function: Callable[..., Any]) -> Look:
        declared = Look(function, **options)
        name, known = declared.name, OF_FORCES if declared.force else LOOKS
        if not re.fullmatch(r"[^\W\d][\w-]*", name):
            raise PyfieldError(
                f'{quote(name)} cannot go in data-render; use @look(name="one-word")'
            )
        if name in known and known[name].built_in:
            raise PyfieldError(f'"{name}" is a built-in look; call yours "my_{name}", say')
        known[name] = declared
        registry.revision += 1
        return declared

    return declare if function is None else declare(function)


class DrawnView(ColumnView):
    """`p` in a look: `x`, `y`, `radius`, `color` and `alpha` as drawn, and every column."""

    def __init__(self, source: Source, end: str, reader: Look) -> None:
        super().__init__(_LinkEnd(source, end) if end else source, reader)

    @property
    def links(self) -> Value:
        """How many it has, in a look over links."""
        return self._own(self._source.column("_degree"), "degree")

    def among(self, most: Value) -> Value:
        """A mask of about that many particles at most, and the same ones from frame to frame."""
        return _among(self._source, most)

    def __getattr__(self, name: str) -> Value:
        if name in _DRAWN:
            return self._own(self._source.column(f"_drawn_{name}"), name)
        return super().__getattr__(name)


class _LinkEnd:
    def __init__(self, source: Source, end: str) -> None:
        self.number, self.lookup, self.python = source.number, source.lookup, source.python
        self._rows = source.column(end)

    def column(self, name: str) -> Value:
        return self.lookup(name, self._rows)


def _among(source: Source, most: Value) -> Value:
    return fraction(source.column("seed") * 389) * source.number("field.count") < most


class StyleView:
    """`style`: the field's `width`, `height`, `count` and `step`, options such as `link_width`,
    and `ink` and `warm`, two colours that read on the background."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def ramp(self, level: Value) -> Value:
        """The colour at that place, from 0 to 1, of the colormap or of cool to hot."""
        return ramp(self._source, level)

    def link_color(self, share: Value) -> Value:
        """One of the colours of that option, for a share from 0 to 1."""
        count = np.maximum(self.link_colors, 1)
        return self._source.lookup("style.link_color0", whole_index(share * count, count))

    @property
    def pointer(self) -> tuple[Value, Value]:
        """Where it is in the field, or far outside it while there is none."""
        number = self._source.number
        there = number("field.has_pointer") > 0
        x, y = (np.where(there, number(f"field.pointer_{axis}"), _NOWHERE) for axis in "xy")
        return x, y

    @property
    def scroll(self) -> tuple[Value, Value]:
        """How far the page has scrolled since the field began."""
        return self._source.number("field.scroll_x"), self._source.number("field.scroll_y")

    def flow(self) -> Any:
        """A `Lattice` over the field, and the velocity at its nodes."""
        return self._source.python("style.flow").measure()

    @property
    def link_distance(self) -> Value:
        spacing = np.sqrt(self.width * self.height / np.clip(self.count, 1, _MOST_LINKED))
        given = self._source.number("style.link_distance")
        return np.where(given < 0, np.minimum(1.55 * spacing, 140), given)

    def __getattr__(self, name: str) -> Value:
        if name not in _STYLE:
            raise no_such("the style has", name, [*_STYLE, *_OF_STYLE], "")
        return self._source.number(_STYLE[name])


_IN_FIELD = "width height count step size_given depth leaning_x leaning_y"
_IN_STYLE = """warm warmth link_width link_opacity link_colors glow shapes shapes_upright turn
blend adds hairlines"""
_OF_STYLE = ("link_distance", "pointer", "scroll", "ramp", "flow")
_STYLE = {name: f"field.{name}" for name in _IN_FIELD.split()}
_STYLE |= {name: f"style.{name}" for name in _IN_STYLE.split()}
_STYLE["ink"] = "style.cool0"


def link_candidates(source: Source) -> Results:
    """A long link distance joins fewer particles, so that the links stay few enough to paint."""
    style = StyleView(source)
    affordable = np.sqrt(MOST_LINKS / 4 * style.width * style.height) / style.link_distance
    joins = _among(source, np.minimum(affordable, _MOST_LINKED)) & (
        source.column("_drawn_alpha") > 0
    )
    places = {f"_near_{axis}": source.column(f"_drawn_{axis}") for axis in "xy"}
    return Results({**places, "_near": np.where(joins, style.link_distance, 0), "_degree": 0})


def mark_columns(source: Source, look: Look) -> list[tuple[Mark, dict[str, Value]]]:
    """While tracing: each mark with the names of columns in it, and what to write to new ones."""
    found = []
    prefix = f"_{'link' if look.over == 'links' else 'mark'}_{look.name}"
    for index, mark in enumerate(look.marks(source)):
        names: dict[str, Any] = {}
        writes = {}
        for field, value in mark._asdict().items():
            if field in mark._field_defaults:
                names[field] = float(value)
            elif (node := node_of(value)).op == "variable" and node.value.startswith("_drawn_"):
                names[field] = node.value
            else:
                names[field] = f"{prefix}_{index}_{field}"
                writes[names[field]] = value
        found.append((type(mark)(**names), writes))
    return found


def marks(source: Source, look: Look) -> Results:
    return Results({n: v for _, writes in mark_columns(source, look) for n, v in writes.items()})


def following(source: Source, follow: Traced, look: Look) -> Results:
    with blamed(look, follow.function):
        state = dict(follow(ColumnView(source, follow)))
        for name in state:
            if name not in registry.columns or registry.columns[name].owner != look.name:
                raise NameError(f'the look has no state "{name}"; declare it in state=')
        return Results({name: value + 0 * source.column("seed") for name, value in state.items()})
