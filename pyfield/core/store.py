"""A field's memory: a float32 column for each value of the particles, and blocks of numbers.

A loader completes `Store` with what differs between Python and the worker: where arrays live, and
how passes are run.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from ..errors import LimitError
from ..limits import MAX_PARTICLES, MAX_STATE_COLUMNS
from .program import Column, Pass, Program

# A numpy array, or the worker's stand-in for one.
Array: TypeAlias = Any
# Given a force or a look that has raised, and the reason.
Blame: TypeAlias = Callable[[Any, str], None]

# Particles are tested against a pass's bounds this many at a time. Arrays are padded to it.
BLOCK = 64
MOST_COLUMNS = 4 * MAX_STATE_COLUMNS
# A block that has arrays starts with these numbers, which the driver knows by their place.
ROWS = {"count": 0.0, "first_new": 0.0, "capacity": 0.0}


class Runner(Protocol):
    @property
    def is_outdated(self) -> bool: ...

    def run(self, steps: int, blame: Blame) -> int:
        """Gives how many steps it took, which may be fewer."""


class Block:
    """Named numbers at a fixed address, and arrays with `capacity` rows each.

    Changing a number compiles nothing. `kept` names those that are part of the field's state.
    """

    def __init__(
        self, store: Store, name: str, initial: Mapping[str, float], kept: Iterable[str] = ()
    ) -> None:
        self.store, self.name, self.kept = store, name, kept
        # Whether its arrays start at the values that columns of those names do, and not at 0.
        self.has_particles = False
        self.index = {entry: place for place, entry in enumerate(initial)}
        self.array = store.allocate(len(initial))
        self.array[:] = list(initial.values())
        self.bits = store.bits(self.array)
        self.arrays: dict[str, Array] = {}

    def __repr__(self) -> str:
        return self.name

    def __getitem__(self, entry: str) -> Any:
        return self.array.item(self.index[entry])

    def __setitem__(self, entry: str, value: float) -> None:
        self.array[self.index[entry]] = value

    def update(self, values: Mapping[str, float]) -> None:
        for entry, value in values.items():
            self.array[self.index[entry]] = value

    def column(self, name: str) -> Array:
        """The whole array, to read or write."""
        return self.store.fetch(self.located(name))

    def located(self, name: str) -> Array:
        """The same for its address alone. It is made when it is first used."""
        if name not in self.arrays:
            # A neighbour search has up to four cells for each row.
            rows = int(self["capacity"]) * (4 if name == "_cells" else 1)
            self.arrays[name] = self.store.allocate((rows // BLOCK + 2) * BLOCK)
            if self.has_particles:
                self.arrays[name].fill(self.store.declared(name).initial)
        return self.arrays[name]

    def set_capacity(self, rows: int) -> None:
        """Its arrays start afresh, at new addresses."""
        self.store.version += bool(self.arrays)
        self["capacity"], self.arrays = rows, {}

    def state(self) -> dict[str, int]:
        """As bits, which are exact for the counters too."""
        return {entry: self.bits.item(self.index[entry]) for entry in self.kept}

    def restore(self, bits: Mapping[str, int]) -> None:
        for entry in self.kept:
            if entry in bits:
                self.bits[self.index[entry]] = bits[entry]


class Store:
    def __init__(self, program: Program) -> None:
        self.program = program
        # Goes up when arrays move, and with that every address.
        self.version = 0
        # A GPU raises it.
        self.most_particles = MAX_PARTICLES
        # A `pyfield.core.gpu.Gpu`, while the arrays are there.
        self.gpu: Any = None
        self.blocks = {name: Block(self, name, first) for name, first in program.blocks.items()}
        # Its arrays are the particles' columns.
        self.field = self.blocks["field"]
        self.field["capacity"], self.field.has_particles = 4 * BLOCK, True
        # The columns that move with their particles. The driver relies on the first four.
        self.kept: dict[str, Array] = {}
        # For the driver: each kept column's address, first value and whether it is renewed.
        self.table = self.allocate(3 * (MOST_COLUMNS + 1))
        for name in ("id", "seed", "x", "y"):
            self.located(name)

    # What a loader adds.

    def allocate(self, length: int) -> Array:
        """That many float32 zeros."""
        raise NotImplementedError

    def bits(self, array: Array) -> Array:
        """The same memory as uint32."""
        raise NotImplementedError

    def address(self, array: Array) -> int:
        raise NotImplementedError

    def bind_on_cpu(self, passes: Sequence[Pass], kernels: bool, earlier: Any = None) -> Runner:
        raise NotImplementedError

    def in_order(self, name: str) -> Array:
        """A copy of a column's live part, in order of creation."""
        raise NotImplementedError

    def extremes_on_cpu(self, name: str) -> tuple[float, float]:
        """The least and the greatest of a column's live part."""
        raise NotImplementedError

    def resume_order(self) -> None:
        """Undo whatever has arranged the particles for a reader."""

    def can_repeat(self, one: Pass) -> bool:
        """Whether running it on probes does no harm."""
        return True

    def bind(self, passes: Sequence[Pass], kernels: bool, earlier: Any = None) -> Runner:
        """Turn names into addresses. `earlier` is a runner whose work may be used again."""
        on_gpu: Runner | None = self.gpu and self.gpu.bind(passes, kernels)
        return on_gpu or self.bind_on_cpu(passes, kernels, earlier)

    def fetch(self, array: Array) -> Array:
        """Bring an array from the GPU. What is written to it before the next step goes back."""
        if self.gpu:
            self.gpu.fetch(array)
        return array

    def copy(self, source: Array, target: Array) -> None:
        """Into the start of `target`, wherever the two are."""
        if self.gpu:
            self.gpu.copy(source, target)
        else:
            target[: len(source)] = source

    @property
    def count(self) -> int:
        return int(self.field.array.item(0))

    def declared(self, name: str) -> Column:
        """Any other name is scratch space."""
        return self.program.columns.get(name) or Column(scratch=True)

    def column(self, name: str) -> Array:
        """The whole array, to read or write."""
        return self.fetch(self.located(name))

    def located(self, name: str) -> Array:
        """The same for its address alone, which holds until `version` changes."""
        if name not in self.field.arrays and not self.declared(name).scratch:
            counted = [known for known in [*self.kept, name] if self.declared(known).counted]
            if len(counted) > MAX_STATE_COLUMNS:
                raise LimitError(f"particles have at most {MAX_STATE_COLUMNS} kinds of state")
            self.kept[name] = self.field.located(name)
            self.list_columns()
        return self.field.located(name)

    def __getitem__(self, name: str) -> Array:
        """The live part of a column."""
        return self.column(name)[: self.count]

    def find(self, name: str, roles: Mapping[str, Block]) -> Array:
        """What a name in a pass stands for: an array, or a block from that number on.

        An array may be out of date until it is fetched.
        """
        is_number = "." in name
        role, _, entry = name.rpartition("." if is_number else "/")
        block = roles.get(role) or self.blocks[role or "field"]
        if is_number:
            return block.array[block.index[entry] :]
        return self.located(entry) if block is self.field else block.located(entry)

    def reserve(self, count: float) -> None:
        capacity = int(self.field["capacity"])
        if min(count, self.most_particles) > capacity:
            self.field.set_capacity(int(min(max(count, capacity * 3 // 2), self.most_particles)))
            for name, old in self.kept.items():
                self.kept[name] = self.field.located(name)
                self.copy(old, self.kept[name])
                if self.gpu:
                    self.gpu.outgrow(old)
            self.list_columns()

    def list_columns(self) -> None:
        words = self.bits(self.table)
        for row, name in enumerate(self.kept):
            words[3 * row] = self.address(self.kept[name])
            self.table[3 * row + 1] = self.declared(name).initial
            words[3 * row + 2] = self.declared(name).renewed
