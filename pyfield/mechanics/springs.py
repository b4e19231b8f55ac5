"""The pull of all a rig's springs at once."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from .arrays import Floats
from .collisions import directions
from .nodes import Node, Spring
from .settings import GRAY

_NOWHERE = (math.nan, math.nan)


class Wiring:
    """Springs as arrays. It is built again when one of them changes."""

    def __init__(self, springs: Sequence[Spring]) -> None:
        self.springs = list(springs)
        settings = [spring.settings for spring in springs]
        targets = [each.to for each in settings]
        self.node = np.array([spring.node.column for spring in springs], np.intp)
        self.drawn = np.array([each.drawn for each in settings], bool)
        self.color = np.array([each.color or GRAY for each in settings])
        self._length = np.array([each.length for each in settings])
        self._other = np.array(
            [to.column if isinstance(to, Node) else -1 for to in targets], np.intp
        )
        self._point = np.reshape(
            [to if isinstance(to, tuple) else _NOWHERE for to in targets], (-1, 2)
        ).T
        self._to_pointer = np.array([isinstance(to, str) for to in targets], bool)
        self._stiffness = np.array([each.stiffness for each in settings])
        self._mutual = np.array([each.mutual for each in settings], bool) & (self._other >= 0)
        self._fixed = np.array([each.direction == "fixed" for each in settings], bool)
        self._heading = np.reshape([spring.heading for spring in springs], (-1, 2)).T

    def targets(self, p: Floats, pointer: tuple[float, ...] | None) -> Floats:
        """Where each spring's far end is; NaN for a pointer that is away."""
        targets = np.where(self._other >= 0, p[:, self._other], self._point)
        targets[0, self._to_pointer], targets[1, self._to_pointer] = pointer or _NOWHERE
        return targets

    def pull(self, p: Floats, pointer: tuple[float, ...] | None) -> Floats:
        """The change in each node's velocity, with every spring read at the same instant."""
        offset = self.targets(p, pointer) - p[:, self.node]
        slack = np.isnan(offset[0])
        offset[:, slack] = 0
        # Both ends of a pair seed alike and point oppositely, so nodes on one spot push apart.
        heading, distance = directions(offset, self.node + self._other)
        heading[:, (distance == 0) & (self.node < self._other)] *= -1
        if self._fixed.any():
            for index in np.flatnonzero(self._fixed & ~slack & np.isnan(self._heading[0])):
                self._heading[:, index] = self.springs[index].heading = tuple(heading[:, index])
            heading = np.where(self._fixed, self._heading, heading)
        pull = np.where(slack, 0, self._stiffness * (offset - self._length * heading))
        nodes = np.concatenate((self.node, self._other[self._mutual]))
        pulls = np.concatenate((pull, -pull[:, self._mutual]), axis=1)
        return np.array([np.bincount(nodes, axis, p.shape[1]) for axis in pulls])
