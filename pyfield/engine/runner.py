"""Run a plan: compiled passes through the driver, and any others through numpy."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import groupby
from typing import Protocol

import numpy as np

from ..compiler.emitter import Name
from ..laws.lifting import LawError
from .interpreter import Bound, Interpreter, yours
from .linker import Layout, barriers, dependencies, layout_of
from .plan import Pass
from .rows import Names
from .store import Store, address_of


class Machine(Protocol):
    """Runs WebAssembly in the memory that numpy's arrays live in."""

    def load(self, code: bytes) -> int:
        """Put `prepare`, `run` and `finish` in three table slots, and give the first."""

    def unload(self, slot: int) -> None: ...

    def drive(self, *arguments: int) -> None:
        """`routines.drive`"""

    def __hash__(self) -> int: ...


class Compiler:
    def __init__(self) -> None:
        self.machine: Machine | None = None
        self.why_absent = "kernels need WebAssembly, so they run in the browser only"
        self.compiled = 0


compiler = Compiler()


class _Loaded:
    def __init__(self, code: bytes, machine: Machine) -> None:
        self.slot = machine.load(code)
        weakref.finalize(self, machine.unload, self.slot).atexit = False
        compiler.compiled += 1


_load = lru_cache(maxsize=256)(_Loaded)


class _Record:
    """A pass with its names turned to addresses. It keeps alive every array that it points at."""

    def __init__(self, one: Pass, layout: Layout, store: Store, machine: Machine) -> None:
        names = Names(store, one.blocks)
        self._arrays: list[object] = []

        def address(name: Name) -> int:
            array = names.whole(name) if isinstance(name, str) else name.values
            self._arrays.append(array)
            return address_of(array)

        self._words = np.zeros(layout.size // 4, np.uint32)
        words = [word if isinstance(word, int) else address(word) for word in layout.words]
        self._words[: len(words)] = words
        if layout.module:
            self._loaded = _load(layout.module.code, machine)
            self._words[1] = self._loaded.slot
        self.address = address_of(self._words)
        self.dependencies = dependencies(one, layout.module)
        self.yours = yours(one.kernel)


class _Batch:
    """Consecutive compiled passes, run by one call."""

    def __init__(self, passes: list[Pass], records: list[_Record], store: Store) -> None:
        self.passes, self._records = passes, records
        self.yours = list({function for record in records for function in record.yours})
        waits = barriers(record.dependencies for record in records)
        entries = [record.address + wait for record, wait in zip(records, waits, strict=True)]
        self._entries = np.array(entries, np.uint32)
        first = address_of(self._entries)
        self.arguments = (
            first,
            first + 4 * len(entries),
            *map(address_of, (store.field.array, store.table)),
        )


def _raise(error: LawError) -> None:
    raise error.cause


class Runner:
    def __init__(
        self, store: Store, passes: Iterable[Pass], *, kernels: bool, earlier: Runner | None = None
    ) -> None:
        """Binding a record is slow enough that a hover must not redo all those of `earlier`."""
        self.passes = list(passes)
        self.why_numpy: dict[Pass, str] = {}
        self._store, self._version = store, store.version
        self._machine = compiler.machine if kernels else None
        self._no_machine = compiler.why_absent if kernels else "kernels are turned off"
        self._interpreter = Interpreter(store)
        self._outdated = False
        reusable = earlier._records if earlier and earlier._version == store.version else {}
        self._records: dict[Pass, _Record] = {}
        self._parts: list[Bound | _Batch] = []
        for compiled, run in groupby(self.passes, lambda one: self._bind(one, reusable)):
            group = list(run)
            if compiled:
                self._parts.append(_Batch(group, [self._records[one] for one in group], store))
            else:
                self._parts += map(self._interpreter.bind, group)

    @property
    def is_outdated(self) -> bool:
        return self._outdated or self._version != self._store.version

    def run(self, steps: int = 1, on_error: Callable[[LawError], None] = _raise) -> None:
        """A pass that raises writes nothing; the rest run on if `on_error` returns."""
        only = self._parts[0] if len(self._parts) == 1 else None
        if self._machine and isinstance(only, _Batch) and not only.yours:
            self._machine.drive(*only.arguments, steps)
            return
        with np.errstate(all="ignore"):
            for part in self._parts * steps:
                self._run_part(part, on_error)
        self._interpreter.forget()

    def _run_part(self, part: Bound | _Batch, on_error: Callable[[LawError], None]) -> None:
        if isinstance(part, Bound):
            try:
                self._interpreter.run(part)
            except LawError as error:
                on_error(error)
        elif self._version != self._store.version or any(f.change() for f in part.yours):
            # A law that adds particles can move the arrays that the kernels point at.
            self._outdated = True
            for one in part.passes:
                self._run_part(self._interpreter.bind(one), on_error)
        elif self._machine:
            self._machine.drive(*part.arguments, 1)
            self._interpreter.forget()

    def _bind(self, one: Pass, reusable: dict[Pass, _Record]) -> bool:
        if self._machine is None:
            self.why_numpy[one] = self._no_machine
            return False
        record = reusable.get(one)
        changes = (
            function.change() for function in (record.yours if record else yours(one.kernel))
        )
        layout = next(filter(None, changes), None) or record or layout_of(one)
        if isinstance(layout, Layout):
            try:
                layout = _Record(one, layout, self._store, self._machine)
            except (LookupError, ValueError) as error:
                # Numpy will meet it too, and say whose it is.
                layout = str(error)
        if isinstance(layout, str):
            self.why_numpy[one] = layout
            return False
        self._records[one] = layout
        return True


def run_once(
    store: Store, passes: Iterable[Pass], on_error: Callable[[LawError], None] = _raise
) -> None:
    """For work that is not worth compiling."""
    store.resume_order()
    Runner(store, passes, kernels=False).run(1, on_error)
