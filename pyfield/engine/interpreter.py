"""Run a pass as plain numpy: the reference for the driver, the CPython path and the fallback."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiler.graph import Value
from ..compiler.kernel import RUNNING, Kernel, Results
from ..compiler.neighbours import disjoint_rounds, near_pairs
from ..core.program import Pass
from ..core.store import BLOCK
from ..core.world import EVENT_WORDS, MOST_EVENTS
from ..laws.declarations import Traced
from ..laws.lifting import blamed
from .cells import neighbours_of
from .memory import Memory
from .population import SKIP_FROM
from .routines import EXACT_UP_TO, GOLDEN, MOST_LINKED, RANK_KEYS
from .rows import Blocks, Indices, Names, Pairs, Rows

# In a crowd, contacts past these bounds wait for a later step.
_CANDIDATES_EACH_WAY, _ROUNDS = 3, 2
_MIRROR = np.array([-1, -1, 1, 1], np.float32)


def checked_functions(kernel: Kernel | None) -> list[Traced]:
    found = [part for part in kernel.settings if isinstance(part, Traced)] if kernel else []
    layers = [getattr(getattr(part, "declaration", None), "layer", None) for part in found]
    return [function for function in (*found, *layers) if function and function.checked]


class Bound(NamedTuple):
    """A pass with what need be looked up only once."""

    one: Pass
    names: Names
    # If it runs a checked function. What that returns may fail only as it is stored.
    blame: blamed | None
    # What it summed when it last ran, which is 0 in an empty field.
    sums: list[str]


class Interpreter:
    def __init__(self, store: Memory) -> None:
        self._store, self._field = store, store.field
        self._boxes: NDArray[Any] | None = None
        self._flagged: dict[str, Indices] = {}

    def bind(self, one: Pass) -> Bound:
        blame = None
        if one.kernel and (functions := checked_functions(one.kernel)):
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
            getattr(self, f"_{one.action}")(one, Rows(names, slice(names.count(one.rows))))

    def _each(self, bound: Bound) -> None:
        one, names, is_checked, summed = bound
        if not one.new and (summed or is_checked) and not names.count(one.rows):
            _store_numbers(dict.fromkeys(summed, 0), (), names)
            return
        source = self._rows_of(bound)
        columns, numbers, sums, deposits, _ = one.kernel(source)
        if sums:
            totals = {n: v.sum() if np.ndim(v) else v * len(source) for n, v in sums.items()}
            numbers, summed[:] = {**numbers, **totals}, sums
        # A result may be one of the columns, and so change when that one is written.
        for name, value in [(name, _detached(value)) for name, value in columns.items()]:
            source.write(name, value)
        _store_numbers(numbers, deposits, names)
        if "x" in columns or "y" in columns:
            self._forget_positions()

    def _rows_of(self, bound: Bound) -> Rows:
        store, (one, names, is_checked, _) = self._store, bound
        if one.new:
            return Rows(names, slice(int(self._field["first_new"]), store.count))
        if one.rows or "" in names.roles:
            return Rows(names, slice(names.count(one.rows)))
        if one.only:
            if not self._flagged:
                self._flagged[one.only] = (store[one.only] != 0).nonzero()[0]
            return Rows(names, self._flagged[one.only])
        # Your law may hold arrays of its own, which are in order of creation.
        if is_checked and (order := store.by_id()) is not None:
            return Rows(names, order)
        if one.arguments and not is_checked:
            column, key, _ = map(str, one.arguments)
            return Rows(names, (store[column] == names[key][0]).nonzero()[0])
        if one.bounds and not is_checked and store.count >= SKIP_FROM:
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
        results = one.kernel(source)
        _store_numbers(results.numbers, results.deposits, source.names)

    def _near(self, limit: int | None) -> tuple[Indices, Indices]:
        x, y, near = (self._store[name] for name in ("_near_x", "_near_y", "_near"))
        members = np.flatnonzero((near > 0) & (abs(x) + abs(y) < np.inf))
        i, j = near_pairs(x[members], y[members], float(near.max(initial=0)), limit)
        return members[i], members[j]

    def _near_across(self, limit: int | None) -> tuple[Indices, Indices]:
        x, y, near = (self._store[name] for name in ("_near_x", "_near_y", "_near"))
        members, capacity = np.flatnonzero(near > 0), self._field["capacity"]
        batches = neighbours_of(x, y, near, members, self._field, capacity, 2 * (limit or 0))
        i, j = np.concatenate([np.zeros((2, 0), np.intp), *batches], axis=1)
        return i[i < j], j[i < j]

    def _pairs(self, one: Pass, everything: Rows) -> None:
        names, block = everything.names, one.rows and f"{one.rows}/"
        x, y, near, seeks = (
            everything.column(f"{block}_{name}") for name in ("near_x", "near_y", "near", "seeks")
        )
        seekers = np.flatnonzero((seeks > 0) & (abs(x) + abs(y) < np.inf))
        capacity, most = names[f"{one.rows}.capacity"][0], int(one.arguments[0])
        batches = neighbours_of(x, y, near, seekers, self._field, capacity, most)
        totals: dict[str, NDArray[Any]] = {}
        # With no pairs, the kernel still has to say what it gives.
        for own, other in chain(batches, [(seekers[:0], seekers[:0])]):
            if len(own) or not totals:
                results = one.kernel(Pairs(names, own, other))
                _add_up(results, own, totals, len(x))
        for name, total in totals.items():
            names[name][seekers] = total[seekers]
        _store_numbers(results.numbers, (), names)

    def _contacts(self, one: Pass, everything: Rows) -> None:
        store, names, exact = self._store, everything.names, self._store.count <= EXACT_UP_TO
        limit = None if exact else _CANDIDATES_EACH_WAY
        i, j = self._near_across(limit) if self._field["periodic"] else self._near(limit)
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
        links, ends = source.names.roles["look"], self._near(MOST_LINKED)
        *lists, degree = (source.names[str(name)] for name in one.arguments[1:])
        links.update({"found": len(ends[0]), "count": min(len(ends[0]), links["capacity"])})
        for listed, end in zip(lists, ends, strict=True):
            listed[: int(links["count"])] = end[: int(links["count"])]
            degree += np.bincount(end, minlength=len(degree))

    def _append(self, one: Pass, source: Rows) -> None:
        store, field, first = self._store, self._field, self._store.count
        end = first + int(min(source.number(str(one.arguments[0])), field["capacity"] - first))
        for name, array in store.kept.items():
            array[first:end] = store.declared(name).initial
        created = field.bits[field.index["created"] :][:1]
        ids = np.arange(end - first, dtype=np.uint32) + created
        store.bits(store.kept["id"])[first:end] = ids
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
        source.names[one.when][0] = 0
        self._forget_positions()

    def _reset(self, one: Pass, source: Rows) -> None:
        rows = np.flatnonzero(source.column(str(one.arguments[0])))
        for name, array in self._store.kept.items():
            if self._store.declared(name).renewed:
                array[rows] = self._store.declared(name).initial

    def _rank(self, one: Pass, source: Rows) -> None:
        keys = source.column(str(one.arguments[0]))
        ranked = np.flatnonzero(keys >= 1)
        order = np.argsort(np.minimum(keys[ranked], RANK_KEYS - 1).astype(np.uint8), kind="stable")
        keys[:] = 0
        keys[ranked[order]] = np.arange(1, len(ranked) + 1)

    def _sort(self, _: Pass, source: Rows) -> None:
        self._store.reorder(np.argsort(source.column("_near").astype(np.uint16), kind="stable"))
        self._field["sorted"] += 1
        self._forget_positions()

    def _event(self, one: Pass, source: Rows) -> None:
        log, index, *numbers = one.arguments
        if (logged := len(source)) < MOST_EVENTS:
            entry = source.names[str(log)][logged * EVENT_WORDS :]
            entry[:EVENT_WORDS] = index, *(source.number(str(name)) for name in numbers)
            source.names["log.count"][0] = logged + 1

    def _tick(self, _: Pass, __: Rows) -> None:
        field = self._field
        steps = field.bits[field.index["steps"]] = field.bits.item(field.index["steps"]) + 1
        field.update({"step": steps, "beat": steps % 2**24})


def _add_up(results: Results, own: Indices, totals: dict[str, NDArray[Any]], count: int) -> None:
    """Take one batch of pairs, in which those of each particle lie together."""
    terms = {name: np.broadcast_to(term, len(own)) for name, term in results.sums.items()}
    starts = np.flatnonzero(np.diff(own, prepend=-1))
    if results.least and len(own):
        keys = terms[results.least]
        least = np.minimum.reduceat(keys, starts).repeat(np.diff(starts, append=len(own)))
        best = np.flatnonzero((keys == least) & (keys < np.inf))[::-1]
    for name, term in terms.items():
        first = np.inf if name == results.least else 0
        total = totals[name] = totals[name] if name in totals else np.full(count, first, "f4")
        if results.least and len(own):
            total[own[best]] = term[best]
        elif len(own):
            total[own[starts]] = np.add.reduceat(term, starts, dtype=np.float32)


def _store_numbers(
    numbers: Mapping[str, Value], deposits: Iterable[tuple[str, Value, Value]], names: Names
) -> None:
    for name, value in numbers.items():
        number = names[name.removeprefix(RUNNING)]
        number[0] = value + number[0] if name.startswith(RUNNING) else value
    for name, *parts in deposits:
        index, amount = np.broadcast_arrays(*parts)
        added = np.bincount(index.ravel().astype(np.intp), amount.ravel())
        names[name][: len(added)] += added


def _detached(value: Value) -> Value:
    return value.copy() if getattr(value, "base", None) is not None else value
