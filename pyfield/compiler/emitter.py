"""Trace a recipe and write it out as a WebAssembly module.

A kernel has two functions, both given the address of a record:

    prepare(record)           once a step: computes whatever is the same for all particles
    run(record, start, end)   a loop over byte offsets into the columns, four particles a turn

A record is a header (see `driver`), a vector per sum, the address of each column and uniform,
and a vector per prepared value. No address is part of the code, so one kernel serves any body
in any field, and memory growth (which moves nothing) cannot disturb it.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from . import assembler as asm
from .assembler import SIMD, access, get, put
from .graph import Node, in_order, variable
from .lowering import lower
from .stage import Recipe
from .symbols import Symbol, column, node_of, number, trace

HEADER_BYTES, VECTOR_BYTES, ADDRESS_BYTES = 16, 16, 4
_RECORD, _CURSOR, _END = range(3)
_SHIFTS = ("i32x4.shl", "i32x4.shr_s", "i32x4.shr_u")


class Emitted(NamedTuple):
    code: bytes
    sums: tuple[str, ...]
    columns: tuple[str, ...]
    uniforms: tuple[str, ...]
    writes: frozenset[str]
    record_bytes: int


class _Symbols:
    def __init__(self) -> None:
        self.columns: set[Node] = set()

    def column(self, name: str) -> Symbol:
        self.columns.add(variable(name))
        return column(name)

    def uniform(self, name: str) -> Symbol:
        return number(name)


def emit(recipe: Recipe) -> Emitted:
    symbols = _Symbols()
    results = trace(recipe, symbols)
    roots = lower([node_of(value) for value in (*results.writes.values(), *results.sums.values())])
    writes = dict(zip(results.writes, roots, strict=False))
    sums = dict(zip(results.sums, roots[len(writes) :], strict=True))
    return _Kernel(writes, sums, symbols.columns).emitted()


class _Kernel:
    def __init__(self, writes: dict[str, Node], sums: dict[str, Node], columns: set[Node]) -> None:
        self.writes, self.sums = writes, sums
        roots = [*writes.values(), *sums.values()]
        self.varying: dict[Node, None] = {}
        self.steady: list[Node] = []
        for node in in_order(roots):
            if node in columns or any(arg in self.varying for arg in node.args):
                self.varying[node] = None
            else:
                self.steady.append(node)
        read = [node.value for node in self.varying if node.op == "variable"]
        self.columns = tuple(dict.fromkeys([*read, *writes]))
        self.uniforms = tuple(node.value for node in self.steady if node.op == "variable")

        first_address = HEADER_BYTES + VECTOR_BYTES * len(sums)
        names = self.columns + self.uniforms
        self.address = {name: first_address + ADDRESS_BYTES * i for i, name in enumerate(names)}
        first_prepared = first_address + VECTOR_BYTES * -(-len(names) // 4)
        used = dict.fromkeys([*roots, *(arg for node in self.varying for arg in node.args)])
        prepared = [node for node in used if node not in self.varying]
        self.prepared = {node: first_prepared + VECTOR_BYTES * i for i, node in enumerate(prepared)}
        self.record_bytes = first_prepared + VECTOR_BYTES * len(prepared)

    def emitted(self) -> Emitted:
        code = asm.module([self._prepare(), self._run()])
        writes = frozenset(self.writes)
        return Emitted(code, (*self.sums,), self.columns, self.uniforms, writes, self.record_bytes)

    def _prepare(self) -> asm.Function:
        local = {node: 1 + i for i, node in enumerate(self.steady)}
        code = []
        for node in self.steady:
            if node.op == "variable":
                code += [
                    asm.word_at(_RECORD, self.address[node.value]),
                    access("v128.load32_splat"),
                ]
            else:
                code += [*(get(local[arg]) for arg in node.args), _operation(node)]
            code.append(put(local[node]))
        for node, offset in self.prepared.items():
            code += [get(_RECORD), get(local[node]), access("v128.store", offset)]
        for i in range(len(self.sums)):
            total = HEADER_BYTES + VECTOR_BYTES * i
            code += [get(_RECORD), asm.vector("4f", 0, 0, 0, 0), access("v128.store", total)]
        return asm.Function("prepare", 1, 0, len(local), b"".join(code))

    def _run(self) -> asm.Function:
        base = {name: 3 + i for i, name in enumerate(self.columns)}
        live = 3 + len(base)
        local = {node: live + 1 + i for i, node in enumerate(self.varying)}

        def element(name: str) -> bytes:
            return get(base[name]) + get(_CURSOR) + asm.ADD

        def operand(node: Node) -> bytes:
            if node in local:
                return get(local[node])
            return get(_RECORD) + access("v128.load", self.prepared[node])

        turn = []
        for node in self.varying:
            if node.op == "variable":
                turn += [element(node.value), access("v128.load")]
            else:
                turn += [*map(operand, node.args), _operation(node)]
            turn.append(put(local[node]))
        for name, node in self.writes.items():
            turn += [element(name), operand(node), access("v128.store")]
        if self.sums:
            # The last vector may run into the padding, which must not count.
            turn += [get(_CURSOR), SIMD["i32x4.splat"], asm.vector("4i", 0, 4, 8, 12)]
            turn += [
                SIMD["i32x4.add"],
                get(_END),
                SIMD["i32x4.splat"],
                SIMD["i32x4.lt_s"],
                put(live),
            ]
        for i, node in enumerate(self.sums.values()):
            total = HEADER_BYTES + VECTOR_BYTES * i
            turn += [get(_RECORD), get(_RECORD), access("v128.load", total), operand(node)]
            turn += [get(live), SIMD["v128.and"], SIMD["f32x4.add"], access("v128.store", total)]

        code = b"".join(asm.word_at(_RECORD, self.address[name]) + put(base[name]) for name in base)
        code += asm.counted_loop(_CURSOR, _END, VECTOR_BYTES, b"".join(turn))
        return asm.Function("run", 3, len(base), 1 + len(local), code)


def _operation(node: Node) -> bytes:
    if node.op == "constant":
        with np.errstate(over="ignore"):
            return asm.vector("4f", *[float(np.float32(node.value))] * 4)
    if node.op == "integer":
        return asm.vector("4I", *[node.value] * 4)
    if node.op == "wide":
        return asm.vector("2d", node.value, node.value)
    if node.op == "shuffle":
        return asm.shuffle(*node.value)
    if node.op in _SHIFTS:
        return asm.integer(node.value) + SIMD[node.op]
    return SIMD[node.op]
