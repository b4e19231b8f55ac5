"""Particle state, as preallocated float32 columns."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..compiler.graph import Value
from ..compiler.stage import BLOCK, Floats, padded
from ..limits import MAX_PARTICLES, check_limit

Indices = NDArray[np.intp]

# The `origin` column: who made a particle.
PLACED, AMBIENT, MORTAL = 0, 1, 2
TAIL_LINKS = 4

# Columns that belong to a particle, with the value it starts with. Each is allocated when it
# is first used, so a field pays only for the features it has. Any other name is scratch space
# that lasts for one step and is not kept in line with the particles.
STATE = {
    **dict.fromkeys(("x", "y", "last_x", "last_y", "vx", "vy", "heat", "seed", "origin"), 0.0),
    **dict.fromkeys(("charge", "species", "holder", "spark", "current", "green", "blue"), 0.0),
    **{f"tail_{axis}{link}": -1e9 for axis in "xy" for link in range(TAIL_LINKS)},
    "size": 1.0,
    "mass": 1.0,
    "red": -1.0,
    "born": -np.inf,
    "expires": np.inf,
}
_GOLDEN = 0.6180339887498949


class Pool:
    def __init__(self, first_seed: float) -> None:
        self.count = 0
        self.capacity = 4 * BLOCK
        self.ids: NDArray[np.int64] = np.zeros(self.capacity, np.int64)
        self._state: dict[str, Floats] = {}
        self._scratch: dict[str, Floats] = {}
        self._created = 0
        self._first_seed = first_seed
        self._shuffled = False
        self._engine_order: Indices | None = None

    def __contains__(self, name: str) -> bool:
        return name in self._state

    def column(self, name: str) -> Floats:
        """The whole array. Its address holds until `capacity` changes."""
        columns = self._state if name in STATE else self._scratch
        if name not in columns:
            columns[name] = np.full(self.capacity, STATE.get(name, 0.0), np.float32)
        return columns[name]

    def __getitem__(self, name: str) -> Floats:
        """The live part of a column."""
        return self.column(name)[: self.count]

    def drop(self, name: str) -> None:
        self._state.pop(name, None)

    def add(self, count: int, values: Mapping[str, Value]) -> NDArray[np.int64]:
        check_limit(self.count + count, MAX_PARTICLES, "particles")
        self.resume_order()
        self._reserve(self.count + count)
        new = slice(self.count, self.count + count)
        ids = np.arange(self._created, self._created + count, dtype=np.int64)
        self.ids[new] = ids
        # Golden-ratio steps give seeds that are evenly spread and never repeat.
        seed = np.minimum((self._first_seed + ids * _GOLDEN) % 1, 1 - 2**-24)
        values = {"seed": seed, "last_x": values["x"], "last_y": values["y"], **values}
        for name in self._state.keys() | values.keys():
            self.column(name)[new] = values.get(name, STATE[name])
        self.count += count
        self._created += count
        return ids

    def move(self, which: Indices, x: Value, y: Value) -> None:
        """Put particles somewhere, so that nothing takes it for a flight."""
        self["x"][which] = self["last_x"][which] = x
        self["y"][which] = self["last_y"][which] = y

    def remove(self, which: Indices) -> None:
        """Fill the gaps from the end, so that the cost follows the number removed."""
        remaining = self.count - len(which)
        survives = np.ones(len(which), bool)
        survives[which[which >= remaining] - remaining] = False
        gaps, fillers = which[which < remaining], remaining + np.flatnonzero(survives)
        for array in self._arrays():
            array[gaps] = array[fillers]
        self.count = remaining
        self._shuffled |= len(gaps) > 0

    def reorder(self, order: Indices) -> None:
        for array in self._arrays():
            array[: self.count] = array.take(order, mode="clip")
        self._shuffled = True

    def show_in_order(self) -> None:
        """Arrange by id, for a reader. The engine keeps neighbours together instead."""
        if self._shuffled:
            order = np.argsort(self.ids[: self.count])
            self.reorder(order)
            self._shuffled = False
            self._engine_order = np.empty_like(order)
            self._engine_order[order] = np.arange(self.count)

    def resume_order(self) -> None:
        """Undo `show_in_order`, so that looking at a run does not change it."""
        if self._engine_order is not None:
            self.reorder(self._engine_order)
            self._engine_order = None

    def _arrays(self) -> list[NDArray[Any]]:
        return [self.ids, *self._state.values()]

    def _reserve(self, count: int) -> None:
        if count <= self.capacity:
            return
        self.capacity = padded(min(max(count, self.capacity * 3 // 2), MAX_PARTICLES))
        self.ids = np.resize(self.ids, self.capacity)
        self._state = {name: np.resize(old, self.capacity) for name, old in self._state.items()}
        self._scratch.clear()
