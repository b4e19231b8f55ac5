"""Run a pass as plain numpy: the reference for the driver, the CPython path and the fallback."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiler.graph import Value
from ..compiler.kernel import Kernel
from ..compiler.neighbours import disjoint_rounds, near_pairs
from ..errors import LimitError
from ..laws.declarations import Traced
from ..laws.lifting import LawError, blamed
from .plan import Pass
from .routines import EXACT_UP_TO, GOLDEN, MOST_LINKED
from .rows import Blocks, Indices, Names, Pairs, Rows
from .store import BLOCK, EVENT_WORDS, MOST_EVENTS, MOST_LINKS, Store, declared

# Under this many particles, numpy's cost per call outweighs what skipping blocks saves.
SKIP_FROM = 4096
# In a crowd, contacts past these bounds wait for a later step.
_CANDIDATES_EACH_WAY, _ROUNDS = 3, 2
_MOST_PAIRS = 30_000_000
_MIRROR = np.array([-1, -1, 1, 1], np.float32)


def yours(kernel: Kernel | None) -> list[Traced]:
    """The functions in a kernel that a user wrote."""
    found = [part for part in kernel.settings if isinstance(part, Traced)] if kernel else []
    layers = [getattr(getattr(part, "declaration", None), "layer", None) for part in found]
    return [function for function in (*found, *layers) if function and not function.built_in]


class Bound(NamedTuple):
    """A pass with what need be looked up only once."""

    one: Pass
    names: Names
    # If it runs a function of yours. What that returns may fail only as it is stored.
    blame: blamed | None
    # What it summed when it last ran, which is 0 in an empty field.
    sums: list[str]


class Interpreter:
    def __init__(self, store: Store) -> None:
        self._store, self._field = store, store.field
        self._boxes: NDArray[Any] | None = None
        self._flagged: dict[str, Indices] = {}

    def bind(self, one: Pass) -> Bound:
        blame = None
        if one.kernel and (functions := yours(one.kernel)):
            *_, owner = (part for part in one.kernel.settings if isinstance(part, Traced))
            blame = blamed(getattr(owner, "declaration", owner), functions[0].function)
        return Bound(one, Names(self._store, one.blocks), blame, [])

    def _forget_positions(self) -> None:
        self._boxes = None

    def forget(self) -> None:
        """Something else may have changed the columns."""
        self._boxes, self._flagged = None, {}

    def run(self, bound: Bound) -> None:
        one, names = bound.one, bound.names
        if one.when and not names[one.when][0]:
            return
        if one.only not in self._flagged:
            # Passes in a row with one flag share its rows, as they can raise no other row's.
            self._flagged = {}
        if not bound.blame:
            self._do(bound)
            return
        try:
            with bound.blame:
                self._do(bound)
        finally:
            # It may have used the field itself.
            self._store.resume_order()
            self.forget()

    def _do(self, bound: Bound) -> None:
        one, names = bound.one, bound.names
        if one.action == "each":
            self._each(bound)
        else:
            getattr(self, f"_{one.action}")(one, Rows(names, slice(self._store.count)))

    def _each(self, bound: Bound) -> None:
        one, names, is_yours, summed = bound
        assert one.kernel
        if one.rows == "all" and (summed or is_yours) and not self._store.count:
            _store_numbers(dict.fromkeys(summed, 0), {}, names)
            return
        source = self._rows_of(bound)
        columns, numbers, sums, deposits = one.kernel(source)
        if sums:
            count = len(source.column("_link_own" if one.rows == "links" else "x"))
            totals = {n: v.sum() if np.ndim(v) else v * count for n, v in sums.items()}
            numbers, summed[:] = {**numbers, **totals}, sums
        # A result may be one of the columns, and so change when that one is written.
        for name, value in [(name, _detached(value)) for name, value in columns.items()]:
            source.write(name, value)
        _store_numbers(numbers, deposits, names)
        if "x" in columns or "y" in columns:
            self._forget_positions()

    def _rows_of(self, bound: Bound) -> Rows:
        store, (one, names, is_yours, _) = self._store, bound
        if one.rows == "new":
            return Rows(names, slice(int(self._field["first_new"]), store.count))
        if one.rows == "links":
            return Rows(names, slice(int(self._field["links"])))
        if one.only:
            if not self._flagged:
                self._flagged[one.only] = (store[one.only] != 0).nonzero()[0]
            return Rows(names, self._flagged[one.only])
        # Your law may hold arrays of its own, which are in order of creation.
        if is_yours and (order := store.by_id()) is not None:
            return Rows(names, order)
        if one.bounds and not is_yours and store.count >= SKIP_FROM:
            radius = names[one.corner][0]
            gaps = self._block_boxes() - (names[one.bounds][:4] * _MIRROR - radius)[:, None]
            across, down = np.maximum(np.maximum(gaps[:2], gaps[2:]), 0) ** 2
            # A box that holds a NaN fails the comparison, and so is not skipped.
            meeting = (~(across + down > radius * radius)).nonzero()[0]
            if len(meeting) < len(across):
                return Blocks(names, meeting)
        return Rows(names, slice(store.count))

    def _block_boxes(self) -> NDArray[Any]:
        """Rows of -right, -bottom, left and top, so that one subtraction gives all four gaps."""
        if self._boxes is None:
            starts, axes = np.arange(0, self._store.count, BLOCK), [self._store[c] for c in "xy"]
            far = [-np.maximum.reduceat(axis, starts) for axis in axes]
            self._boxes = np.array(far + [np.minimum.reduceat(axis, starts) for axis in axes])
        return self._boxes

    def _once(self, one: Pass, source: Rows) -> None:
        assert one.kernel
        results = one.kernel(source)
        _store_numbers(results.numbers, results.deposits, source.names)

    def _near(self, limit: int | None, slack: float = 1.0) -> tuple[Indices, Indices]:
        x, y, near = (self._store[name] for name in ("_near_x", "_near_y", "_near"))
        members = np.flatnonzero((near > 0) & (abs(x) + abs(y) < np.inf))
        i, j = near_pairs(x[members], y[members], slack * float(near.max(initial=0)), limit)
        return members[i], members[j]

    def _pairs(self, one: Pass, everything: Rows) -> None:
        assert one.kernel
        store = self._store
        cells = (
            np.floor(store["_near_x"] / store["_near"]) * 4093 + store["_near_y"] // store["_near"]
        )
        if (
            np.bincount(np.nan_to_num(cells % 65_521).astype(np.intp)) ** 2
        ).sum() > _MOST_PAIRS / 3:
            stage: Any = one.kernel.settings[0]
            cause = LimitError("too many pairs for numpy; use a smaller radius or fewer particles")
            raise LawError(stage.declaration, stage.function, cause)
        i, j = self._near(None, 1.001)
        own, other = np.concatenate((i, j)), np.concatenate((j, i))
        results = one.kernel(Pairs(everything.names, own, other))
        for name, terms in results.sums.items():
            store[name][:] = np.bincount(own, terms, store.count)
        _store_numbers(results.numbers, {}, everything.names)

    def _contacts(self, one: Pass, everything: Rows) -> None:
        assert one.kernel
        store, names, exact = self._store, everything.names, self._store.count <= EXACT_UP_TO
        i, j = self._near(None if exact else _CANDIDATES_EACH_WAY)
        if exact:
            # Rounds take pairs from the end, and so meet them in the driver's order.
            i, j = np.minimum(i, j), np.maximum(i, j)
            chosen = np.argsort(i * store.count + j)[::-1]
        else:
            # Rounds are few, so none should be spent on a pair that is near but does nothing.
            trial = Pairs(names, i, j)
            changes = [new != trial.column(n) for n, new in one.kernel(trial).columns.items()]
            chosen = np.flatnonzero(np.any(changes, axis=0))
        rounds = disjoint_rounds(i[chosen], j[chosen], store.count)
        for own, other in islice(rounds, None if exact else _ROUNDS):
            source = Pairs(names, own, other)
            for name, value in one.kernel(source).columns.items():
                source.write(name, value)
        self._forget_positions()

    def _links(self, one: Pass, source: Rows) -> None:
        ends = [end[:MOST_LINKS] for end in self._near(MOST_LINKED)]
        *lists, degree = (source.names.whole(str(name)) for name in one.arguments)
        for listed, end in zip(lists, ends, strict=True):
            listed[: len(end)] = end
            degree += np.bincount(end, minlength=len(degree))
        self._field["links"] = len(ends[0])

    def _append(self, one: Pass, source: Rows) -> None:
        store, field, first = self._store, self._field, self._store.count
        end = first + int(min(source.number(str(one.arguments[0])), store.capacity - first))
        for name, array in store.kept.items():
            array[first:end] = declared(name).initial
        created = field.bits[field.index["created"] :][:1]
        ids = store.kept["id"][first:end] = np.arange(end - first, dtype=np.uint32) + created
        phase = np.uint32(int(field["phase"] * 2**24) << 8)
        store.kept["seed"][first:end] = ((ids * np.uint32(GOLDEN) + phase) >> 8) / 2**24
        created += end - first
        field.update({"first_new": first, "count": end})
        self._forget_positions()

    def _remove(self, one: Pass, source: Rows) -> None:
        flags = source.column(str(one.arguments[0]))
        gap = int(flags.argmax()) if flags.any() else len(flags)
        kept = gap + np.flatnonzero(flags[gap:] == 0)
        for array in self._store.kept.values():
            array[gap : gap + len(kept)] = array[kept]
        self._field["count"] = gap + len(kept)
        source.names.whole(one.when)[0] = 0
        self._forget_positions()

    def _reset(self, one: Pass, source: Rows) -> None:
        rows = np.flatnonzero(source.column(str(one.arguments[0])))
        for name, array in self._store.kept.items():
            if declared(name).renewed:
                array[rows] = declared(name).initial

    def _rank(self, one: Pass, source: Rows) -> None:
        flags = source.column(str(one.arguments[0]))
        flags *= flags.cumsum()

    def _sort(self, _: Pass, source: Rows) -> None:
        self._store.reorder(np.argsort(source.column("_near").astype(np.uint16), kind="stable"))
        self._field["sorted"] += 1
        self._forget_positions()

    def _event(self, one: Pass, source: Rows) -> None:
        log, index, *numbers = one.arguments
        if (logged := int(self._field["events"])) < MOST_EVENTS:
            entry = source.names.whole(str(log))[logged * EVENT_WORDS :]
            entry[:EVENT_WORDS] = index, *(source.number(str(name)) for name in numbers)
            self._field["events"] = logged + 1

    def _tick(self, _: Pass, __: Rows) -> None:
        field = self._field
        steps = field.bits[field.index["steps"]] = field.bits.item(field.index["steps"]) + 1
        field.update({"step": steps, "beat": steps % 2**24})


def _store_numbers(
    numbers: Mapping[str, Value], deposits: Mapping[str, tuple[Value, Value]], names: Names
) -> None:
    for name, value in numbers.items():
        names[name][0] = value
    for name, (index, amount) in deposits.items():
        array, (index, amount) = names.whole(name), np.broadcast_arrays(index, amount)
        array += np.bincount(index.ravel().astype(np.intp), amount.ravel(), len(array))


def _detached(value: Value) -> Value:
    return value.copy() if getattr(value, "base", None) is not None else value
