"""Assemble the driver's module."""

from __future__ import annotations

from ..compiler import assembler as asm
from ..compiler.assembler import SIMD, access, get, put
from ..compiler.emitter import VECTOR_BYTES
from ..compiler.scalar import translate
from . import routines

_X, _Y, _START, _END, _BOX, _LEFT, _TOP, _RIGHT, _BOTTOM, _LOADED = range(10)
_MEMORY_COPY = b"\xfc\x0a\x00\x00"


def driver_module() -> bytes:
    """Exports `drive(first entry, end of entries, field's numbers, table of columns, steps)`."""
    with open(routines.__file__, encoding="utf-8") as file:  # noqa: PTH123 - pathlib is not loaded
        source = file.read()
    copy = asm.Function("copy", 3, [], get(2) + get(0) + get(1) + _MEMORY_COPY)
    return translate(source, vars(routines), [_measure(), copy])


def _measure() -> asm.Function:
    code, turn = b"", b""
    for column, low, high in ((_X, _LEFT, _RIGHT), (_Y, _TOP, _BOTTOM)):
        turn += get(column) + get(_START) + asm.ADD + access("v128.load") + put(_LOADED)
        for bound, start, keep in ((low, "inf", "f32x4.pmin"), (high, "-inf", "f32x4.pmax")):
            code += asm.vector("4f", *[float(start)] * 4) + put(bound)
            turn += get(bound) + get(_LOADED) + SIMD[keep] + put(bound)
    code += asm.counted_loop(_START, _END, VECTOR_BYTES, turn)

    def fold(first: int, second: int, keep: str) -> bytes:
        """Leaves the extremes of the two vectors in the first two lanes of the first."""
        both = get(first) + get(second)
        halves = both + asm.shuffle(0, 4, 1, 5) + both + asm.shuffle(2, 6, 3, 7) + SIMD[keep]
        swapped = get(first) * 3 + asm.shuffle(2, 3, 0, 1)
        return halves + put(first) + swapped + SIMD[keep] + put(first)

    code += fold(_LEFT, _TOP, "f32x4.pmin") + fold(_RIGHT, _BOTTOM, "f32x4.pmax")
    code += get(_BOX) + get(_LEFT) + get(_RIGHT) + asm.shuffle(0, 1, 4, 5) + access("v128.store")
    return asm.Function("measure", 5, [(5, asm.V128)], code)
