"""`@look`: a function from the particles, as they are drawn, to the marks that are painted."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, overload

import numpy as np

from ..compiler.graph import NotTraceable, Value
from ..compiler.kernel import INDEX, Results, Source, is_tracing, whole_index
from ..compiler.noise import noise
from ..compiler.symbols import node_of
from ..errors import PyfieldError
from ..laws.declarations import Traced, read_state, registry
from ..laws.effect import pack, warn_if_fractions
from ..laws.grids import blended, lattice_of
from ..laws.lifting import blamed
from ..laws.pairs import search_columns
from ..laws.views import ColumnView, no_such
from ..markup.colors import read_color
from ..markup.values import quote, read_choice
from .appearance import fraction
from .sketch import Density, Mark, Sprites
from .style import ramp

_DRAWN = ("x", "y", "radius", "color", "alpha")
_NOWHERE = np.float32(-1e5)
# With no `link-distance`, a larger crowd has only this many of its particles joined.
_MOST_JOINED = 6000

# By the name that `render` gives.
LOOKS: dict[str, Look] = {}
# Those of the particles themselves, and those that are drawn while a force is at work.
OTHER_LOOKS: dict[str, Look] = {}


class Look(Traced):
    """The keywords are those of `@look`.

    over      "particles" calls `function(p, style)` elementwise, "arrays" does so without
              compiling, "links" calls `function(p, q, style)` for each link, and "flow" has a
              lattice of probes for `p`, whose velocity is the flow that the forces make
    dots      whether the particles themselves are drawn over it
    state     values that each particle keeps for it
    follow    `follow(p)` gives new values for that state after every step
    reach     over links, `reach(p, style)` is how far each particle links; 0 leaves it out
    force     it is no choice of `render`, and is drawn whenever a force that this names is at work
    always    with `force`: also beside a look that draws no dots
    checked   as for `@force`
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
        reach: Callable[..., Any] | None = None,
        force: str = "",
        always: bool = False,
        checked: bool = True,
    ) -> None:
        super().__init__(function, checked)
        self.name = (name or function.__name__).lower()
        self.over = read_choice(over, ("particles", "links", "flow", "arrays"), "kind of look")
        self.dots, self.force, self.always, self.needs_python = dots, force, always, ""
        self.follow = follow and Traced(follow, checked)
        self.reach = Traced(reach, checked) if reach else Traced(_usual_reach, False)
        self.summary = " ".join((function.__doc__ or "").split("\n\n")[0].split())
        registry.columns |= read_state(state, self)

    @property
    def rows(self) -> str:
        """The role whose rows it draws."""
        return "look" if self.over in ("links", "flow") else ""

    def marks(self, source: Source) -> list[Any]:
        """Each is a mark, or rows of RGBA to stretch over the field."""
        if self.over == "arrays" and is_tracing():
            raise NotTraceable("it works on whole arrays")
        sources: list[Source] = [_Probes(source) if self.over == "flow" else source]
        if self.over == "links":
            sources = [_LinkEnd(source, f"look/{end}") for end in ("own", "other")]
        with blamed(self, self.function):
            found = self(*(DrawnView(one, self) for one in sources), StyleView(source))
            marks = [found] if isinstance(found, Mark | np.ndarray) else list(found or ())
            return [_in_its_turn(_with_packed_color(mark), source) for mark in marks]


def _in_its_turn(mark: Any, source: Source) -> Any:
    """While one set of options fades into the next, each has a share and shapes of its own."""
    fade = source.number("style.fade")
    if not isinstance(mark, Mark):
        return mark * np.array([1, 1, 1, fade], np.float32)
    if isinstance(mark, Sprites):
        first = source.number("style.first_shape")
        mark = mark._replace(shape=np.where(np.less(mark.shape, 0), -1, np.add(mark.shape, first)))
    alphas = [name for name in mark._fields if name.startswith("alpha")]
    return mark._replace(**{name: np.multiply(getattr(mark, name), fade) for name in alphas})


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
        warn_if_fractions(color)
        color = pack(*(np.clip(np.float32(1) * channel, 0, 255) for channel in color))
    return mark._replace(color=color)


@overload
def look(function: Callable[..., Any], /) -> Look: ...
@overload
def look(**options: Any) -> Callable[[Callable[..., Any]], Look]: ...
def look(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Declare a look, usable at once as `render`. It replaces any look of the same name.

    `Look` lists the keywords.
    """

    def declare(function: Callable[..., Any]) -> Look:
        declared = Look(function, **options)
        if not re.fullmatch(r"[^\W\d][\w-]*", declared.name):
            raise PyfieldError(
                f'{quote(declared.name)} cannot go in data-render; use @look(name="one-word")'
            )
        if declared.force:
            OTHER_LOOKS[f"{declared.name} of a force"] = declared
        else:
            LOOKS[declared.name] = declared
        registry.revision += 1
        return declared

    return declare if function is None else declare(function)


# The tests hold the built-in looks to be pure, so they run without the checks.
stock_look = partial(look, checked=False)


def of_the_particles(function: Callable[..., Any]) -> Look:
    """For a way to draw the particles themselves, which the options choose between."""
    declared = OTHER_LOOKS[function.__name__] = Look(function, checked=False)
    return declared


class DrawnView(ColumnView):
    """`p` in a look: `x`, `y`, `radius`, `color` and `alpha` as drawn, and every column."""

    @property
    def moved(self) -> tuple[Value, Value]:
        """How far it went in the latest step."""
        x, y = (self._source.column(a) - self._source.column(f"last_{a}") for a in "xy")
        return x, y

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
        self.number, self.lookup, self._rows = source.number, source.lookup, source.column(end)

    def column(self, name: str) -> Value:
        return self.lookup(name, self._rows)


class _Probes:
    """The nodes of the flow's lattice, as particles."""

    def __init__(self, source: Source) -> None:
        self.number, self.lookup, node = source.number, source.lookup, source.column(INDEX)
        x, y = lattice_of(source, "look").place(node)
        self._columns = {
            **{f"v{axis}": source.column(f"look/v{axis}") for axis in "xy"},
            **{"_drawn_x": x, "_drawn_y": y, "_drawn_radius": 1 + 0 * x, "_drawn_alpha": 1 + 0 * x},
            "_drawn_color": source.number("style.cool0") + 0 * x,
            "seed": noise(node, 7.0),
        }

    def column(self, name: str) -> Value:
        return self._columns.get(name, 0 * self._columns["seed"])


def _among(source: Source, most: Value) -> Value:
    return fraction(source.column("seed") * 389) * StyleView(source).count < most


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

    def flow(self, x: Value, y: Value) -> tuple[Value, Value]:
        """In a look over the flow: its velocity at that place."""
        corners = lattice_of(self._source, "look").corners(x, y)
        vx, vy = (blended(partial(self._source.lookup, f"look/v{a}"), corners) for a in "xy")
        return vx, vy

    @property
    def spacing(self) -> Value:
        """In a look over the flow: the distance between probes."""
        return self._source.number("look.cell")

    @property
    def count(self) -> Value:
        return self._source.number("field.count") - self._source.number("field.apart")

    @property
    def link_distance(self) -> Value:
        spacing = np.sqrt(self.width * self.height / np.clip(self.count, 1, _MOST_JOINED))
        given = self._source.number("style.link_distance")
        return np.where(given < 0, np.minimum(1.55 * spacing, 140), given)

    def __getattr__(self, name: str) -> Value:
        if name not in _STYLE:
            raise no_such("the style has", name, [*_STYLE, *_OF_STYLE], "")
        return self._source.number(_STYLE[name])


_IN_FIELD = "width height step size_given depth leaning_x leaning_y"
_IN_STYLE = """warm warmth link_width link_opacity link_colors glow shapes shapes_upright turn
blend adds hairlines"""
_OF_STYLE = ("count", "link_distance", "pointer", "scroll", "ramp", "flow", "spacing")
_STYLE = {name: f"field.{name}" for name in _IN_FIELD.split()}
_STYLE |= {name: f"style.{name}" for name in _IN_STYLE.split()}
_STYLE |= {name: f"style.{name}" for name in ("shows_ambient", "shows_thrown")}
_STYLE["ink"] = "style.cool0"


def _usual_reach(p: DrawnView, style: StyleView) -> Value:
    is_given = style._source.number("style.link_distance") > 0
    return np.where(is_given | p.among(_MOST_JOINED), style.link_distance, 0)


def link_candidates(source: Source, reach: Traced, look: Look) -> Results:
    """Past the limit on links, only a share of the particles is joined."""
    p = DrawnView(source, reach)
    with blamed(look, reach.function):
        distance = reach(p, StyleView(source))
    joins = (fraction(p.seed * 211) < source.number("look.share")) & (p.alpha > 0)
    return Results(
        {**search_columns(p.x, p.y, np.where(joins, distance, 0), 0).columns, "_degree": 0}
    )


def mark_columns(source: Source, look: Look) -> list[tuple[Mark, dict[str, Value]]]:
    """While tracing: each mark with the names of columns in it, and what to write to new ones."""
    found = []
    prefix = f"{look.rows}/_mark_{look.name}".lstrip("/")
    for index, mark in enumerate(look.marks(source)):
        names: dict[str, Any] = {}
        writes = {}
        for field, value in mark._asdict().items():
            if field in mark._field_defaults:
                names[field] = float(value)
            elif (
                not look.rows
                and (node := node_of(value)).op == "variable"
                and "_drawn_" in node.value
            ):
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
