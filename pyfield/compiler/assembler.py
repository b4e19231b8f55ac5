"""Just enough of the WebAssembly binary format to write our loops."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import NamedTuple

from .opcodes import SIMD_OPCODES

I32, F32, V128 = b"\x7f", b"\x7d", b"\x7b"
BLOCK, LOOP, IF, END = b"\x02\x40", b"\x03\x40", b"\x04\x40", b"\x0b"
ADD, LESS, AT_LEAST = b"\x6a", b"\x49", b"\x4f"
LOAD_FLOAT, STORE_FLOAT, ADD_FLOATS = b"\x2a\x02\x00", b"\x38\x02\x00", b"\x92"
FLOAT, SPLAT_FLOAT, EQUAL_LANES = b"\x43", b"\xfd\x13", b"\xfd\x37"


def leb128(number: int) -> bytes:
    """The signed form, which for a number that is not negative is valid as unsigned too."""
    encoded = bytearray()
    while not -0x40 <= number < 0x40:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes((*encoded, number & 0x7F))


SIMD = {name: b"\xfd" + leb128(opcode) for name, opcode in SIMD_OPCODES.items()}
_LANES = {
    "integer": (0x1B, False),
    "float": (0x1F, False),
    "load": (0x56, True),
    "store": (0x5A, True),
}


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


def lane(instruction: str, index: int) -> bytes:
    """An instruction on one 32-bit lane of a vector."""
    opcode, in_memory = _LANES[instruction]
    return b"\xfd" + leb128(opcode) + (b"\x02\x00" if in_memory else b"") + bytes([index])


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
    """Locals are numbered arguments first, then `locals`. Arguments are integers."""

    name: str
    arguments: int
    locals: Sequence[tuple[int, bytes]]  # how many, and of which type
    code: bytes


def module(functions: Sequence[Function]) -> bytes:
    """A module that imports `env.memory` and `env.table` and exports every function."""
    # Type n takes n integers, so a function's type is its argument count.
    types = [b"\x60" + _list([I32] * count) + b"\x00" for count in range(7)]
    imports = [
        _sized(b"env") + _sized(b"memory") + b"\x02\x00\x00",
        _sized(b"env") + _sized(b"table") + b"\x01\x70\x00\x00",
    ]
    exports = [_sized(f.name.encode()) + b"\x00" + leb128(i) for i, f in enumerate(functions)]
    bodies = [
        _sized(_list([leb128(count) + kind for count, kind in f.locals]) + f.code + END)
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
