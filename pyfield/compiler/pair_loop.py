"""The WebAssembly loop that finds nearby pairs and runs a kernel on each.

Particles enter a hashed grid one by one, and each first meets those already in the nine cells
around it. A pair's values are copied to the kernel's own short columns, and copied back.
"""

from __future__ import annotations

from . import assembler as asm
from .assembler import ADD, AND, IF, MULTIPLY, SCALAR, STORE, get, integer, put, word_at
from .emitter import HEADER_BYTES, VECTOR_BYTES

# The words of a job, after a record's header. The address of each column follows, x and y first.
JOB = ("kernel", "bytes", "members", "cells", "mask", "chain", "lanes", "radius")
_AT = {name: HEADER_BYTES + 4 * place for place, name in enumerate(JOB)}
_COLUMNS_AT = HEADER_BYTES + 4 * len(JOB)
# The table must have over twice this many cells, so that the nine are all different.
CELLS_PER_ROW = 331
# In a clump, the rest of a cell waits for a later step.
_MOST_PER_CELL = 4

_JOB, _A, _B, _END, _CORNER, _LEFT = range(6)


def pair_module(columns: int) -> bytes:
    """The driver calls `prepare(job)` once a step, and that does all the work."""
    corner = _cell_along(0) + _cell_along(1) + integer(CELLS_PER_ROW) + MULTIPLY + ADD
    turn = corner + put(_CORNER)
    for down in range(3):
        turn += b"".join(_meet_cell(down * CELLS_PER_ROW + across, columns) for across in range(3))
    own = _cell(CELLS_PER_ROW + 1)
    turn += _element("chain", _A) + own + asm.LOAD + STORE
    turn += own + get(_A) + integer(4) + ADD + STORE

    code = _word("kernel") + _word("kernel") + asm.LOAD + asm.call_from_table(1)
    code += _word("bytes") + put(_END)
    code += asm.counted_loop(_A, _END, 4, _element("members", _A) + asm.LOAD + IF + turn + asm.END)
    return asm.module([asm.Function("prepare", 1, 5, 0, code), asm.Function("run", 3, 0, 0, b"")])


def _word(name: str) -> bytes:
    return word_at(_JOB, _AT[name])


def _element(array: str, particle: int) -> bytes:
    return _word(array) + get(particle) + ADD


def _value(column: int, particle: int) -> bytes:
    """The address of a particle's value."""
    return word_at(_JOB, _COLUMNS_AT + 4 * column) + get(particle) + ADD


def _radius() -> bytes:
    return _word("radius") + SCALAR["f32.reinterpret"]


def _cell_along(axis: int) -> bytes:
    scaled = _value(axis, _A) + SCALAR["f32.load"] + _radius() + SCALAR["f32.div"]
    return scaled + SCALAR["f32.floor"] + SCALAR["i32.trunc_sat"]


def _cell(offset: int) -> bytes:
    """The address of a cell. It holds its newest particle's byte offset plus 4, or 0."""
    index = get(_CORNER) + integer(offset) + ADD + _word("mask") + AND
    return index + integer(4) + MULTIPLY + _word("cells") + ADD


def _meet_cell(offset: int, columns: int) -> bytes:
    close = b""
    for axis in (0, 1):
        close += b"".join(_value(axis, particle) + SCALAR["f32.load"] for particle in (_A, _B))
        close += SCALAR["f32.sub"] + SCALAR["f32.abs"] + _radius() + SCALAR["f32.lt"]
    visit = get(_B) + integer(4) + asm.SUBTRACT + put(_B) + close + AND
    visit += IF + _interact(columns) + asm.END + _element("chain", _B) + asm.LOAD + put(_B)
    visit += get(_LEFT) + integer(1) + asm.SUBTRACT + put(_LEFT)
    start = _cell(offset) + asm.LOAD + put(_B) + integer(_MOST_PER_CELL) + put(_LEFT)
    again = get(_LEFT) + asm.branch_if(1)
    return start + asm.LOOP + get(_B) + IF + visit + again + asm.END + asm.END


def _interact(columns: int) -> bytes:
    there = back = b""
    for side, particle in enumerate((_A, _B)):
        for column in range(columns):
            lane = _word("lanes") + integer(VECTOR_BYTES * (side * columns + column)) + ADD
            there += lane + _value(column, particle) + asm.LOAD + STORE
            back += _value(column, particle) + lane + asm.LOAD + STORE
    run = _word("kernel") + integer(0) + integer(VECTOR_BYTES)
    return (
        there + run + _word("kernel") + integer(4) + ADD + asm.LOAD + asm.call_from_table(3) + back
    )
