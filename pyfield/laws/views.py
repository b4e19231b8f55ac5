"""The arguments of a law. They hold arrays in numpy, and symbols while it is traced."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from ..compiler.graph import Value
from ..compiler.kernel import OTHER, Source, is_tracing, whole_index
from ..compiler.noise import noise
from ..core.program import Variant
from ..core.world import MARGIN
from ..markup.values import nearest
from .copies import own_copy, refuse_write
from .declarations import AT_THE_BODY, Stage, Traced, registry
from .effect import Pair, unpack
from .grids import Grid, blended, lattice_of, on_grid, sampled, spacing

# A particle slows over this many pixels as it nears its place in a halo.
_HALO_SOFTNESS = 24.0
# A screen lets this much through where it should let nothing, so that it can be divided out.
LEAST_GAIN = 2.0**-20
_OF_FIELD = (
    "width",
    "height",
    "count",
    "max_speed",
    "damping",
    "step",
    "bodies",
    "shifted_x",
    "shifted_y",
)


def no_such(owner: str, name: str, known: list[str], cure: str) -> AttributeError:
    close = None if is_tracing() else nearest(name, known, 0.75)  # numpy will ask again
    hint = f"did you mean .{close}?" if close else f"there are {', '.join(known)}. {cure}"
    return AttributeError(f"{owner} no .{name}; {hint}")


class ColumnView:
    """Every declared column by name: `x`, `y`, `vx`, `vy`, `heat`, `size`, `mass`, `charge`,
    `species`, `seed` and your state."""

    _prefix = ""

    def __init__(self, source: Source, reader: Traced | None = None) -> None:
        vars(self).update(_source=source, _reader=reader, _copies=reader and reader.checked)

    def _own(self, value: Value, name: str) -> Value:
        return own_copy(value, name) if self._copies else value

    @property
    def speed(self) -> Value:
        vx, vy = [self._source.column(self._prefix + name) for name in ("vx", "vy")]
        return self._own(np.sqrt(vx * vx + vy * vy), "speed")

    @property
    def held(self) -> Value:
        return self._source.column(self._prefix + "holder") != 0

    def __getattr__(self, name: str) -> Value:
        if name in registry.columns and name != "id":
            return self._own(self._source.column(self._prefix + name), name)
        known = [n for n, c in registry.columns.items() if c.bounds and (c.counted or not c.owner)]
        known += ["seed"]
        known += [n for n in dir(type(self)) if not n.startswith("_")]
        raise no_such("particles have", name, known, "Declare more in state=")

    def __setattr__(self, name: str, value: object) -> None:
        refuse_write(name)


class ParticleView(ColumnView):
    """`p`: one value per particle."""

    def __init__(self, source: Source, stage: Stage, variant: Variant) -> None:
        super().__init__(source, stage)
        centre = "box." if stage.declaration.boxed else "box.origin_"
        vars(self).update(_variant=variant, _centre=centre, _draws=[])
        vars(self)["_owner"] = "maker" if stage.declaration.kind == "source" else "holder"

    @cached_property
    def _to_centre(self) -> Pair:
        source, found = self._source, "_found_" if self._variant.grouped else ""
        x, y = [source.number(self._centre + axis) - source.column(found + axis) for axis in "xy"]
        return x, y

    @cached_property
    def _half_sides(self) -> Pair:
        number = self._source.number
        shaped = number("box.shaped")
        return number("box.half_width") * shaped, number("box.half_height") * shaped

    @cached_property
    def _offset(self) -> Pair:
        if not self._variant.shaped:
            return self._to_centre
        sides = zip(self._to_centre, self._half_sides, strict=True)
        x, y = (np.copysign(np.maximum(abs(to) - half, 0), to) for to, half in sides)
        return x, y

    @cached_property
    def _distance(self) -> Value:
        dx, dy = self._offset
        return np.maximum(np.sqrt(dx * dx + dy * dy), 1)

    @cached_property
    def _direction(self) -> Pair:
        inverse = 1 / self._distance
        ux, uy = self._offset[0] * inverse, self._offset[1] * inverse
        if not (self._variant.shaped and self._variant.ambient):
            return ux, uy
        # Inside the box the laws have no direction. A formation gives them the one just outside
        # the nearest edge, so that a shaped repeller clears its own text.
        (to_x, to_y), (half_x, half_y) = self._to_centre, self._half_sides
        depth_x, depth_y = half_x - abs(to_x), half_y - abs(to_y)
        inside = np.where((depth_x > 0) & (depth_y > 0), self._source.number("field.ambience"), 0)
        across = np.where(depth_x < depth_y, inside, 0)
        return ux + np.copysign(across, to_x), uy + np.copysign(inside - across, to_y)

    # From the particle to the body (to its box, if it is shaped): the offset, its length, which is
    # at least 1, and its direction.
    dx = property(lambda self: self._own(self._offset[0], "dx"))
    dy = property(lambda self: self._own(self._offset[1], "dy"))
    d = property(lambda self: self._own(self._distance, "d"))
    ux = property(lambda self: self._own(self._direction[0], "ux"))
    uy = property(lambda self: self._own(self._direction[1], "uy"))

    @property
    def w(self) -> Value:
        """1 at the body, falling to 0 at its range."""
        return self._own(1 - self._distance * self._source.number("force._inverse_range"), "w")

    @property
    def mine(self) -> Value:
        """Whether this force made it, if it is a source, or else holds it."""
        return self._source.column(self._owner) == self._source.number("force._key")

    @property
    def slack(self) -> Value:
        """Its own number in -1..1, to thicken a line into a band. 0 with no formation."""
        ambience = self._source.number("field.ambience")
        return self._source.column("seed") * (2 * ambience) - ambience

    @property
    def approach(self) -> Value:
        """A factor for a pull, so that it gathers a cloud and not a dot. 1 with no formation.

        It falls through 0 to -1 at a distance that is the particle's own.
        """
        ambience, seed = self._source.number("field.ambience"), self._source.column("seed")
        size = ambience * self._source.number("force._halo") / _HALO_SOFTNESS
        place = seed * (seed * (0.24 * size) + 0.2 * size) + (0.1 * size + ambience - 1)
        return (self._distance * (1 / _HALO_SOFTNESS) - place).clip(-1, 1)

    def random(self) -> Value:
        """Uniform in [0, 1), new at each call and step, and the same for the same seed."""
        self._draws.append(None)
        return random(self._source, self._source.number("force._key") + len(self._draws) / 64)

    def normal(self) -> Pair:
        """Two independent standard normal values."""
        radius, angle = np.sqrt(-2 * np.log(1 - self.random())), math.tau * self.random()
        return radius * np.cos(angle), radius * np.sin(angle)

    def sample(self, grid: Grid, x: Value = None, y: Value = None) -> Value:
        """The grid's value at the particle, or at that place."""
        return sampled(self._source, grid.block, *self._place(x, y))

    def gradient(self, grid: Grid, x: Value = None, y: Value = None) -> Pair:
        """Its slope per pixel there, by central differences."""
        lattice, at = lattice_of(self._source, grid.block), self._nodes(grid)
        corners = lattice.corners(*on_grid(self._source, lattice, *self._place(x, y)), inset=1)
        across = blended(lambda node: at(node + 1) - at(node - 1), corners)
        down = blended(
            lambda node: at(node + lattice.columns) - at(node - lattice.columns), corners
        )
        wide, tall = spacing(self._source, lattice)
        return across * (0.5 / wide), down * (0.5 / tall)

    def _nodes(self, grid: Grid) -> Callable[[Value], Value]:
        return lambda index: self._source.lookup(f"{grid.block}/values", index)

    def _place(self, x: Value, y: Value) -> Pair:
        return (self._source.column("x"), self._source.column("y")) if x is None else (x, y)


def random(source: Source, stream: Value) -> Value:
    """Each stream has its own number for each particle, step and seed."""
    salt = noise(source.number("field.beat"), noise(source.number("field.phase"), stream))
    return noise(source.column("seed"), salt)


def moved(source: Source) -> Pair:
    """How far a source has gone since the last step. One that was away then has not moved."""
    number = source.number
    was_there = (number("force._next") == number("field.step")) & (number("force._next") > 0)
    x, y = (np.where(was_there, number(f"box.origin_{a}") - number(f"force._{a}"), 0) for a in "xy")
    return x, y


class NeighbourView(ColumnView):
    """`q`: the other particle of a pair. `dx`, `dy`, `d`, `ux` and `uy` lead from `p` to it."""

    _prefix = OTHER

    def __init__(self, source: Source, stage: Stage, variant: Variant) -> None:
        super().__init__(source, stage)
        vars(self)["_periodic"] = variant.periodic

    @cached_property
    def _offset(self) -> Pair:
        x, y = (self._source.column(OTHER + axis) - self._source.column(axis) for axis in "xy")
        if self._periodic:
            return self._shortest(x, "field.width"), self._shortest(y, "field.height")
        return x, y

    def _shortest(self, offset: Value, side: str) -> Value:
        period = self._source.number(side)
        return offset - period * np.rint(offset * (self._source.number("field.periodic") / period))

    @cached_property
    def _distance(self) -> Value:
        dx, dy = self._offset
        return np.sqrt(dx * dx + dy * dy)

    @cached_property
    def _inverse(self) -> Value:
        return 1 / np.maximum(self._distance, 1e-12)

    dx = property(lambda self: self._own(self._offset[0], "dx"))
    dy = property(lambda self: self._own(self._offset[1], "dy"))
    d = property(lambda self: self._own(self._distance, "d"))
    ux = property(lambda self: self._own(self._offset[0] * self._inverse, "ux"))
    uy = property(lambda self: self._own(self._offset[1] * self._inverse, "uy"))


class FieldView:
    """`body.field`: `width`, `height`, `count`, `max_speed`, `damping` and `step`."""

    def __init__(self, source: Source) -> None:
        vars(self)["_source"] = source

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(
            f"a law cannot write to body.field.{name}; call field.set() outside it"
        )

    @property
    def count(self) -> Value:
        """Less those of a script's groups, which are no part of the crowd."""
        number = self._source.number
        return np.maximum(number("field.count") - number("field.grouped"), 0)

    @property
    def weight(self) -> Value:
        """What a particle counts for in sums. The built-in laws' constants assume 130."""
        return 130 / np.maximum(self.count, 130)

    @property
    def periods(self) -> tuple[Value, Value]:
        """How far across and down a particle jumps when it wraps round, or 0 if none does."""
        wrap, periodic = self._source.number("field.wrap"), self._source.number("field.periodic")
        margins, either = 2 * MARGIN * wrap, wrap + periodic
        return self.width * either + margins, self.height * either + margins

    @property
    def is_styled(self) -> Value:
        """Whether its particles have a size or a shape that the author chose."""
        return self._source.number("field.size_given") + self._source.number("style.shapes") > 0

    @property
    def background(self) -> tuple[Value, Value, Value]:
        return unpack(self._source.number("field.background"))

    def __getattr__(self, name: str) -> Value:
        if name not in _OF_FIELD:
            raise no_such("the field has", name, [*_OF_FIELD, "weight", "background"], "")
        return self._source.number(f"field.{name}")


class ShapeView:
    """`body.shape`: `columns` and `rows` of pixels, which are 0 if there is none.

    `revision` goes up with each new one. `colors` is 0 for opacities alone, 1 for a picture to draw
    in the field's colours and 2 for one in its own. `frame_left`, `frame_top`, `frame_width` and
    `frame_height` are shares of the box, and all 0 if it is to be fitted into that.
    """

    def __init__(self, source: Source) -> None:
        self._source = source

    def __getattr__(self, name: str) -> Value:
        return self._source.number(f"shape.{name}")

    def pixel(self, column: Value, row: Value) -> list[Value]:
        """Red, green, blue and opacity, from 0 to 255. Past an edge is that edge."""
        columns, rows = np.maximum(self.columns, 1), np.maximum(self.rows, 1)
        at = 4 * (whole_index(row, rows) * columns + whole_index(column, columns))
        return [self._source.lookup("shape/pixels", at + channel) for channel in range(4)]


def buffer_entry(source: Source, stage: Stage, name: str, index: Value) -> tuple[str, Value]:
    if name not in stage.declaration.buffers:
        raise NameError(f'the body has no buffer "{name}"; declare it in buffers=')
    return f"buffers/{name}", whole_index(index, source.number("buffers.capacity"))


class BodyView:
    """`body`: the force's parameters and kept numbers by name, and the body's own values."""

    def __init__(
        self, source: Source, stage: Stage, variant: Variant, blocks: Pair = ("box", "force")
    ) -> None:
        own = vars(self)
        own.update(variant.texts, engaged=variant.engaged, _stage=stage, _variant=variant)
        own.update(_source=source, _numbers=stage.declaration.numbers)
        own["_box_name"], own["_force_name"] = blocks

    def __getattr__(self, written: str) -> Value:
        # Attributes have no case, so neither have parameters.
        name = written if written in self._numbers else written.lower()
        if name in vars(self):
            return vars(self)[name]
        if name == "strength":
            return (
                self._force(name) * self._gain() if self._variant.modulated else self._force(name)
            )
        if name in self._numbers:
            return self._force(name)
        if written not in _OF_BODY:
            known = [*sorted(self._numbers), *_OF_BODY, "engaged"]
            raise no_such("the body has", written, known, "Declare more in params=")
        return _OF_BODY[written](self)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(
            f'a law cannot write to body.{name}; see "Sums and stages" in the manual'
        )

    def _force(self, name: str) -> Value:
        return self._source.number(f"{self._force_name}.{name}")

    def _box(self, name: str) -> Value:
        return self._source.number(f"{self._box_name}.{name}")

    def _gain(self) -> Value:
        if self._stage.kind in AT_THE_BODY:
            return self._force("_gain")
        gain = self._source.column("_gain")
        gain = np.where(abs(gain) > LEAST_GAIN, gain, 0)
        # A law that runs in numpy may take the strength for one number, and mostly it is.
        plain = self._stage.checked and not is_tracing() and len(gain) and np.ptp(gain) == 0
        return gain[0] if plain else gain

    def _centre(self, axis: str) -> Value:
        return self._box(axis if self._stage.declaration.boxed else f"origin_{axis}")

    def _entry(self, name: str, index: Value) -> Value:
        return self._source.lookup(*buffer_entry(self._source, self._stage, name, index))

    def _pick_color(self, share: Value) -> tuple[Value, Value, Value]:
        index = whole_index(share * self._box("colors"), np.maximum(self._box("colors"), 1))
        return unpack(self._source.lookup(f"{self._box_name}.color0", index))


# A parameter of the same name comes first.
_OF_BODY: dict[str, Callable[[BodyView], Any]] = {
    "x": lambda body: body._centre("x"),
    "y": lambda body: body._centre("y"),
    "width": lambda body: 2 * body._box("half_width"),
    "height": lambda body: 2 * body._box("half_height"),
    "corner_radii": lambda body: [body._box(f"radius{corner}") for corner in range(4)],
    # The middle of its words, and half their width and height. Without words, those of its box.
    "words": lambda body: [body._box(n) for n in ("origin_x", "origin_y", "words_x", "words_y")],
    "shaped": lambda body: body._box("shaped") > 0,
    # For the `rate` of a source: how far it has moved since the last step.
    "travelled": lambda body: np.hypot(*moved(body._source)),
    # How full it is: the `load` that one of its forces keeps.
    "load": lambda body: body._box("load"),
    "reach": lambda body: body._force("_reach"),
    "t": lambda body: body._source.number("field.step") / 60,
    "orbit": lambda body: body._source.number("field.orbit"),
    "ambience": lambda body: body._source.number("field.ambience"),
    "field": lambda body: FieldView(body._source),
    # `body.is_given("max")`: whether the markup has that attribute.
    "is_given": lambda body: lambda name: body._force(f"_given_{name}") > 0,
    # How many colours `data-color` has; `pick_color(u)` is one of them, for u from 0 to 1.
    "colors": lambda body: body._box("colors"),
    "pick_color": lambda body: body._pick_color,
    # The element's own colour. Its red is negative if there is none.
    "own_color": lambda body: [body._box(f"own_{channel}") for channel in ("red", "green", "blue")],
    # The body that `data-pair` names, with the parameters of its own force of this name.
    "paired": lambda body: body._box("paired") > 0,
    "pair": lambda body: BodyView(body._source, body._stage, body._variant, ("pair", "partner")),
    # What marks the particles that this force on this body holds or has made. It is never 0.
    "key": lambda body: body._force("_key"),
    # Whether `data-when` or `data-affects` keeps it from some particles.
    "is_conditional": lambda body: body._box("conditional") > 0,
    # With needs=("shape",): the picture that the page has found.
    "shape": lambda body: ShapeView(body._source),
    # `body.buffer("name", index)`: an entry. `buffer_length` is the most that a buffer holds.
    "buffer": lambda body: body._entry,
    "buffer_length": lambda body: body._source.number("buffers.capacity"),
}
