"""Sources that give a kernel some of a store's rows as numpy arrays, and take its results."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..compiler.graph import Value
from ..compiler.kernel import INDEX, OTHER
from ..core.store import BLOCK
from .memory import Memory

Indices = NDArray[np.intp]


class Names(dict[str, NDArray[Any]]):
    """What each name in a pass stands for. Numbers never move, so those are remembered."""

    def __init__(self, store: Memory, blocks: Any = ()) -> None:
        self.store, self.roles = store, dict(blocks)

    def __missing__(self, name: str) -> NDArray[Any]:
        found: NDArray[Any] = self.store.find(name, self.roles)
        if "." in name:
            self[name] = found
            return found
        fetched: NDArray[Any] = self.store.fetch(found)
        return fetched

    def count(self, rows: str = "") -> int:
        return int(self[f"{rows}.count"][0])


class Rows:
    def __init__(self, names: Names, rows: slice | Indices) -> None:
        self.names, self.store, self._rows = names, names.store, rows
        self._read: dict[str, Value] = {}
        self._was_shown = self.store.engine_order is not None or "" in names.roles

    def __len__(self) -> int:
        rows = self._rows
        return rows.stop - (rows.start or 0) if isinstance(rows, slice) else len(rows)

    def column(self, name: str) -> Value:
        if name not in self._read:
            is_index = name == INDEX
            self._read[name] = np.arange(len(self), dtype="f4") if is_index else self._take(name)
        return self._read[name]

    def number(self, name: str) -> Value:
        return self.names[name][0]

    def lookup(self, name: str, index: Value) -> Value:
        return self.names[name].take(np.asarray(index).astype(np.intp), mode="clip")

    def write(self, name: str, value: Value) -> None:
        self.names[name][self._now(name, self._rows)] = value

    def _take(self, name: str) -> Value:
        return self.names[name][self._now(name, self._rows)]

    def _now(self, name: str, rows: slice | Indices) -> slice | Indices:
        """A law that looks at `field.particles` puts them in order while it runs."""
        places = self.store.engine_order
        if places is None or self._was_shown or name not in self.store.kept:
            return rows
        return places[rows]


class Blocks(Rows):
    """Whole blocks of rows, which are quicker to copy than single ones."""

    def __init__(self, names: Names, chosen: Indices) -> None:
        super().__init__(names, chosen)
        self._chosen = chosen
        past_the_end = (chosen.item(-1) + 1) * BLOCK - self.store.count if len(chosen) else 0
        self._count = BLOCK * len(chosen) - max(past_the_end, 0)
        self._copies: dict[str, NDArray[Any]] = {}

    def __len__(self) -> int:
        return self._count

    def _take(self, name: str) -> Value:
        blocks = self.store.column(name).reshape(-1, BLOCK)
        copy = self._copies[name] = blocks.take(self._chosen, axis=0, mode="clip")
        return copy.ravel()[: self._count]

    def write(self, name: str, value: Value) -> None:
        self.column(name)[:] = value
        self.store.column(name).reshape(-1, BLOCK)[self._chosen] = self._copies[name]


class Pairs(Rows):
    def __init__(self, names: Names, own: Indices, other: Indices) -> None:
        super().__init__(names, own)
        self._other = other

    def _now(self, name: str, rows: slice | Indices) -> slice | Indices:
        return super()._now(
            name.removeprefix(OTHER), self._other if name.startswith(OTHER) else rows
        )

    def _take(self, name: str) -> Value:
        return self.names[name.removeprefix(OTHER)][self._now(name, self._rows)]

    def write(self, name: str, value: Value) -> None:
        self.names[name.removeprefix(OTHER)][self._now(name, self._rows)] = value
