"""The parts of a rig: nodes, which may be balls, and the springs between them."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any, Final, Protocol, TypeAlias

from ..errors import PyfieldError
from ..limits import MAX_COORDINATE
from ..markup.colors import Color, read_color
from ..markup.readers import PIXELS, Reader, between, numbers, one_of, optional
from ..markup.values import clean, read_flag
from .arrays import Floats
from .reading import Setting, read_all

POINTER: Final = "pointer"
TOP_SPEED = 1_000.0  # Pixels per step. Springs too stiff to settle stay finite.

read_coordinate = between(-MAX_COORDINATE, MAX_COORDINATE, PIXELS)
read_box = optional(numbers(4, PIXELS))
NODE_READERS: dict[str, Reader[Any]] = {
    "x": read_coordinate,
    "y": read_coordinate,
    "vx": between(-TOP_SPEED, TOP_SPEED),
    "vy": between(-TOP_SPEED, TOP_SPEED),
    "radius": between(0, 10_000, PIXELS),
    "mass": between(1e-9, 1e9),
    "damping": between(0, 1),
    "gravity": between(-100, 100),
    "restitution": between(0, 1),
    "solid": read_flag,
    "pinned": read_flag,
    "color": read_color,
}
SPRING_READERS: dict[str, Reader[Any]] = {
    "length": between(0, MAX_COORDINATE, PIXELS),
    "stiffness": between(0, 1),
    "direction": one_of("direction", "live", "fixed"),
    "mutual": read_flag,
    "color": optional(read_color),
    "drawn": read_flag,
}

# The rows of a rig's table, which has a column for each node.
ROW = {name: row for row, name in enumerate(name for name in NODE_READERS if name != "color")}
P, V = slice(0, 2), slice(2, 4)
HELD = len(ROW)
GRIP, COLOR = slice(HELD + 1, HELD + 3), slice(HELD + 3, HELD + 6)
LOW, HIGH = slice(HELD + 6, HELD + 8), slice(HELD + 8, HELD + 10)
CORE = slice(HELD + 10, HELD + 12)  # Half the sides of a box, which the radius rounds and widens.
ROWS = HELD + 12


class _Host(Protocol):
    """What a node needs of its rig."""

    @property
    def table(self) -> Floats: ...

    def rewire(self) -> None: ...


class _Cell:
    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, node: Node, _type: object = None) -> float:
        return self if node is None else float(node.cells[ROW[self._name]])

    def __set__(self, node: Node, value: object) -> None:
        node.set(**{self._name: value})


class Node:
    """A point of a rig, in pixels and pixels per step. Every attribute can be assigned."""

    x, y, vx, vy = _Cell(), _Cell(), _Cell(), _Cell()
    radius, mass, damping, gravity, restitution = _Cell(), _Cell(), _Cell(), _Cell(), _Cell()
    solid, pinned = _Cell(), _Cell()

    def __init__(self, rig: _Host, id: int, column: int) -> None:
        self.rig = rig
        self.id = id
        self.column: int | None = column

    @property
    def cells(self) -> Floats:
        """A view of its column in the rig's table."""
        if self.column is None:
            raise PyfieldError("this node is no longer in its rig")
        return self.rig.table[:, self.column]

    @property
    def position(self) -> tuple[float, float]:
        return self.x, self.y

    @property
    def velocity(self) -> tuple[float, float]:
        return self.vx, self.vy

    def set(self, **changes: object) -> None:
        self.write(read_all(NODE_READERS, changes))

    def write(self, values: dict[str, Any]) -> None:
        """As `set`, for values that have been read already."""
        cells = self.cells
        for name, value in values.items():
            cells[COLOR if name == "color" else ROW[name]] = value

    def drag(self, x: object, y: object) -> None:
        """Hold it at a point. The rest react, and it keeps the hand's speed for its release."""
        cells = self.cells
        cells[GRIP] = read_coordinate(x), read_coordinate(y)
        cells[HELD] = True

    def release(self) -> None:
        cells = self.cells
        if cells[HELD]:
            cells[P], cells[HELD] = cells[GRIP], False

    def confine(self, box: tuple[float, ...] | None) -> None:
        """Keep it inside `(left, top, width, height)`, in place of the rig's bounds."""
        left, top, width, height = box or (math.nan,) * 4
        self.cells[LOW], self.cells[HIGH] = (left, top), (left + width, top + height)


Target: TypeAlias = "Node | str | tuple[float, ...]"


@dataclass(frozen=True)
class SpringSettings:
    to: Target
    length: float = 0.0
    stiffness: float = 0.12
    direction: str = "live"
    mutual: bool = True
    color: Color | None = None
    drawn: bool = True


class Spring:
    """Pulls `node` toward the point `length` short of `to`: a point, `"pointer"` or a node."""

    to = Setting[Target]()
    length = Setting[float]()
    stiffness = Setting[float]()
    direction = Setting[str]()

    def __init__(self, node: Node, id: int) -> None:
        self.node = node
        self.id = id
        self.settings = SpringSettings(POINTER)
        self.heading = (math.nan, math.nan)  # Of a fixed spring, once it has first pulled.

    def set(self, **changes: object) -> None:
        values = read_all(SPRING_READERS | {"to": self._read_target}, changes)
        self.settings = replace(self.settings, **values)
        if "direction" in values:
            self.heading = (math.nan, math.nan)
        self.node.rig.rewire()

    def _read_target(self, value: object) -> Target:
        if isinstance(value, Node):
            if value is self.node or value.rig is not self.node.rig or value.column is None:
                raise PyfieldError("a spring needs another node of the same rig")
            return value
        if isinstance(value, str) and clean(value) == POINTER:
            return POINTER
        return numbers(2, PIXELS)(value)
