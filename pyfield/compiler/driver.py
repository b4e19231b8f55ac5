"""The one loop that runs a list of kernels, so that a step is a single call out of Python.

It takes the particles a block at a time, finds the block's bounding box, and runs each kernel
whose reach meets it. A block stays in the processor's cache from the first force to the last.
"""

from __future__ import annotations

from . import assembler as asm
from .assembler import SIMD, access, get, put, word_at
from .emitter import ADDRESS_BYTES, VECTOR_BYTES
from .stage import BLOCK

# The header of a record: two table slots, the address of the reach, and whether the kernel
# can move a particle out of its block's box.
_PREPARE, _RUN, _REACH, _MOVES = range(0, 16, 4)

_LIST, _LIST_END, _X, _Y, _BYTES = range(5)
_ENTRY, _RECORD, _START, _END, _CURSOR = range(5, 10)
_LEFT, _TOP, _RIGHT, _BOTTOM, _LOADED, _BOX = range(10, 16)


def driver_module() -> bytes:
    """Exports `drive(first entry, end of entries, x, y, bytes per column)`."""
    block_bytes = BLOCK * 4
    block_end = get(_START) + asm.integer(block_bytes) + asm.ADD + put(_END)
    block_end += (
        get(_END) + get(_BYTES) + get(_END) + get(_BYTES) + asm.LESS + asm.SELECT + put(_END)
    )

    prepare = get(_RECORD) + word_at(_RECORD, _PREPARE) + asm.call_from_table(1)
    run = get(_RECORD) + get(_START) + get(_END) + word_at(_RECORD, _RUN) + asm.call_from_table(3)
    run += word_at(_RECORD, _MOVES) + asm.IF + _measure_block() + asm.END
    block = block_end + _measure_block() + _each_record(_in_reach() + asm.IF + run + asm.END)
    code = _each_record(prepare) + asm.counted_loop(_START, _BYTES, block_bytes, block)
    return asm.module([asm.Function("drive", 5, 5, 6, code)])


def _each_record(body: bytes) -> bytes:
    turn = word_at(_ENTRY) + put(_RECORD) + body
    return get(_LIST) + put(_ENTRY) + asm.counted_loop(_ENTRY, _LIST_END, ADDRESS_BYTES, turn)


def _measure_block() -> bytes:
    """Set the box to (-right, -bottom, left, top), which one comparison tests against a reach."""
    code, turn = b"", b""
    for column, low, high in ((_X, _LEFT, _RIGHT), (_Y, _TOP, _BOTTOM)):
        turn += get(column) + get(_CURSOR) + asm.ADD + access("v128.load") + put(_LOADED)
        for bound, start, keep in ((low, "inf", "f32x4.pmin"), (high, "-inf", "f32x4.pmax")):
            code += asm.vector("4f", *[float(start)] * 4) + put(bound)
            turn += get(bound) + get(_LOADED) + SIMD[keep] + put(bound)
    code += get(_START) + put(_CURSOR) + asm.counted_loop(_CURSOR, _END, VECTOR_BYTES, turn)

    def fold(first: int, second: int, keep: str) -> bytes:
        both = get(first) + get(second)
        return both + asm.shuffle(0, 1, 4, 5) + both + asm.shuffle(2, 3, 6, 7) + SIMD[keep]

    code += fold(_RIGHT, _BOTTOM, "f32x4.pmax") + SIMD["f32x4.neg"] + put(_RIGHT)
    code += fold(_LEFT, _TOP, "f32x4.pmin") + put(_LEFT)
    both = get(_RIGHT) + get(_LEFT)
    code += both + asm.shuffle(0, 2, 4, 6) + both + asm.shuffle(1, 3, 5, 7) + SIMD["f32x4.pmin"]
    return code + put(_BOX)


def _in_reach() -> bytes:
    reach = word_at(_RECORD, _REACH) + access("v128.load")
    mirrored = reach + asm.vector("4f", -1, -1, 1, 1) + SIMD["f32x4.mul"]
    return get(_BOX) + mirrored + SIMD["f32x4.le"] + SIMD["i32x4.all_true"]
