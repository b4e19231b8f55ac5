"""Run a plan: compiled passes through the driver, and any others through numpy."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import cast

import numpy as np

from ..compiler.emitter import Name
from ..core.program import Pass
from ..core.store import Blame
from ..laws.lifting import LawError
from .interpreter import Bound, Interpreter, checked_functions
from .linker import Layout, barriers, layout_of
from .machine import Machine
from .memory import Memory
from .rows import Names


class _Record:
    """A pass with its names turned to addresses. It keeps alive every array that it points at."""

    def __init__(self, one: Pass, layout: Layout, store: Memory, machine: Machine) -> None:
        names = Names(store, one.blocks)
        self._arrays: list[object] = []

        def address(name: Name) -> int:
            array = names[name] if isinstance(name, str) else machine.entries(name)
            self._arrays += name, array
            return store.address(array)

        self._words = store.bits(store.allocate(layout.size // 4))
        words = [word if isinstance(word, int) else address(word) for word in layout.words]
        self._words[: len(words)] = words
        if layout.module:
            self._loaded = machine.load(layout.module.code)
            self._words[1] = self._loaded.slot
        self.address, self.module = store.address(self._words), layout.module
        self.checked = checked_functions(one.kernel)


class _Batch:
    """Consecutive compiled passes, run by one call."""

    def __init__(self, passes: list[Pass], records: list[_Record], store: Memory) -> None:
        self.passes, self._records = passes, records
        self.checked = list({function for record in records for function in record.checked})
        waits = barriers(zip(passes, (record.module for record in records), strict=True))
        self._entries = store.bits(store.allocate(len(records)))
        self._entries[:] = [r.address + wait for r, wait in zip(records, waits, strict=True)]
        first, *others = map(store.address, (self._entries, store.field.array, store.table))
        self.arguments = (first, first + 4 * len(records), *others)


class Runner:
    def __init__(
        self, store: Memory, passes: Iterable[Pass], *, kernels: bool, earlier: Runner | None = None
    ) -> None:
        """Binding a record is slow enough that a hover must not redo all those of `earlier`."""
        self.passes = list(passes)
        self.why_numpy: dict[Pass, str] = {}
        self._store, self._version = store, store.version
        self._machine = store.machine if kernels else None
        self._no_machine = store.why_no_machine if kernels else "kernels are turned off"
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
        self._is_checked = any(
            part.blame if isinstance(part, Bound) else part.checked for part in self._parts
        )

    @property
    def is_outdated(self) -> bool:
        return self._outdated or self._version != self._store.version

    def run(self, steps: int, blame: Blame) -> int:
        """A pass that raises writes nothing, and the rest run on.

        A checked function may raise or change the field, so with one it takes a single step.
        """
        steps, only = 1 if self._is_checked else steps, self._parts[:2]
        is_plain = not (self._is_checked or self.is_outdated)
        if self._machine and is_plain and [*map(type, only)] == [_Batch]:
            self._machine.drive(*cast(_Batch, only[0]).arguments, steps)
            return steps
        with np.errstate(all="ignore"):
            for part in self._parts * steps:
                self._run_part(part, blame)
        self._interpreter.forget()
        return steps

    def _run_part(self, part: Bound | _Batch, blame: Blame) -> None:
        if isinstance(part, Bound):
            try:
                self._interpreter.run(part)
            except LawError as error:
                if not error.culprit.checked:
                    raise error.cause from None
                blame(error.culprit, error.located())
        elif self._version != self._store.version or any(f.change() for f in part.checked):
            # A law that adds particles can move the arrays that the kernels point at.
            self._outdated = True
            for one in part.passes:
                self._run_part(self._interpreter.bind(one), blame)
        elif self._machine:
            self._machine.drive(*part.arguments, 1)
            self._interpreter.forget()

    def _bind(self, one: Pass, reusable: dict[Pass, _Record]) -> bool:
        if self._machine is None:
            self.why_numpy[one] = self._no_machine
            return False
        record = reusable.get(one)
        functions = record.checked if record else checked_functions(one.kernel)
        layout = (
            next(filter(None, (f.change() for f in functions)), None) or record or layout_of(one)
        )
        if isinstance(layout, Layout):
            try:
                layout = _Record(one, layout, self._store, self._machine)
            except (LookupError, ValueError, MemoryError) as error:
                # Numpy will meet it too, and say whose it is.
                layout = str(error)
        if isinstance(layout, str):
            self.why_numpy[one] = layout
            return False
        self._records[one] = layout
        return True
