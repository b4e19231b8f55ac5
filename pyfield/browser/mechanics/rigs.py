"""Springs and balls on the canvas: those of `data-balls`, and the JavaScript handle's."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from ...errors import PyfieldError
from ...limits import check_limit
from ...markup.colors import read_colors
from ...markup.readers import PIXELS, between, read_count
from ...markup.values import quote
from ...mechanics import Node, Rig, Spring
from ...mechanics.camera import Box
from ...mechanics.collisions import GOLDEN_ANGLE
from ...mechanics.nodes import NODE_READERS, P, V, read_box
from ...mechanics.rig import MAX_NODES
from ...mechanics.settings import PALETTE
from .items import Item

if TYPE_CHECKING:
    from ...field import Field

_GOLDEN_FRACTION = 0.6180339887


class BallBox:
    """Balls of mixed sizes that fill an element's box. Each weighs as much as its area."""

    def __init__(self, field: Field) -> None:
        self.view = Rig().show(field)
        self._settings: tuple[Any, ...] = ()
        self._filled: tuple[Any, ...] = ()

    def read_markup(self, item: Item) -> None:
        self._settings = (
            item.read("balls", _read_ball_count, 24),
            item.read("ball_size", between(0.5, 500, PIXELS), 16.0),
            item.read("speed", between(0, 100), 2.0),
            item.read("ball_color", read_colors, PALETTE),
            item.read_all(NODE_READERS, ("gravity", "restitution", "damping")),
        )

    def follow(self, box: Box | None) -> None:
        self.view.visible = box is not None
        if box:
            left, top, width, height = box
            if self._filled != self._settings:
                self._fill(width, height)
            self.view.origin = left, top
            self.view.rig.bounds = 0, 0, width, height

    def _fill(self, width: float, height: float) -> None:
        count, size, speed, colors, shared = self._filled = self._settings
        rig = self.view.rig = Rig()
        across = max(1, math.ceil(math.sqrt(count * max(width, 1) / max(height, 1))))
        down = math.ceil(count / across)
        for index in range(count):
            scale = 0.55 + 0.9 * (index * _GOLDEN_FRACTION % 1)
            ball = rig.add_ball()
            ball.write({"radius": size * scale, "mass": scale**2, **shared})
            ball.write({"color": colors[index % len(colors)]})
            row, column = divmod(index, across)
            ball.cells[P] = (column + 0.5) * width / across, (row + 0.5) * height / down
            angle = (index + 1) * GOLDEN_ANGLE
            ball.cells[V] = speed * math.cos(angle), speed * math.sin(angle)


def _read_ball_count(text: str) -> int:
    check_limit(count := read_count(text), MAX_NODES, "balls")
    return count


class RigCalls:
    """Each public method is one of the handle's."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._parts: dict[int, Node | Spring] = {}
        self.bounds: tuple[float, ...] | None = None

    def add_node(self, settings: dict[str, object] | None = None) -> int:
        return self._keep(self._rig.add_node(**(settings or {})))

    def add_ball(self, settings: dict[str, object] | None = None) -> int:
        return self._keep(self._rig.add_ball(**(settings or {})))

    def add_spring(self, node: int, to: object, settings: dict[str, object] | None = None) -> int:
        return self._keep(
            self._rig.add_spring(self._node(node), self._target(to), **(settings or {}))
        )

    def chain(self, nodes: list[int], settings: dict[str, object] | None = None) -> list[int]:
        return list(
            map(self._keep, self._rig.chain(list(map(self._node, nodes)), **(settings or {})))
        )

    def ring(self, nodes: list[int], settings: dict[str, object] | None = None) -> list[int]:
        return list(
            map(self._keep, self._rig.ring(list(map(self._node, nodes)), **(settings or {})))
        )

    def set(self, id: int, changes: dict[str, object]) -> None:
        target = {"to": self._target(changes["to"])} if "to" in changes else {}
        self._part(id).set(**(changes | target))

    def set_bounds(self, box: object) -> None:
        self.bounds = read_box(box)

    def drag(self, node: int, x: object, y: object) -> None:
        self._node(node).drag(x, y)

    def release(self, node: int) -> None:
        self._node(node).release()

    def remove(self, id: int) -> None:
        self._rig.remove(self._part(id))
        self._parts = {node.id: node for node in self._rig.nodes}
        self._parts.update({spring.id: spring for spring in self._rig.springs})

    def clear(self) -> None:
        self._rig.remove(*self._rig.nodes)
        self._parts.clear()

    def nodes(self) -> list[dict[str, Any]]:
        rows = zip(self._rig.nodes, self._rig.table[:4].T.tolist(), strict=True)
        return [{"id": n.id, "x": x, "y": y, "vx": vx, "vy": vy} for n, (x, y, vx, vy) in rows]

    def _keep(self, part: Node | Spring) -> int:
        self._parts[part.id] = part
        return part.id

    def _part(self, id: object) -> Node | Spring:
        if not isinstance(id, int) or id not in self._parts:
            raise PyfieldError(f"the rig has nothing with the id {quote(id)}")
        return self._parts[id]

    def _node(self, id: object) -> Node:
        if not isinstance(part := self._part(id), Node):
            raise PyfieldError(f"{quote(id)} is the id of a spring, not of a node")
        return part

    def _target(self, to: object) -> object:
        return self._node(to) if isinstance(to, int) else to
