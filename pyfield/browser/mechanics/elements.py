"""The layer that moves real elements. It gives their offsets, and draws their links."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from ...mechanics import Rig, Scene
from ...mechanics.nodes import HELD, P
from ...mechanics.rig_view import draw_springs
from ...mechanics.settings import MAX_MOVERS
from .element import FORMULAS, GROUPS, MovingElement, link_settings, read_words
from .items import Item

if TYPE_CHECKING:
    from ...render import Sketch

_SUBSTEPS = 2
_MOST_STEPS_TO_REST = 600


class MovingElements:
    def __init__(self) -> None:
        self.elements: dict[int, MovingElement] = {}
        self.scene = Scene(gravity=0, dt=1 / 60 / _SUBSTEPS)
        self.follow_pointer = False
        self._still = False
        self._rig = Rig()
        self._moving: list[MovingElement] = []
        self._driven: list[MovingElement] = []

    @property
    def resting(self) -> bool:
        return not self._driven and self._rig.resting

    def rebuild(self, items: Iterable[Item], *, still: bool) -> None:
        """Read the markup again. An element that stays keeps its offset and its speed.

        Under reduced motion (`still`) only linked elements take part, to keep their arrangement.
        """
        self._still = still
        old, rig = self.elements, Rig()
        words = {item: read_words(item) for item in items}
        members: dict[Item, list[MovingElement]] = {}
        self._rig, self.elements = rig, {}
        for item, own in words.items():
            inherited = words[item.group] if item.group else frozenset()
            if inherited.isdisjoint(GROUPS):
                item.group = None
            own = frozenset() if own & GROUPS else own
            if item.group:
                own |= inherited - GROUPS | {"drag"}
            if still:
                own &= {"drag", "pin"} if item.group else set()
                own |= words[item] & {"spring"} if item.target else set()
            if own and len(self.elements) >= MAX_MOVERS:
                item.warn(f"a field moves at most {MAX_MOVERS:,} elements; the rest stay still")
                break
            if own:
                element = self.elements[item.id] = MovingElement(item, own, rig)
                if item.group:
                    members.setdefault(item.group, []).append(element)

        for element in list(self.elements.values()):
            if (target := element.item.target) and target.id not in self.elements:
                self.elements[target.id] = MovingElement(target, frozenset(), rig)
            element.tie(self.elements[target.id] if target else None)
        for group, elements in members.items():
            join = rig.ring if "ring" in words[group] else rig.chain
            join([element.node for element in elements], **link_settings(group))
        self._carry_on(old)
        self._moving = [element for element in self.elements.values() if element.moves]
        self.follow_pointer = any(element.follows_pointer for element in self._moving)

    def _carry_on(self, old: dict[int, MovingElement]) -> None:
        self._driven = [element for element in self.elements.values() if element.words & FORMULAS]
        driven = {element.item.id for element in self._driven}
        for id, before in old.items():
            if (element := self.elements.get(id)) and element.moves:
                element.carry_on_from(before)
            if id in driven:
                self.elements[id].mover = before.mover
            elif before.mover:
                self.scene.remove(before.mover)
        for element in self._driven:
            element.drive(self.scene)

    def settle(self) -> None:
        for element in self.elements.values():
            element.settle()

    def come_to_rest(self) -> None:
        for _ in range(_MOST_STEPS_TO_REST):
            if self._rig.resting:
                break
            self._rig.step()

    def aim(self, pointer: tuple[float, ...] | None) -> None:
        for element in self._moving:
            element.aim(pointer)

    def step(self) -> None:
        if self._driven:
            self.scene.step(_SUBSTEPS)
            x, y = self.scene.state.seen[:2].clip(-1e6, 1e6).tolist()
            for element in self._driven:
                cells = element.node.cells
                if element.mover and not cells[HELD]:
                    column = element.mover.require_column()
                    cells[P] = element.home[0] + x[column], element.home[1] + y[column]
        self._rig.step()

    def draw(self, sketch: Sketch) -> None:
        hidden = [element.node for element in self.elements.values() if not element.item.box]
        draw_springs(sketch, self._rig, hidden=hidden)

    def roles(self) -> list[dict[str, object]]:
        """What the page needs to know to drag each element without asking."""
        return [
            {"id": e.item.id, "bounded": e.bounded, "axis": e.axis}
            | {"drag": "drag" in e.words and not self._still}
            for e in self._moving
        ]

    def offsets(self) -> object:
        """The id, x and y of each moving element, in one flat array."""
        return np.array([(e.item.id, *e.offset) for e in self._moving], float).ravel()
