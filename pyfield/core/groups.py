"""Particles that a script owns: an element's dust, a stream, or the dots of a chart.

A group is a body with one force of `forces/effects.py`. Its buffers have a row for each particle.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import PyfieldError, about
from ..limits import check_limit
from ..markup.colors import pack_color, read_colors
from ..markup.params import Param
from ..markup.shapes import read_shapes
from ..markup.values import read_choice
from .applied import ForceSettings
from .attributes import BodySettings
from .body import Body
from .planner import roles
from .program import Variant, stock_force
from .throwing import Thrower
from .world import World

# With no colour, a particle has the field's. With no shape, it is a dot.
_COLUMNS = {
    "x": Param(0, "px"),
    "y": Param(0, "px"),
    "size": Param(3, "px", 0, 200),
    "opacity": Param(1, "share", 0, 1),
    "color": Param(-1, "", 0, 2**24),
    "shape": Param(-1, "", 0, -1),
}
_REPORTED = ("progress", "edge", "hx", "hy")
_FOR_EVER = 1e9


class Groups:
    def __init__(self, world: World, thrower: Thrower) -> None:
        self._world, self._thrower = world, thrower
        # What `open` was last given for each, by the name of its body.
        self.opened: dict[str, Sequence[Any]] = {}
        self._edited: list[Body] = []
        self._told: dict[str, float] = {}

    def edit(self, name: str, kind: str, options: Any, columns: Any) -> None:
        """Make a group, or change it. If anything is wrong, nothing changes."""
        force, values = stock_force(self._world.program, kind), {}
        for written, value in (options or {}).items():
            key = read_choice(written, [n for n in force.params if n != "cap"], "option", 0.7)
            values[key] = _read(written, force.params[key].parse, value)
        if name in self.opened:
            count = self.opened[name][1]["cap"]
        else:
            lengths = [len(given) for given in columns.values() if isinstance(given, list)]
            usual = force.params["count"].default if "count" in force.params else 1
            count = values.get("count", lengths[0] if lengths else usual)
            check_limit(
                self._world.store.count + count, self._world.store.most_particles, "particles"
            )
        rows = {
            read_choice(key, _COLUMNS, "property of a dot", 0.7): given
            for key, given in columns.items()
        }
        rows = {key: self._rows(key, given, count) for key, given in rows.items()}
        is_new = name not in self.opened
        # New values with no options are no new move, and leave the time of the last as it is.
        values = values if is_new or options is not None else self.opened[name][1]
        body = self.open(name, kind, {**values, "cap": count})
        for key, param in _COLUMNS.items():
            if is_new:
                body.applied[0].buffers.column(key).fill(param.default)
            if key in rows:
                body.applied[0].buffers.column(key)[:count] = rows[key]
        self._told[name] = -1
        self._edited.append(body)

    def open(self, name: str, kind: str, values: Mapping[str, Any]) -> Any:
        world = self._world
        if name not in self.opened:
            world.groups[name] = Body(world, name, (0, 0, 0, 0))
        body, self.opened[name] = world.groups[name], [kind, values]
        body.take(BodySettings(stacks=[[ForceSettings(stock_force(world.program, kind), values)]]))
        if body.applied[0].buffers["capacity"] < values["cap"]:
            body.applied[0].buffers.set_capacity(values["cap"])
        self._count()
        return body

    def move(self, name: str, rect: Any, numbers: Mapping[str, float]) -> None:
        if name in self.opened:
            self._world.groups[name].move(rect)
            self._world.groups[name].applied[0].numbers.update(numbers)

    def close(self, name: str) -> None:
        if self.opened.pop(name, None):
            self._told.pop(name, None)
            self._world.dismiss(self._world.groups.pop(name).applied)
            self._world.run("remove expired")
            self._world.replan()
            self._count()

    def settle(self) -> None:
        """Show edits without a step, which a paused field would not take."""
        world = self._world
        for body in [body for body in self._edited if body.name in self.opened]:
            one = body.applied[0]
            world.store.reserve(world.store.count + one.numbers["cap"])
            world.run("step", roles(one), one.force, Variant())
        self._edited = []

    def pick(self, name: str, x: object, y: object) -> int:
        """The row of the dot at that point, or -1. Of several, it is the nearest."""
        x, y, found, least = _COLUMNS["x"].parse(x), _COLUMNS["y"].parse(y), -1, _FOR_EVER
        key = self._world.groups[name].applied[0].numbers["_key"]
        names = ("maker", "group_row", "x", "y", "size")
        makers, rows, xs, ys, sizes = [self._world.store[column].tolist() for column in names]
        for at, maker in enumerate(makers):
            squared = (xs[at] - x) ** 2 + (ys[at] - y) ** 2
            # A pointer need not be exact.
            if maker == key and squared <= min((sizes[at] + 1) ** 2, least):
                found, least = int(rows[at]), squared
        return found

    def news(self) -> list[list[Any]]:
        """The name and the numbers of each that has made progress."""
        found = []
        for name, body in self._world.groups.items():
            numbers = body.applied[0].numbers
            if self._told.get(name) != numbers["progress"]:
                self._told[name] = numbers["progress"]
                found.append([name, *(numbers[number] for number in _REPORTED)])
        return found

    def _count(self) -> None:
        self._world.numbers["grouped"] = sum(values["cap"] for _, values in self.opened.values())

    def _rows(self, name: str, given: Any, count: int) -> list[float]:
        """Text may list several colours or shapes, which take turns."""
        param = _COLUMNS[name]
        known: dict[str, list[float]] = {}

        def read(value: Any) -> list[float]:
            if isinstance(value, int | float) and param.low <= value <= param.high:
                return [value]
            if name == "color":
                return [pack_color(color) for color in read_colors(value)]
            if name == "shape":
                return [self._thrower.place_of(shape, _FOR_EVER) for shape in read_shapes(value)]
            return [param.parse(value)]

        def numbers(value: Any) -> list[float]:
            if not isinstance(value, str):
                return _read(name, read, value)  # type: ignore[no-any-return]
            known[value] = known.get(value) or _read(name, read, value)
            return known[value]

        if not isinstance(given, list):
            turns = numbers(given)
            return [turns[row % len(turns)] for row in range(count)]
        if len(given) != count:
            raise PyfieldError(f"{name} has {len(given)} values for {count} dots")
        return [numbers(value)[0] for value in given]


def _read(name: str, read: Any, value: object) -> Any:
    try:
        return read(value)
    except PyfieldError as error:
        raise about(name, error) from None
