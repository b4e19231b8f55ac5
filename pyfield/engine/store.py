"""A field's whole state: float32 columns for the particles, and blocks of named numbers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from ..compiler.kernel import Floats
from ..errors import LimitError
from ..laws.columns import ENGINE_COLUMNS, Column
from ..laws.declarations import registry
from ..limits import MAX_PARTICLES, MAX_STATE_COLUMNS

# Particles are tested against a pass's bounds this many at a time. Columns are padded to it.
BLOCK = 64
LEAST_CAPACITY = 4 * BLOCK
MOST_LINKS, MOST_EVENTS, EVENT_WORDS = 16_384, 1024, 6
# Scratch arrays that are not one value per particle: entries for each particle, and in all.
LENGTHS = {"_cells": (4, 0), "_link": (0, MOST_LINKS), "_log": (0, MOST_EVENTS * EVENT_WORDS)}
# The numbers that the driver knows by their place. `steps` and `created` hold integers' bits.
DRIVER_NUMBERS = """count first_new capacity zero one steps created phase step beat events sorted
links width height box0 box1 box2 box3 own run0 run1 run2 run3 run4 run5"""
MOST_COLUMNS = len(ENGINE_COLUMNS) + 2 * MAX_STATE_COLUMNS


def address_of(array: NDArray[Any]) -> int:
    return int(array.__array_interface__["data"][0])


class Numbers:
    """Named float32 numbers at a fixed address. Changing one compiles nothing."""

    def __init__(self, name: str, initial: Mapping[str, float]) -> None:
        self.name = name
        self.index = {entry: place for place, entry in enumerate(initial)}
        self.array: Floats = np.fromiter(initial.values(), np.float32, len(initial))
        self.bits = self.array.view(np.uint32)
        # What is kept with them and is no number, such as a grid's arrays.
        self.objects: dict[str, Any] = {}

    def __getitem__(self, entry: str) -> float:
        return self.array.item(self.index[entry])

    def __setitem__(self, entry: str, value: float) -> None:
        self.array[self.index[entry]] = value

    def update(self, values: Mapping[str, float]) -> None:
        for entry, value in values.items():
            self.array[self.index[entry]] = value

    def view(self, entry: str) -> Floats:
        """From that number on, or the array of that name."""
        return self.array[self.index[entry] :] if entry in self.index else self.objects[entry]


class Store:
    def __init__(self, field_numbers: Mapping[str, float]) -> None:
        self._blocks: WeakValueDictionary[str, Numbers] = WeakValueDictionary()
        self.field = self.add_block("field", field_numbers)
        self.field["capacity"] = self.capacity = LEAST_CAPACITY
        # The columns that belong to the particles, each allocated when it is first used.
        self.kept: dict[str, NDArray[Any]] = {}
        self._scratch: dict[str, Floats] = {}
        # For the driver: each kept column's address, first value and whether it is renewed.
        self.table = np.zeros((MOST_COLUMNS + 1, 3), np.uint32)
        # Goes up when arrays move, and with that every address.
        self.version = 0
        self.engine_order: NDArray[np.intp] | None = None
        self._by_id: tuple[object, NDArray[np.intp]] | None = None
        for name in ("id", "seed", "x", "y"):
            self.column(name)

    @property
    def count(self) -> int:
        return int(self.field.array[0])

    def add_block(self, name: str, initial: Mapping[str, float]) -> Numbers:
        block = self._blocks[name] = Numbers(name, initial)
        return block

    def block(self, name: str) -> Numbers:
        if name not in self._blocks and name.startswith("grid"):
            raise LookupError("it uses a Grid that is not named in @force(grids=)")
        return self._blocks[name]

    def column(self, name: str) -> NDArray[Any]:
        """The whole array. Its address holds until `version` changes."""
        found = self.kept.get(name)
        if found is None:
            found = self._scratch.get(name)
        return self._allocate(name) if found is None else found

    def __getitem__(self, name: str) -> NDArray[Any]:
        """The live part of a column."""
        return self.column(name)[: self.count]

    def reserve(self, count: float) -> None:
        if min(count, MAX_PARTICLES) > self.capacity:
            self.capacity = int(min(max(count, self.capacity * 3 // 2), MAX_PARTICLES))
            self.field["capacity"] = self.capacity
            self.kept = {
                name: np.resize(old, self._length(name)) for name, old in self.kept.items()
            }
            self._scratch.clear()
            self.version += 1
            self.list_columns()

    def list_columns(self) -> None:
        for row, (name, array) in zip(self.table, self.kept.items(), strict=False):
            column = declared(name)
            row[:] = (
                address_of(array) % 2**32,
                np.float32(column.initial).view(np.uint32),
                column.renewed,
            )

    def blank(self) -> None:
        for name, array in self.kept.items():
            array.fill(declared(name).initial)

    def reorder(self, order: NDArray[np.intp]) -> None:
        for array in self.kept.values():
            array[: len(order)] = array.take(order, mode="clip")

    def by_id(self) -> NDArray[np.intp] | None:
        """The rows in order of creation, or None if that is how they are."""
        if not self.field["sorted"] or self.engine_order is not None:
            return None
        state = self.field["sorted"], self.count, self.field.bits[self.field.index["created"]]
        if self._by_id is None or self._by_id[0] != state:
            self._by_id = state, np.argsort(self["id"])
        return self._by_id[1]

    def show_in_order(self) -> None:
        """Arrange by id, for a reader. The engine keeps neighbours together instead."""
        if (order := self.by_id()) is not None:
            self.reorder(order)
            self.engine_order = np.empty_like(order)
            self.engine_order[order] = np.arange(len(order))

    def resume_order(self) -> None:
        """Undo `show_in_order`, so that looking at a run does not change it."""
        if self.engine_order is not None:
            self.reorder(self.engine_order)
            self.engine_order = None

    def _length(self, name: str) -> int:
        each, more = next((n for start, n in LENGTHS.items() if name.startswith(start)), (1, 0))
        return ((each * self.capacity + more) // BLOCK + 2) * BLOCK

    def _allocate(self, name: str) -> NDArray[Any]:
        column = declared(name)
        array = np.full(self._length(name), column.initial, column.dtype)
        if column.scratch:
            self._scratch[name] = array
        elif len(self.kept) == MOST_COLUMNS:
            raise LimitError(f"a field's particles have at most {MAX_STATE_COLUMNS} kinds of state")
        else:
            self.kept[name] = array
            self.list_columns()
        return array


def declared(name: str) -> Column:
    """The engine's own scratch space starts with an underscore, and needs no declaration."""
    return Column(scratch=True) if name.startswith("_") else registry.columns[name]
