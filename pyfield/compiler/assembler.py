"""Just enough of the WebAssembly binary format to write our loops."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import NamedTuple

from .opcodes import SIMD_OPCODES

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


def leb128(number: int) -> bytes:
    """A non-negative integer, in the form that is valid both as signed and as unsigned."""
    encoded = bytearray()
    while number >= 0x40:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes((*encoded, number))


SIMD = {name: b"\xfd" + leb128(opcode) for name, opcode in SIMD_OPCODES.items()}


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
