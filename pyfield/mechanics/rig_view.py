"""A rig as a layer of a field."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np

from .arrays import Floats
from .nodes import COLOR, GRIP, ROW, Node, P
from .springs import Wiring

if TYPE_CHECKING:
    from ..render import Sketch

_GRAB_MARGIN = 6.0


class _Shown(Protocol):
    """What a view needs of its rig."""

    nodes: list[Node]
    pointer: tuple[float, ...] | None

    @property
    def bounds(self) -> tuple[float, ...] | None: ...

    @bounds.setter
    def bounds(self, value: object) -> None: ...

    @property
    def table(self) -> Floats: ...

    @property
    def wiring(self) -> Wiring: ...

    @property
    def resting(self) -> bool: ...

    def step(self, steps: int = 1) -> None: ...

    def node_at(self, x: float, y: float, margin: float = 0) -> Node | None: ...


class RigView:
    """`origin` is where on the field the rig's (0, 0) lies."""

    def __init__(self, rig: _Shown) -> None:
        self.rig = rig
        self.origin = (0.0, 0.0)
        self.visible = True
        self._held: tuple[Node, float, float] | None = None
        self._chosen: Node | None = None  # The node that the keyboard moves.

    @property
    def resting(self) -> bool:
        return not self.visible or self.rig.resting

    def step(self) -> None:
        if self.visible:
            self.rig.step()

    def draw(self, sketch: Sketch) -> None:
        if self.visible and self.rig.nodes:
            table = self.rig.table
            draw_springs(sketch, self.rig, self.origin)
            x, y = table[P] + np.array(self.origin)[:, None]
            if self._chosen and (column := self._chosen.column) is not None:
                halo = self._chosen.radius + _GRAB_MARGIN
                sketch.points(x[[column]], y[[column]], halo, table[COLOR, [column]].T, 0.35)
            sketch.points(x, y, table[ROW["radius"]], table[COLOR].T, 1.0)

    def press(self, x: float, y: float) -> bool:
        """Pick up the node at this point of the field, if there is one."""
        self.let_go()
        x, y = x - self.origin[0], y - self.origin[1]
        node = self.rig.node_at(x, y, _GRAB_MARGIN)
        self._held = (node, node.x - x, node.y - y) if node else None
        return node is not None

    def point_at(self, pointer: tuple[float, ...] | None) -> None:
        self.rig.pointer = pointer and (pointer[0] - self.origin[0], pointer[1] - self.origin[1])
        if self._held and self.rig.pointer and self._held[0].column is not None:
            node, dx, dy = self._held
            self._drag(node, self.rig.pointer[0] + dx, self.rig.pointer[1] + dy)

    def choose_next(self) -> None:
        """Take hold of the next node that can be dragged, where it is."""
        free = [node for node in self.rig.nodes if not node.pinned]
        after = free.index(self._chosen) + 1 if self._chosen in free else 0
        self.let_go()
        if free:
            node = self._chosen = free[after % len(free)]
            node.drag(node.x, node.y)

    def nudge(self, dx: float, dy: float) -> None:
        if not self._chosen or self._chosen.column is None:
            self.choose_next()
        if self._chosen:
            self._drag(self._chosen, *(self._chosen.cells[GRIP] + (dx, dy)))

    def let_go(self) -> None:
        for node in (self._held and self._held[0], self._chosen):
            if node and node.column is not None:
                node.release()
        self._held = self._chosen = None

    def _drag(self, node: Node, x: float, y: float) -> None:
        """A hand cannot take it out of the bounds, where it would be lost from sight."""
        if self.rig.bounds:
            left, top, width, height = self.rig.bounds
            x = max(left + node.radius, min(x, left + width - node.radius))
            y = max(top + node.radius, min(y, top + height - node.radius))
        node.drag(x, y)


def draw_springs(
    sketch: Sketch, rig: _Shown, origin: tuple[float, float] = (0, 0), hidden: Sequence[Node] = ()
) -> None:
    if not (wiring := rig.wiring).springs:
        return
    p = rig.table[P].copy()
    p[:, np.array([node.column for node in hidden], np.intp)] = np.nan
    ends = np.concatenate((p[:, wiring.node], wiring.targets(p, rig.pointer)))
    shown = wiring.drawn & ~np.isnan(ends[0] + ends[2])
    x0, y0, x1, y1 = ends[:, shown] + np.array(origin * 2)[:, None]
    sketch.segments(x0, y0, x1, y1, 2, wiring.color[shown], 0.75)
