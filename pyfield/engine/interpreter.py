"""Run a pass as plain numpy: the reference for the driver, the CPython path and the fallback."""

from __future__ import annotations

from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..compiler.graph import Value
from ..compiler.kernel import OTHER, Kernel, Results
from ..compiler.neighbours import disjoint_rounds, near_pairs
from ..errors import LimitError
from ..laws.declarations import Traced
from ..laws.lifting import LawError
from .plan import Pass
from .routines import EXACT_UP_TO, GOLDEN, MOST_LINKED
from .store import BLOCK, EVENT_WORDS, MOST_EVENTS, MOST_LINKS, Numbers, Store, declared

Indices = NDArray[np.intp]

# Under this many particles, numpy's cost per call outweighs what skipping blocks saves.
SKIP_FROM = 4096
# In a crowd, contacts past these bounds wait for a later step.
_CANDIDATES_EACH_WAY, _ROUNDS = 3, 2
_MOST_PAIRS = 30_000_000


def yours(kernel: Kernel | None) -> list[Traced]:
    """The functions in a kernel that a user wrote."""
    found = [part for part in kernel.settings if isinstance(part, Traced)] if kernel else []
    layers = [getattr(getattr(part, "declaration", None), "layer", None) for part in found]
    return [function for function in (*found, *layers) if function and not function.built_in]


class Rows:
    """A source that gives some of a store's rows."""

    def __init__(self, store: Store, blocks: dict[str, str], rows: slice | Indices) -> None:
        self.store, self._blocks, self._rows = store, blocks, rows
        self._found: dict[str, Numbers] = {}
        self._read: dict[str, Value] = {}

    def column(self, name: str) -> Value:
        if name not in self._read:
            self._read[name] = self._take(name)
        return self._read[name]

    def number(self, name: str) -> Value:
        block, entry = self.find(name)
        return block.array[block.index[entry]]

    def lookup(self, name: str, index: Value) -> Value:
        return self.whole(name).take(np.asarray(index).astype(np.intp), mode="clip")

    def python(self, name: str) -> Any:
        block, entry = self.find(name)
        return block.objects[entry]

    def find(self, name: str) -> tuple[Numbers, str]:
        role, _, entry = name.partition(".")
        if role not in self._found:
            self._found[role] = self.store.block(self._blocks.get(role, role))
        return self._found[role], entry

    def whole(self, name: str) -> NDArray[Any]:
        if "." not in name:
            return self.store.column(name)
        block, entry = self.find(name)
        return block.view(entry)

    def write(self, name: str, value: Value) -> None:
        self.store.column(name)[self._rows] = value

    def _take(self, name: str) -> Value:
        return self.store.column(name)[self._rows]


class _Blocks(Rows):
    """Whole blocks of rows, which are quicker to copy than single ones."""

    def __init__(self, store: Store, blocks: dict[str, str], chosen: Indices) -> None:
        super().__init__(store, blocks, chosen)
        self._chosen = chosen
        past_the_end = (chosen[-1] + 1) * BLOCK - store.count if len(chosen) else 0
        self._count = BLOCK * len(chosen) - max(past_the_end, 0)

    def _take(self, name: str) -> Value:
        blocks = self.store.column(name).reshape(-1, BLOCK)
        return blocks.take(self._chosen, axis=0, mode="clip").ravel()[: self._count]

    def write(self, name: str, value: Value) -> None:
        if np.size(value) % BLOCK or not np.ndim(value):
            padded = np.zeros(len(self._chosen) * BLOCK, np.float32)
            padded[: self._count], value = value, padded
        self.store.column(name).reshape(-1, BLOCK)[self._rows] = value.reshape(-1, BLOCK)


class Pairs(Rows):
    def __init__(self, store: Store, blocks: dict[str, str], own: Indices, other: Indices) -> None:
        super().__init__(store, blocks, own)
        self._other = other

    def _take(self, name: str) -> Value:
        rows = self._other if name.startswith(OTHER) else self._rows
        return self.store.column(name.removeprefix(OTHER))[rows]

    def write(self, name: str, value: Value) -> None:
        rows = self._other if name.startswith(OTHER) else self._rows
        self.store.column(name.removeprefix(OTHER))[rows] = value


class Interpreter:
    def __init__(self, store: Store) -> None:
        self._store, self._field = store, store.field
        self._boxes: list[NDArray[Any]] = []
        self._sums: dict[Pass, list[str]] = {}

    def forget_positions(self) -> None:
        self._boxes = []

    def run(self, one: Pass) -> None:
        everything = Rows(self._store, dict(one.blocks), slice(self._store.count))
        if not one.when or everything.number(one.when):
            getattr(self, f"_{one.action}")(one, everything)

    def _each(self, one: Pass, everything: Rows) -> None:
        assert one.kernel
        source = self._rows_of(one, everything)
        count = len(source.column("_link_own" if one.rows == "links" else "x"))
        if count == 0 and one.rows == "all" and (one in self._sums or yours(one.kernel)):
            results = Results(sums=dict.fromkeys(self._sums.get(one, ()), 0))
        else:
            results = one.kernel(source)
            self._sums[one] = list(results.sums)
        totals = {n: v.sum() if np.ndim(v) else v * count for n, v in results.sums.items()}
        # A result may be one of the columns, and so change when that one is written.
        columns = {name: _detached(value) for name, value in results.columns.items()}
        for name, value in columns.items():
            source.write(name, value)
        self._store_numbers(results._replace(numbers={**results.numbers, **totals}), source)
        if "x" in columns or "y" in columns:
            self.forget_positions()

    def _rows_of(self, one: Pass, everything: Rows) -> Rows:
        store, blocks = self._store, dict(one.blocks)
        if one.rows == "new":
            return Rows(store, blocks, slice(int(self._field["first_new"]), store.count))
        if one.rows == "links":
            return Rows(store, blocks, slice(int(self._field["links"])))
        if one.only:
            return Rows(store, blocks, np.flatnonzero(store[one.only] != 0))
        if yours(one.kernel):
            # It may hold arrays of its own, which are in order of creation.
            order = store.by_id()
            return everything if order is None else Rows(store, blocks, order)
        if one.bounds and store.count >= SKIP_FROM:
            if not self._boxes:
                starts = np.arange(0, store.count, BLOCK)
                self._boxes = [
                    f.reduceat(store[c], starts) for f in (np.fmin, np.fmax) for c in "xy"
                ]
            left, top, right, bottom = self._boxes
            to = everything.whole(one.bounds)
            meets = (right >= to[0]) & (bottom >= to[1]) & (left <= to[2]) & (top <= to[3])
            if not meets.all():
                return _Blocks(store, blocks, np.flatnonzero(meets))
        return everything

    def _once(self, one: Pass, source: Rows) -> None:
        assert one.kernel
        self._store_numbers(one.kernel(source), source)

    def _store_numbers(self, results: Results, source: Rows) -> None:
        for name, value in results.numbers.items():
            source.whole(name)[0] = value
        for name, (index, amount) in results.deposits.items():
            array, (index, amount) = source.whole(name), np.broadcast_arrays(index, amount)
            array += np.bincount(index.ravel().astype(np.intp), amount.ravel(), len(array))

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
        results = one.kernel(Pairs(store, dict(one.blocks), own, other))
        for name, terms in results.sums.items():
            store[name][:] = np.bincount(own, terms, store.count)
        self._store_numbers(results, everything)

    def _contacts(self, one: Pass, _: Rows) -> None:
        assert one.kernel
        store, blocks, exact = self._store, dict(one.blocks), self._store.count <= EXACT_UP_TO
        i, j = self._near(None if exact else _CANDIDATES_EACH_WAY)
        if exact:
            # Rounds take pairs from the end, and so meet them in the driver's order.
            i, j = np.minimum(i, j), np.maximum(i, j)
            chosen = np.argsort(i * store.count + j)[::-1]
        else:
            # Rounds are few, so none should be spent on a pair that is near but does nothing.
            trial = Pairs(store, blocks, i, j)
            changes = [new != trial.column(n) for n, new in one.kernel(trial).columns.items()]
            chosen = np.flatnonzero(np.any(changes, axis=0))
        rounds = disjoint_rounds(i[chosen], j[chosen], store.count)
        for own, other in islice(rounds, None if exact else _ROUNDS):
            source = Pairs(store, blocks, own, other)
            for name, value in one.kernel(source).columns.items():
                source.write(name, value)
        self.forget_positions()

    def _links(self, one: Pass, source: Rows) -> None:
        ends = [end[:MOST_LINKS] for end in self._near(MOST_LINKED)]
        *lists, degree = (source.whole(str(name)) for name in one.arguments)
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
        self.forget_positions()

    def _remove(self, one: Pass, source: Rows) -> None:
        flags = source.column(str(one.arguments[0]))
        gap = int(flags.argmax()) if flags.any() else len(flags)
        kept = gap + np.flatnonzero(flags[gap:] == 0)
        for array in self._store.kept.values():
            array[gap : gap + len(kept)] = array[kept]
        self._field["count"] = gap + len(kept)
        source.whole(one.when)[0] = 0
        self.forget_positions()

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
        self.forget_positions()

    def _event(self, one: Pass, source: Rows) -> None:
        log, index, *numbers = one.arguments
        if (logged := int(self._field["events"])) < MOST_EVENTS:
            entry = source.whole(str(log))[logged * EVENT_WORDS :]
            entry[:EVENT_WORDS] = index, *(source.number(str(name)) for name in numbers)
            self._field["events"] = logged + 1

    def _tick(self, _: Pass, __: Rows) -> None:
        field = self._field
        steps = field.bits[field.index["steps"]] = field.bits.item(field.index["steps"]) + 1
        field.update({"step": steps, "beat": steps % 2**24})


def _detached(value: Value) -> Value:
    return value.copy() if getattr(value, "base", None) is not None else value
