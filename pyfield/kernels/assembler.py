"""Just enough of the WebAssembly binary format to write our loops."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import NamedTuple

I32, V128 = b"\x7f", b"\x7b"
BLOCK, LOOP, IF, END = b"\x02\x40", b"\x03\x40", b"\x04\x40", b"\x0b"
ADD, LESS, AT_LEAST, SELECT = b"\x6a", b"\x49", b"\x4f", b"\x1b"
SUBTRACT, MULTIPLY, AND = b"\x6b", b"\x6c", b"\x71"
LOAD, STORE = b"\x28\x02\x00", b"\x36\x02\x00"
SCALAR = {
    "f32.load": b"\x2a\x02\x00",
    "f32.lt": b"\x5d",
    "f32.abs": b"\x8b",
    "f32.floor": b"\x8e",
    "f32.sub": b"\x93",
    "f32.div": b"\x95",
    "f32.reinterpret": b"\xbe",
    "i32.trunc_sat": b"\xfc\x00",
}

_SIMD = {
    "v128.load": 0x00,
    "v128.load32_splat": 0x09,
    "v128.store": 0x0B,
    "v128.const": 0x0C,
    "i8x16.shuffle": 0x0D,
    "i32x4.splat": 0x11,
    "i32x4.lt_s": 0x39,
    "f32x4.eq": 0x41,
    "f32x4.ne": 0x42,
    "f32x4.lt": 0x43,
    "f32x4.gt": 0x44,
    "f32x4.le": 0x45,
    "f32x4.ge": 0x46,
    "v128.not": 0x4D,
    "v128.and": 0x4E,
    "v128.andnot": 0x4F,
    "v128.or": 0x50,
    "v128.xor": 0x51,
    "v128.bitselect": 0x52,
    "f32x4.demote_f64x2_zero": 0x5E,
    "f64x2.promote_low_f32x4": 0x5F,
    "f32x4.ceil": 0x67,
    "f32x4.floor": 0x68,
    "f32x4.trunc": 0x69,
    "f32x4.nearest": 0x6A,
    "f64x2.trunc": 0x7A,
    "f64x2.nearest": 0x94,
    "i32x4.all_true": 0xA3,
    "i32x4.shl": 0xAB,
    "i32x4.shr_s": 0xAC,
    "i32x4.shr_u": 0xAD,
    "i32x4.add": 0xAE,
    "i32x4.sub": 0xB1,
    "i32x4.mul": 0xB5,
    "f32x4.abs": 0xE0,
    "f32x4.neg": 0xE1,
    "f32x4.sqrt": 0xE3,
    "f32x4.add": 0xE4,
    "f32x4.sub": 0xE5,
    "f32x4.mul": 0xE6,
    "f32x4.div": 0xE7,
    "f32x4.min": 0xE8,
    "f32x4.max": 0xE9,
    "f32x4.pmin": 0xEA,
    "f32x4.pmax": 0xEB,
    "f64x2.add": 0xF0,
    "f64x2.sub": 0xF1,
    "f64x2.mul": 0xF2,
    "f64x2.div": 0xF3,
    "f64x2.pmin": 0xF6,
    "f64x2.pmax": 0xF7,
    "f32x4.convert_i32x4_s": 0xFA,
}


def leb128(number: int) -> bytes:
    """A non-negative integer, in the form that is valid both as signed and as unsigned."""
    encoded = bytearray()
    while number >= 0x40:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes((*encoded, number))


SIMD = {name: b"\xfd" + leb128(opcode) for name, opcode in _SIMD.items()}


def get(local: int) -> bytes:
    return b"\x20" + leb128(local)


def put(local: int) -> bytes:
    return b"\x21" + leb128(local)


def integer(number: int) -> bytes:
    return b"\x41" + leb128(number)


def vector(layout: str, *lanes: float) -> bytes:
    return SIMD["v128.const"] + struct.pack("<" + layout, *lanes)


def shuffle(*lanes: int) -> bytes:
    """Pick four 32-bit lanes from two vectors, whose lanes are numbered 0 to 7."""
    return SIMD["i8x16.shuffle"] + bytes(4 * lane + byte for lane in lanes for byte in range(4))


def access(instruction: str, offset: int = 0) -> bytes:
    return SIMD[instruction] + b"\x02" + leb128(offset)


def word_at(local: int, offset: int = 0) -> bytes:
    """Load the 32-bit word `offset` bytes after the address in `local`."""
    return get(local) + b"\x28\x02" + leb128(offset)


def call_from_table(arguments: int) -> bytes:
    return b"\x11" + leb128(arguments) + b"\x00"


def branch_if(depth: int) -> bytes:
    return b"\x0d" + leb128(depth)


def counted_loop(counter: int, end: int, stride: int, body: bytes) -> bytes:
    """`while counter < end: body; counter += stride`"""
    leave = get(counter) + get(end) + AT_LEAST + branch_if(0)
    advance = get(counter) + integer(stride) + ADD + put(counter)
    repeat = get(counter) + get(end) + LESS + branch_if(0)
    return BLOCK + leave + LOOP + body + advance + repeat + END + END


class Function(NamedTuple):
    """Locals are numbered arguments first, then integers, then vectors. Nothing is returned."""

    name: str
    arguments: int
    integers: int
    vectors: int
    code: bytes


def module(functions: Sequence[Function]) -> bytes:
    """A module that imports `env.memory` and `env.table` and exports every function."""
    # Type n takes n integers, so a function's type is its argument count.
    types = [b"\x60" + _list([I32] * count) + b"\x00" for count in range(6)]
    imports = [
        _sized(b"env") + _sized(b"memory") + b"\x02\x00\x00",
        _sized(b"env") + _sized(b"table") + b"\x01\x70\x00\x00",
    ]
    exports = [_sized(f.name.encode()) + b"\x00" + leb128(i) for i, f in enumerate(functions)]
    bodies = [
        _sized(_list([leb128(f.integers) + I32, leb128(f.vectors) + V128]) + f.code + END)
        for f in functions
    ]
    signatures = [leb128(function.arguments) for function in functions]
    sections = {1: types, 2: imports, 3: signatures, 7: exports, 10: bodies}
    return b"\0asm\x01\0\0\0" + b"".join(
        bytes([number]) + _sized(_list(entries)) for number, entries in sections.items()
    )


def _list(entries: Sequence[bytes]) -> bytes:
    return leb128(len(entries)) + b"".join(entries)


def _sized(content: bytes) -> bytes:
    return leb128(len(content)) + content
