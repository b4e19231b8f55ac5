"""Bursts and confetti: forces that are applied once, at a point, and what they throw."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ..limits import MAX_BODY_COLORS, check_limit
from ..markup.colors import Color, read_colors
from ..markup.params import Param
from ..markup.shapes import MAX_SHAPES
from ..markup.values import read_choice, read_count
from .applied import ForceSettings
from .attributes import BodySettings
from .body import Body
from .confetti import read_confetti
from .planner import roles
from .program import Variant, stock_force
from .world import World

_POSITION = Param(0, "px")
_PUSHED = 6
# As in the column "origin".
_EMITTED = 2
_OF_A_BURST = {
    "radius": Param(160, "px", 0),
    "power": Param(6, "px"),
    "life": Param(90, "steps", 1),
}


class Thrower:
    def __init__(self, world: World) -> None:
        self._world = world
        # The shapes of confetti, and the step by which the last piece of each has gone.
        self.shapes: list[str] = []
        self.ends: list[float] = []

    def burst(self, x: object, y: object, options: Mapping[str, Any]) -> None:
        known = [*_OF_A_BURST, "count", "color"]
        given = {read_choice(name, known, "burst option"): v for name, v in options.items()}
        values = {name: p.parse(given.get(name, p.default)) for name, p in _OF_A_BURST.items()}
        point, count = (_POSITION.parse(x), _POSITION.parse(y)), read_count(given.get("count", 0))
        colors = () if given.get("color") is None else read_colors(given["color"], MAX_BODY_COLORS)
        check_limit(self._world.store.count + count, self._world.store.most_particles, "particles")
        self.apply_once("shock", values, point)
        if count:
            self.apply_once("shell", values, point, colors, count)

    def confetti(self, options: Mapping[str, Any], other_shapes: int) -> None:
        world = self._world
        read = read_confetti(stock_force(world.program, "confetti"), options)
        count, shapes = read["particle_count"], read["shapes"]
        check_limit(world.store.count + count, world.store.most_particles, "particles")
        self.tidy()
        flying = [shape for at, shape in enumerate(self.shapes) if self.ends[at] >= world.steps]
        check_limit(other_shapes + len({*flying, *shapes}), MAX_SHAPES, "shapes at once")
        point = read["origin"][0] * world.width, read["origin"][1] * world.height
        # The shapes take turns, also from one small throw to the next.
        first = world.numbers.bits.item(world.numbers.index["created"])
        for turn in range(min(count, len(shapes))):
            place = self.place_of(shapes[(first + turn) % len(shapes)], read["ticks"])
            some = (count - turn + len(shapes) - 1) // len(shapes)
            self.apply_once("confetti", {**read, "sprite": place}, point, read["colors"], some)

    def push(self, x: float, y: float) -> None:
        """A few that drift apart from a point, and are drawn among the field's own."""
        store, first = self._world.store, self._world.store.count
        if first + _PUSHED <= store.most_particles:
            self.apply_once("shell", {"power": 3, "life": 3600}, (x, y), (), _PUSHED)
            store["origin"][first:].fill(_EMITTED)
            self._world.numbers["thrown"] -= _PUSHED

    def clear(self) -> None:
        """Remove all that is in flight."""
        self._world.run("clear thrown")
        self.tidy()

    def apply_once(
        self,
        name: str,
        values: Mapping[str, Any],
        point: Sequence[float],
        colors: Sequence[Color] = (),
        count: int = 0,
    ) -> None:
        """Apply a force at a point, or have a source there throw `count` particles."""
        world, force = self._world, stock_force(self._world.program, name)
        body = Body(world, "", (point[0], point[1], 0, 0))
        body.take(BodySettings(stacks=[[ForceSettings(force, values)]], color=colors))
        body.applied[0].numbers["_amount"] = count
        world.store.reserve(world.store.count + count)
        variant = Variant(has_mass="mass" in world.store.kept)
        world.run("once", roles(body.applied[0]), force, variant)

    def keep_moving(self) -> None:
        world = self._world
        if not world.for_thrown:
            world.for_thrown = [Body(world, "thrown", (0, 0, 0, 0))]
            flutter = ForceSettings(stock_force(world.program, "flutter"))
            world.for_thrown[0].take(BodySettings(stacks=[[flutter]]))

    def tidy(self) -> None:
        """Once the last piece has gone, a step costs what it did before."""
        if self._world.for_thrown and not (self._world.numbers["thrown"] or self._world.groups):
            self._world.for_thrown, self.shapes, self.ends = [], [], []
            self._world.replan()

    def place_of(self, shape: str, steps: float) -> int:
        """A shape whose pieces have all gone gives up its place."""
        now = self._world.steps
        self.keep_moving()
        if shape not in self.shapes:
            free = next((at for at, end in enumerate(self.ends) if end < now), len(self.ends))
            check_limit(free + 1, MAX_SHAPES, "shapes at once")
            self.shapes[free : free + 1], self.ends[free : free + 1] = [shape], [now]
        place = self.shapes.index(shape)
        self.ends[place] = max(self.ends[place], now + steps)
        return place
