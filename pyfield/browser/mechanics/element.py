"""What the words of `data-move` make of one element."""

from __future__ import annotations

import math
from typing import Any

from ...markup.colors import read_color
from ...markup.readers import PIXELS, between, numbers, one_of
from ...markup.values import clean, read_flag
from ...mechanics import Mover, Node, Rig, Scene, Spring
from ...mechanics.collisions import GOLDEN_ANGLE
from ...mechanics.nodes import CORE, GRIP, HELD, NODE_READERS, SPRING_READERS, P, V
from ...mechanics.settings import MOVER_READERS, SCENE_READERS
from .formulas import read_forces, read_path
from .items import Item, contains

GROUPS = frozenset(("chain", "ring"))
FORMULAS = frozenset(("path", "force"))
WORDS = ("drag", "spring", "magnet", "follow", "bounce", "pin", *sorted(FORMULAS | GROUPS))
_FAR = 1e8


def read_words(item: Item) -> frozenset[str]:
    words = set(item.attributes.each("move", one_of("way to move", *WORDS)))
    if len(words & FORMULAS) and (others := words - {min(words & FORMULAS), "drag"}):
        item.warn(f'data-move: "{min(words & FORMULAS)}" does not combine with "{min(others)}"')
        words -= others
    return frozenset(words)


def link_settings(item: Item) -> dict[str, Any]:
    settings = item.read_all(SPRING_READERS, ("length", "stiffness", "direction"))
    return settings | {
        "drawn": item.read("link", read_flag, True),
        "color": item.read("link_color", read_color, None),
    }


class MovingElement:
    """A node of the rig, at `home` plus the element's offset. With no words, it is pinned."""

    def __init__(self, item: Item, words: frozenset[str], rig: Rig) -> None:
        self.item = item
        self.words = words | {"spring"} if words == {"drag"} and not item.group else words
        self.home = item.center
        self.moves = bool(words) and "pin" not in words
        self.bounded = "bounce" in words or bool(item.group) or item.has("bounds")
        self.axis = item.read("axis", one_of("axis", "x", "y"), "") if words else ""
        self.mover: Mover | None = None
        self.spring: Spring | None = None
        self._rig = rig
        self._anchor: Node | None = None
        self._length = 0.0
        self.node = rig.add_node(radius=0, pinned=not self.moves or bool(words & FORMULAS))
        self.node.cells[P] = self.home
        if self.moves and not words & FORMULAS:
            self._tune()

    @property
    def offset(self) -> tuple[float, float]:
        return self.node.x - self.home[0], self.node.y - self.home[1]

    @property
    def follows_pointer(self) -> bool:
        return self._anchor is not None and (self._follows or "magnet" in self.words)

    def _tune(self) -> None:
        item, bounces = self.item, "bounce" in self.words
        damping = 0.8 if item.group else 1 if self.words <= {"bounce", "drag"} else 0.85
        given = item.read_all(NODE_READERS, ("damping", "mass", "gravity", "restitution"))
        self.node.write({"damping": damping, "solid": bounces} | given)
        speed = item.read("speed", between(0, 100), 2.0 if bounces else 0.0)
        angle = self.node.id * GOLDEN_ANGLE
        velocity = speed * math.cos(angle), speed * math.sin(angle)
        self.node.cells[V] = item.read("velocity", numbers(2), velocity)

    def tie(self, target: MovingElement | None) -> None:
        """Add its own spring: to another element, or to an anchor that `aim` moves about."""
        item = self.item
        if not self.moves or self.words.isdisjoint(("spring", "magnet", "follow")):
            return
        self._follows = "follow" in self.words or item.read("to", clean, "") == "pointer"
        self._reach = item.read("reach", between(0, 10_000, PIXELS), 60.0)
        self._pull = item.read("pull", between(0, 1), 0.4)
        settings = link_settings(item) | {"mutual": False}
        if target is None or target is self:
            self._anchor = self._rig.add_node(radius=0, pinned=True)
            self._length = settings.pop("length", 0.0) if self._follows else 0.0
            drawn = item.read("link", read_flag, self._length > 0)
            settings |= {"length": 0, "drawn": drawn}
        self.spring = self._rig.add_spring(self.node, self._anchor or target.node, **settings)  # type: ignore[union-attr]

    def drive(self, scene: Scene) -> None:
        """Give it a mover, whose x and y are its offset in pixels."""
        item = self.item
        gravity = item.read("gravity", SCENE_READERS["gravity"], 0.0)
        velocity = item.read("velocity", numbers(2), (0.0, 0.0))
        mass = item.read("mass", MOVER_READERS["mass"], 1.0)
        settings = {
            "mode": "kinematic" if "path" in self.words else "dynamic",
            "position": (*item.read("position", numbers(2, PIXELS), (0.0, 0.0)), 0),
            "velocity": (*velocity, 0),
            "mass": mass,
            "path": read_path(item),
            "forces": [*read_forces(item), (0, mass * gravity, 0)],
            "trail": 0,
        }
        if self.mover:
            self.mover.set(**settings)
        else:
            self.mover = scene.add_mover(**settings)

    def carry_on_from(self, old: MovingElement) -> None:
        self.node.cells[P] = self.home[0] + old.offset[0], self.home[1] + old.offset[1]
        if old.words == self.words:
            self.node.cells[V] = old.node.velocity
            if self.spring and old.spring:
                self.spring.heading = old.spring.heading

    def settle(self) -> None:
        """Follow the layout. The offset is kept, so scrolling the page stretches no spring."""
        item, cells = self.item, self.node.cells
        if item.box:
            shift = item.center[0] - self.home[0], item.center[1] - self.home[1]
            cells[P] += shift
            cells[GRIP] += shift
            self.home = item.center
        width, height = item.box[2:] if item.box else (0, 0)
        radius = min(item.corner, width / 2, height / 2)
        cells[CORE] = width / 2 - radius, height / 2 - radius
        self.node.write({"radius": radius, "solid": "bounce" in self.words and bool(item.box)})
        low, size = [-_FAR, -_FAR], [2 * _FAR, 2 * _FAR]
        for axis in (0, 1):
            if self.axis == "yx"[axis] or not item.box:
                low[axis], size[axis] = self.home[axis], 0
            elif self.bounded and item.bounds and item.bounds.box:
                low[axis], size[axis] = item.bounds.box[axis], item.bounds.box[axis + 2]
        self.node.confine((*low, *size))

    def aim(self, pointer: tuple[float, ...] | None) -> None:
        if not (self._anchor and self.spring):
            return
        (x, y), length = self.home, 0.0
        if pointer and self._follows:
            (x, y), length = pointer, self._length
        elif pointer and "magnet" in self.words and contains(self.item.box, pointer, self._reach):
            x, y = x + self._pull * (pointer[0] - x), y + self._pull * (pointer[1] - y)
        self._anchor.cells[P] = x, y
        if self.spring.length != length:
            self.spring.set(length=length, direction=self.spring.direction)

    def hold(self, offset: tuple[float, ...]) -> None:
        cells = self.node.cells
        cells[GRIP], cells[HELD] = (self.home[0] + offset[0], self.home[1] + offset[1]), True

    def release(self) -> None:
        self.node.release()
        if self.mover:
            vx, vy = self.node.velocity
            self.mover.place((*self.offset, 0), (60 * vx, 60 * vy, 0))
