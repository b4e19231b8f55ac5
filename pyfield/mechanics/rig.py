"""Springs and balls in two dimensions, in pixels and steps, with y down."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count, pairwise

import numpy as np

from ..errors import PyfieldError
from ..field import Field
from ..limits import check_limit
from ..markup.readers import read_count
from .arrays import Floats
from .collisions import Balls, bounce
from .nodes import (
    CORE,
    GRIP,
    HELD,
    HIGH,
    LOW,
    NODE_READERS,
    ROW,
    ROWS,
    TOP_SPEED,
    Node,
    P,
    Spring,
    V,
    read_box,
)
from .reading import read_all, under
from .rig_view import RigView
from .settings import PALETTE
from .springs import Wiring

_REST = 1e-4  # Pixels in a step.
MAX_NODES = 10_000
MAX_SPRINGS = 20_000
NODE_DEFAULTS = {"radius": 12.0, "mass": 1.0, "damping": 0.85, "restitution": 1.0}
LINK_DEFAULTS = {"length": 150.0, "stiffness": 0.1}


class Rig:
    """Nodes bounce off `bounds`, which is `(left, top, width, height)` or None."""

    def __init__(self, bounds: object = None) -> None:
        self.bounds = bounds
        self.pointer: tuple[float, ...] | None = None  # While None, springs to it are slack.
        self.nodes: list[Node] = []
        self.springs: list[Spring] = []
        self._storage = np.zeros((ROWS, 8))
        self._ids = count(1)
        self._wiring: Wiring | None = None
        self._rested: tuple[object, ...] | None = None  # Its state after a step that moved nothing.

    @property
    def bounds(self) -> tuple[float, ...] | None:
        return self._bounds

    @bounds.setter
    def bounds(self, value: object) -> None:
        with under("bounds"):
            self._bounds = read_box(value)

    @property
    def table(self) -> Floats:
        return self._storage[:, : len(self.nodes)]

    @property
    def positions(self) -> Floats:
        """A row of x and y for each node."""
        return self.table[P].T.copy()

    @property
    def velocities(self) -> Floats:
        return self.table[V].T.copy()

    @property
    def wiring(self) -> Wiring:
        if self._wiring is None:
            self._wiring = Wiring(self.springs)
        return self._wiring

    @property
    def resting(self) -> bool:
        """Whether another step would move nothing that can be seen."""
        return not self.nodes or (self._rested is not None and self._rested == self._state())

    def _state(self) -> tuple[object, ...]:
        return self.table.tobytes(), self.wiring, self.pointer, self._bounds

    def rewire(self) -> None:
        self._wiring = None

    def add_node(self, x: object = 0, y: object = 0, **settings: object) -> Node:
        column = len(self.nodes)
        check_limit(column + 1, MAX_NODES, "nodes")
        values = read_all(NODE_READERS, {"x": x, "y": y, **settings})
        if column == self._storage.shape[1]:
            self._storage = np.concatenate((self._storage, self._storage), axis=1)
        self._storage[:, column] = 0
        node = Node(self, next(self._ids), column)
        self.nodes.append(node)
        node.write(NODE_DEFAULTS | {"color": PALETTE[column % len(PALETTE)]} | values)
        node.confine(None)
        return node

    def add_ball(self, x: object = 0, y: object = 0, **settings: object) -> Node:
        """An undamped node that collides with other balls."""
        return self.add_node(x, y, **({"solid": True, "damping": 1} | settings))

    def add_spring(self, node: Node, to: object, **settings: object) -> Spring:
        """Tie `node` to a point `(x, y)`, to `"pointer"` or to a node, which is pulled back."""
        check_limit(len(self.springs) + 1, MAX_SPRINGS, "springs")
        self.springs.append(self._spring(node, to, settings))
        return self.springs[-1]

    def chain(self, nodes: Sequence[Node], **settings: object) -> list[Spring]:
        """Join each node to the next."""
        check_limit(len(self.springs) + len(nodes) - 1, MAX_SPRINGS, "springs")
        springs = [self._spring(a, b, LINK_DEFAULTS | settings) for a, b in pairwise(nodes)]
        self.springs += springs
        return springs

    def ring(self, nodes: Sequence[Node], **settings: object) -> list[Spring]:
        """Join each node to the next, and the last to the first."""
        return self.chain([*nodes, nodes[0]] if len(nodes) > 2 else nodes, **settings)

    def remove(self, *items: Node | Spring) -> None:
        """Take out springs, or nodes with their springs."""
        gone = set(items)
        self.springs = [s for s in self.springs if gone.isdisjoint((s, s.node, s.settings.to))]
        kept = np.array([node not in gone for node in self.nodes], bool)
        self._storage[:, : kept.sum()] = self.table[:, kept]
        for node in self.nodes:
            node.column = None
        self.nodes = [node for node in self.nodes if node not in gone]
        for column, node in enumerate(self.nodes):
            node.column = column
        self.rewire()

    def node_at(self, x: float, y: float, margin: float = 0) -> Node | None:
        """The node under a point, or within `margin` of it, that can be dragged."""
        table = self.table
        gap = np.hypot(table[0] - x, table[1] - y) - table[ROW["radius"]]
        gap[table[ROW["pinned"]] > 0] = np.inf
        return self.nodes[gap.argmin()] if gap.min(initial=np.inf) <= margin else None

    def show(self, field: Field) -> RigView:
        """Step with `field`, and be drawn there."""
        field.layers.append(view := RigView(self))
        return view

    def step(self, steps: int = 1) -> None:
        for _ in range(read_count(steps) if self.nodes else 0):
            table = self.table
            before = table[:4].copy() if abs(table[V]).max() < _REST else None
            self._step(table)
            is_still = before is not None and abs(table[:4] - before).max() < _REST
            self._rested = self._state() if is_still else None

    def _step(self, table: Floats) -> None:
        p, v = table[P], table[V]
        held = table[HELD] > 0
        free = ~held & (table[ROW["pinned"]] == 0)
        # The hand's speed is smoothed, since pointer events and steps do not keep time.
        carried = np.where(held, (v + table[GRIP] - p) / 2, 0)
        np.copyto(p, table[GRIP], where=held)
        if self.springs:
            v += self.wiring.pull(p, self.pointer)
        v[1] += table[ROW["gravity"]]
        v[:] = np.where(free, v * table[ROW["damping"]], carried).clip(-TOP_SPEED, TOP_SPEED)
        p += v * free

        low, high = self._limits(table)
        low[:, ~free], high[:, ~free] = -np.inf, np.inf
        restitution = table[ROW["restitution"]]
        bounce(p, v, low, high, restitution)
        solid = np.flatnonzero(table[ROW["solid"]])
        if len(solid) > 1:
            lightness = free / table[ROW["mass"]]
            radius, gravity = table[ROW["radius"]], table[ROW["gravity"]]
            columns = (p, v, radius, table[CORE], lightness, restitution, gravity, low, high)
            balls = Balls(*(column.take(solid, axis=-1) for column in columns))
            balls.collide()
            p[:, solid], v[:, solid] = balls.p, balls.v

    def _limits(self, table: Floats) -> tuple[Floats, Floats]:
        """How far each node's centre may go. One too large for its box stays in the middle."""
        left, top, width, height = self._bounds or (-1e9, -1e9, 2e9, 2e9)
        shared = np.isnan(table[LOW])
        low = np.where(shared, [[left], [top]], table[LOW])
        high = np.where(shared, [[left + width], [top + height]], table[HIGH])
        inset = np.minimum(table[ROW["radius"]] + table[CORE], (high - low) / 2)
        return low + inset, high - inset

    def _spring(self, node: Node, to: object, settings: dict[str, object]) -> Spring:
        if not isinstance(node, Node) or node.rig is not self or node.column is None:
            raise PyfieldError("a spring needs a node of this rig")
        spring = Spring(node, next(self._ids))
        spring.set(to=to, **settings)
        return spring
