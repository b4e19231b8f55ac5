"""Trace a kernel and write it out as a WebAssembly module.

A module has three functions, each given the address of a record:

    prepare(record)     computes whatever is the same for all particles
    run(record, a, b)   the work on columns; `a` and `b` depend on the mode
    finish(record)      stores the sums and the new numbers

    mode       run(record, a, b)
    each       a loop from byte offset a to b, four particles a turn
    pairs      the particle at offset a meets the runs of neighbours listed at address b
    contacts   the particles at offsets a and b meet

A record is the driver's header, the address of each thing the kernel names, a vector for each sum
and a vector for each prepared value. No address is part of the code, so one module serves any body
in any field, and memory growth (which moves nothing) cannot disturb it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from . import assembler as asm
from . import symbols
from .assembler import SIMD, access, get, lane, put, word_at
from .elementary import EXPANSIONS
from .graph import Expression, NotTraceable, Value, in_order, variable
from .kernel import INDEX, OTHER, RUNNING, Kernel
from .lowering import Expansions, lower
from .table import Table

HEADER_BYTES, VECTOR_BYTES, ADDRESS_BYTES = 96, 16, 4
_RECORD, _A, _B, _CURSOR, _END, _RUN, _ADDRESS = range(7)
_SHIFTS = ("i32x4.shl", "i32x4.shr_s", "i32x4.shr_u")
# Adding this leaves a whole number in the low bits of a float.
_WHOLE, _WHOLE_BITS = 2.0**23, 0x4B000000

Name = str | Table


class Module(NamedTuple):
    code: bytes
    # What the record holds the addresses of. In the mode "pairs" it starts with each column that
    # is read of neighbours, followed by its sorted copy.
    names: tuple[Name, ...]
    sorted_columns: int
    record_bytes: int
    # The numbers and whole arrays that it reads, and everything that it writes.
    reads: frozenset[Name]
    writes: frozenset[str]


class Symbols:
    """A source for tracing."""

    def __init__(self) -> None:
        self.columns: set[Expression] = set()

    def column(self, name: str) -> Value:
        self.columns.add(variable(name))
        return symbols.column(name)

    def number(self, name: str) -> Value:
        return symbols.number(name)

    def lookup(self, name: str, index: Value) -> Value:
        return symbols.primitive("gather", index, value=name)


def emit(kernel: Kernel, mode: str = "each") -> Module:
    inputs, least, groups = lowered(kernel, EXPANSIONS)
    return _Emitter(mode, inputs, least, *groups).module()


def lowered(
    kernel: Kernel, expansions: Expansions
) -> tuple[set[Expression], str, list[dict[str, Expression]]]:
    """The columns that it reads, `Results.least`, and its columns, numbers, sums and deposits."""
    source = Symbols()
    results = symbols.trace(kernel.__call__, source)
    # An array may take several deposits.
    deposits = {f"{name} {i}": parts for i, (name, *parts) in enumerate(results.deposits)}
    places, amounts = ({n: parts[i] for n, parts in deposits.items()} for i in (0, 1))
    groups = (results.columns, results.numbers, results.sums, places, amounts)
    roots = [symbols.node_of(value) for group in groups for value in group.values()]
    nodes = iter(lower(roots, expansions))
    return source.columns, results.least, [{n: next(nodes) for n in group} for group in groups]


class _Emitter:
    def __init__(
        self, mode: str, inputs: set[Expression], least: str, *groups: Mapping[str, Expression]
    ) -> None:
        self.mode, self.least = mode, least
        self.columns, self.numbers, self.sums, self.places, self.amounts = groups
        roots = [node for group in groups for node in group.values()]
        nodes = in_order(roots)
        # Nodes are computed once a step, once for a particle, or in the innermost loop.
        self.steady: list[Expression] = []
        self.own: list[Expression] = []
        self.inner: list[Expression] = []
        depth: dict[Expression, int] = {}
        for node in nodes:
            depth[node] = max((depth[arg] for arg in node.args), default=0)
            if node in inputs:
                in_loop = mode == "each" or (mode == "pairs" and node.value.startswith(OTHER))
                depth[node] = 1 + in_loop
            (self.steady, self.own, self.inner)[depth[node]].append(node)
        if any(depth[node] for node in self.numbers.values()):
            raise NotTraceable("it takes a value of each particle for one number")

        looked_up = [node.value for node in nodes if node.op == "gather"]
        self.reads = [*(n.value for n in self.steady if n.op == "variable"), *looked_up]
        self.writes = [target(name) for group in groups for name in group]
        read = [node.value for node in nodes if node in inputs and node.value != INDEX]
        others = [name.removeprefix(OTHER) for name in read if name.startswith(OTHER)]
        self.sorted = others if mode == "pairs" else []
        names = [name for own in self.sorted for name in (own, _sorted(own))]
        names += [_without_other(name) for name in (*read, *self.reads, *self.writes)]
        self.names = tuple(dict.fromkeys(names))

        vectors = HEADER_BYTES + VECTOR_BYTES * -(-len(self.names) // 4)
        self.totals = {name: vectors + VECTOR_BYTES * i for i, name in enumerate(self.sums)}
        vectors += VECTOR_BYTES * len(self.sums)
        used = [*roots, *(arg for node in (*self.own, *self.inner) for arg in node.args)]
        prepared = dict.fromkeys(node for node in used if not depth[node])
        self.prepared = {node: vectors + VECTOR_BYTES * i for i, node in enumerate(prepared)}
        self.record_bytes = vectors + VECTOR_BYTES * len(prepared)
        uses = Counter(arg for node in nodes for arg in node.args)
        in_place = (a for node in nodes for a in node.args if depth[a] == depth[node])
        self.used_once = {node for node in in_place if uses[node] == 1} - {*roots}
        self.used_once |= {node for node in prepared if uses[node] + roots.count(node) == 1}
        self.pending: dict[Expression, bytes] = {}
        # A kernel that reads no column makes its deposits once, in `finish`.
        self.once = [] if inputs else list(self.places)

        # Integer locals hold the addresses that loops use. Vector locals follow.
        self.base = {name: _ADDRESS + 1 + i for i, name in enumerate(self.names)}
        self.spare = _ADDRESS + 1 + len(self.names)
        self.live = self.spare + 1
        self.total = {name: self.live + 1 + i for i, name in enumerate(self.sums)}
        self.local: dict[Expression, int] = {}

    def module(self) -> Module:
        run = {"each": self._each, "pairs": self._pairs, "contacts": self._contacts}[self.mode]
        functions = [("prepare", 1, self._prepare), ("run", 3, run), ("finish", 1, self._finish)]
        code = asm.module([self._function(*function) for function in functions])
        reads, writes = frozenset(self.reads), frozenset(n.removeprefix(OTHER) for n in self.writes)
        return Module(code, self.names, len(self.sorted), self.record_bytes, reads, writes)

    def _function(self, name: str, arguments: int, body: Callable[[], bytes]) -> asm.Function:
        self.local, self.addressed = {}, set[Name]()
        code = body()
        addresses = (
            word_at(_RECORD, HEADER_BYTES + ADDRESS_BYTES * place) + put(self.base[name])
            for place, name in enumerate(self.names)
            if name in self.addressed
        )
        vectors = 2 + len(self.sums) + len(self.local)
        kinds = [(self.spare - arguments, asm.I32), (vectors, asm.V128)]
        return asm.Function(name, arguments, kinds, b"".join(addresses) + code)

    def _prepare(self) -> bytes:
        code = self._compute(self.steady, lambda name: self._at(name) + _SPLAT)
        for node, offset in self.prepared.items():
            code += get(_RECORD) + self._operand(node) + access("v128.store", offset)
        for offset in self.totals.values():
            code += get(_RECORD) + _ZEROS + access("v128.store", offset)
        return code

    def _finish(self) -> bytes:
        code = b""
        for name, offset in self.totals.items() if self.mode == "each" else ():
            total = get(_RECORD) + access("v128.load", offset) + put(self.spare)
            code += total + self._at(target(name)) + _lanes_added(self.spare)
            if name.startswith(RUNNING):
                code += self._at(target(name)) + asm.LOAD_FLOAT + asm.ADD_FLOATS
            code += asm.STORE_FLOAT
        for name, node in self.numbers.items():
            code += self._at(name) + self._operand(node) + lane("store", 0)
        for name in self.once:
            code += self._deposit(name, self._operand(self.amounts[name]), 1)
        return code

    def _each(self) -> bytes:
        def load(name: str) -> bytes:
            if name != INDEX:
                return self._at(name, _A) + access("v128.load")
            whole = _offsets(_A) + asm.integer(2) + SIMD["i32x4.shr_u"]
            return whole + SIMD["f32x4.convert_i32x4_s"]

        turn = self._compute(self.inner, load)
        for name, node in self.columns.items():
            turn += self._at(name, _A) + self._operand(node) + access("v128.store")
        deposits = [name for name in self.places if name not in self.once]
        if self.sums or deposits:
            turn += _offsets(_A) + _splat(get(_B)) + SIMD["i32x4.lt_s"] + put(self.live)
        turn += self._accumulate()
        for name in deposits:
            turn += self._deposit(name, self._if_live(self.amounts[name]), 4)
        code = asm.counted_loop(_A, _B, VECTOR_BYTES, turn)
        for name, offset in self.totals.items():
            code += (
                get(_RECORD) + get(_RECORD) + access("v128.load", offset) + get(self.total[name])
            )
            code += SIMD["f32x4.add"] + access("v128.store", offset)
        return code

    def _pairs(self) -> bytes:
        """At address b: the particle's own sorted offset, where the list ends, and then each run's
        start and end."""

        def neighbours(name: str) -> bytes:
            return self._at(_sorted(name.removeprefix(OTHER)), _CURSOR) + access("v128.load")

        code = self._compute(self.own, lambda name: self._at(name, _A) + _SPLAT)
        turn = _offsets(_CURSOR) + _splat(get(_END)) + SIMD["i32x4.lt_s"]
        turn += _offsets(_CURSOR) + _splat(word_at(_B)) + asm.EQUAL_LANES + SIMD["v128.andnot"]
        turn += put(self.live) + self._compute(self.inner, neighbours)
        if self.least:
            code += asm.vector("4f", *[np.inf] * 4) + put(self.total[self.least])
        turn += self._keep_least() if self.least else self._accumulate()
        one_run = word_at(_RUN) + put(_CURSOR) + word_at(_RUN, 4) + put(_END)
        one_run += asm.counted_loop(_CURSOR, _END, VECTOR_BYTES, turn)
        code += get(_B) + asm.integer(8) + asm.ADD + put(_RUN) + word_at(_B, 4) + put(_ADDRESS)
        code += asm.counted_loop(_RUN, _ADDRESS, 8, one_run)
        for lanes in ((1, 0, 3, 2), (2, 3, 0, 1)) if self.least else ():
            swapped = {n: get(t) * 2 + asm.shuffle(*lanes) for n, t in self.total.items()}
            code += self._take_lesser(swapped, b"")
        for name, total in self.total.items():
            value = get(total) + lane("float", 0) if self.least else _lanes_added(total)
            code += self._at(name, _A) + value + asm.STORE_FLOAT
        return code

    def _keep_least(self) -> bytes:
        values = {name: self._operand(node) for name, node in self.sums.items()}
        return self._take_lesser(values, get(self.live) + SIMD["v128.and"])

    def _take_lesser(self, values: Mapping[str, bytes], masking: bytes) -> bytes:
        code = values[self.least] + get(self.total[self.least]) + SIMD["f32x4.lt"]
        code += masking + put(self.spare)
        for name, total in self.total.items():
            code += (
                values[name] + get(total) + get(self.spare) + SIMD["v128.bitselect"] + put(total)
            )
        return code

    def _contacts(self) -> bytes:
        def element(name: str) -> bytes:
            return self._at(name.removeprefix(OTHER), _B if name.startswith(OTHER) else _A)

        code = self._compute(self.own, lambda name: element(name) + _SPLAT)
        for name, node in self.columns.items():
            code += element(name) + self._operand(node) + lane("store", 0)
        return code

    def _at(self, name: Name, offset: int | None = None) -> bytes:
        """The address of what is named, plus the offset in that local."""
        self.addressed.add(name)
        return get(self.base[name]) + (b"" if offset is None else get(offset) + asm.ADD)

    def _operand(self, node: Expression) -> bytes:
        if node in self.pending:
            return self.pending.pop(node)
        if node in self.local:
            return get(self.local[node])
        return get(_RECORD) + access("v128.load", self.prepared[node])

    def _if_live(self, node: Expression) -> bytes:
        """The last vector may run past the end, and those lanes must not count."""
        return self._operand(node) + get(self.live) + SIMD["v128.and"]

    def _compute(self, nodes: Iterable[Expression], load: Callable[[str], bytes]) -> bytes:
        """A value with one use is computed where it is used, which keeps the module small."""
        code = []
        for node in nodes:
            local = self.live + 1 + len(self.sums) + len(self.local)
            if node.op == "variable":
                value = load(node.value)
            elif node.op == "gather":
                code += [self._entries(node.value, node.args[0]), get(self.spare) + put(local)]
                for i in range(4):
                    entry = get(self.spare) + lane("integer", i)
                    code += [entry, get(local), lane("load", i), put(local)]
                self.local[node] = local
                continue
            else:
                value = b"".join((*map(self._operand, node.args), _operation(node)))
            if node in self.used_once:
                self.pending[node] = value
            else:
                code.append(value + put(local))
                self.local[node] = local
        return b"".join(code)

    def _entries(self, name: Name, index: Expression) -> bytes:
        """Put the addresses of four entries in the spare vector."""
        code = self._operand(index) + asm.vector("4f", *[_WHOLE] * 4) + SIMD["f32x4.add"]
        code += asm.integer(2) + SIMD["i32x4.shl"]
        first = self._at(name) + asm.integer(-(4 * _WHOLE_BITS % 2**32)) + asm.ADD
        return code + _splat(first) + SIMD["i32x4.add"] + put(self.spare)

    def _accumulate(self) -> bytes:
        return b"".join(
            get(total) + self._if_live(self.sums[name]) + SIMD["f32x4.add"] + put(total)
            for name, total in self.total.items()
        )

    def _deposit(self, name: str, amounts: bytes, lanes: int) -> bytes:
        code = self._entries(target(name), self.places[name])
        for i in range(lanes):
            code += get(self.spare) + lane("integer", i) + put(_ADDRESS) + get(_ADDRESS) * 2
            code += asm.LOAD_FLOAT + amounts + lane("float", i) + asm.ADD_FLOATS + asm.STORE_FLOAT
        return code


_SPLAT, _ZEROS = access("v128.load32_splat"), asm.vector("4f", 0, 0, 0, 0)


def target(name: str) -> str:
    return name.removeprefix(RUNNING).partition(" ")[0]


def _sorted(name: str) -> str:
    """In the mode "pairs", a neighbour's column is read from a copy that is sorted by cell."""
    role, slash, entry = name.rpartition("/")
    return f"{role}{slash}_sorted_{entry}"


def _without_other(name: Name) -> Name:
    return name.removeprefix(OTHER) if isinstance(name, str) else name


def _splat(integer: bytes) -> bytes:
    return integer + SIMD["i32x4.splat"]


def _offsets(cursor: int) -> bytes:
    return _splat(get(cursor)) + asm.vector("4i", 0, 4, 8, 12) + SIMD["i32x4.add"]


def _lanes_added(vector: int) -> bytes:
    lanes = [get(vector) + lane("float", i) for i in range(4)]
    return b"".join(lanes) + asm.ADD_FLOATS * 3


def _operation(node: Expression) -> bytes:
    if node.op == "constant":
        with np.errstate(over="ignore"):
            return asm.FLOAT + np.float32(node.value).tobytes() + asm.SPLAT_FLOAT
    if node.op == "integer":
        return asm.vector("4I", *[node.value] * 4)
    if node.op == "wide":
        return asm.vector("2d", node.value, node.value)
    if node.op == "shuffle":
        return asm.shuffle(*node.value)
    if node.op in _SHIFTS:
        return asm.integer(node.value) + SIMD[node.op]
    return SIMD[node.op]
