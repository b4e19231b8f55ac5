"""Translate plain Python loops over memory to WebAssembly, for work that is not elementwise.

A function takes integers and returns nothing. It may use `if`, `while`, `for` over a `range`,
`break`, `return`, arithmetic, comparisons, the module's integer constants, its other functions,
and the names below. A variable is an int32 or a float32, as the first value it is given.
"""

from __future__ import annotations

import ast
import struct
from collections.abc import Mapping, Sequence
from math import floor as floor
from math import sqrt as sqrt
from typing import Any

from . import assembler as asm
from .assembler import BLOCK, END, F32, I32, IF, LOOP, branch_if, get, put

# Memory, by byte address.
ints: dict[int, int] = {}
floats: dict[int, float] = {}


def call(slot: int, *arguments: int) -> None:
    """Call a function in the WebAssembly table."""


_ELSE, _BRANCH, _RETURN, _CALL, _IS_ZERO = b"\x05", b"\x0c", b"\x0f", b"\x10", b"\x45"
_SELECT, _TO_FLOAT, _TO_INT = b"\x1b", b"\xb2", b"\xfc\x00"
_OF_A_FLOAT = {"sqrt": b"\x91", "floor": b"\x8e"}
# The instruction for integers, and the one for floats.
_OPERATORS: dict[type, tuple[int, int]] = {
    ast.Add: (0x6A, 0x92),
    ast.Sub: (0x6B, 0x93),
    ast.Mult: (0x6C, 0x94),
    ast.Div: (0, 0x95),
    ast.Mod: (0x70, 0),
    ast.BitAnd: (0x71, 0),
    ast.BitOr: (0x72, 0),
    ast.LShift: (0x74, 0),
    ast.RShift: (0x76, 0),
    ast.Eq: (0x46, 0x5B),
    ast.NotEq: (0x47, 0x5C),
    ast.Lt: (0x48, 0x5D),
    ast.Gt: (0x4A, 0x5E),
    ast.LtE: (0x4C, 0x5F),
    ast.GtE: (0x4E, 0x60),
}
_MEMORY = {"ints": (I32, 0x28, 0x36), "floats": (F32, 0x2A, 0x38)}

Typed = tuple[bytes, bytes]  # code that leaves a value, and its type


def translate(
    source: str, constants: Mapping[str, Any], assembled: Sequence[asm.Function] = ()
) -> bytes:
    """A module of the functions in `source`. Those in `assembled` replace their namesakes."""
    definitions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    numbers = {definition.name: place for place, definition in enumerate(definitions)}
    ready = {function.name: function for function in assembled}
    return asm.module(
        [ready.get(d.name) or _Translator(d, constants, numbers).function() for d in definitions]
    )


class _Translator:
    def __init__(
        self, definition: ast.FunctionDef, constants: Mapping[str, Any], functions: dict[str, int]
    ) -> None:
        self._definition, self._constants, self._functions = definition, constants, functions
        self._locals = {a.arg: (place, I32) for place, a in enumerate(definition.args.args)}

    def function(self) -> asm.Function:
        arguments = len(self._locals)
        code = self._block(self._definition.body, 0)
        kinds = [(1, kind) for _, kind in list(self._locals.values())[arguments:]]
        return asm.Function(self._definition.name, arguments, kinds, code)

    def _block(self, statements: list[ast.stmt], depth: int) -> bytes:
        """`depth` is how far a `break` must branch."""
        return b"".join(self._statement(statement, depth) for statement in statements)

    def _statement(self, node: ast.stmt, depth: int) -> bytes:
        match node:
            case ast.Expr(ast.Constant()):
                return b""
            case ast.Expr(ast.Call(ast.Name("call"), [slot, *arguments])):
                return self._integers([*arguments, slot]) + asm.call_from_table(len(arguments))
            case ast.Expr(ast.Call(ast.Name(name), arguments)):
                return self._integers(arguments) + _CALL + asm.leb128(self._functions[name])
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                return b"".join(map(self._assign, targets, values))  # in turn, so no swaps
            case ast.Assign([target], value):
                return self._assign(target, value)
            case ast.AugAssign(target, operator, value):
                return self._assign(target, ast.BinOp(target, operator, value))
            case ast.If(test, body, other):
                then, otherwise = self._block(body, depth + 1), self._block(other, depth + 1)
                return self._truth(test) + IF + then + _ELSE + otherwise + END
            case ast.While(test, body):
                return self._loop(test, body)
            case ast.For(ast.Name() as counter, ast.Call(_, [start, end, stride]), body):
                more = ast.Compare(counter, [ast.Lt()], [end])
                advance = ast.AugAssign(counter, ast.Add(), stride)
                return self._assign(counter, start) + self._loop(more, [*body, advance])
            case ast.Break():
                return _BRANCH + asm.leb128(depth)
            case ast.Return(None):
                return _RETURN
        raise NotImplementedError(ast.dump(node))

    def _loop(self, test: ast.expr, body: list[ast.stmt]) -> bytes:
        leave = self._truth(test) + _IS_ZERO + branch_if(1)
        return BLOCK + LOOP + leave + self._block(body, 1) + _BRANCH + b"\x00" + END + END

    def _assign(self, target: ast.expr, value: ast.expr) -> bytes:
        if isinstance(target, ast.Name):
            new = (len(self._locals), self._value(value)[1])
            place, kind = self._locals.setdefault(target.id, new)
            return self._as(kind, value) + put(place)
        assert isinstance(target, ast.Subscript)
        assert isinstance(target.value, ast.Name)
        kind, _, store = _MEMORY[target.value.id]
        return self._as(I32, target.slice) + self._as(kind, value) + bytes((store, 2, 0))

    def _value(self, node: ast.expr) -> Typed:
        match node:
            case ast.Constant(float(number)):
                return asm.FLOAT + struct.pack("<f", number), F32
            case ast.Constant(int(number)):
                return asm.integer(number - 2**32 * (number >= 2**31)), I32
            case ast.Name(name) if name in self._locals:
                return get(self._locals[name][0]), self._locals[name][1]
            case ast.Name(name):
                return self._value(ast.Constant(self._constants[name]))
            case ast.Subscript(ast.Name(memory), address):
                kind, load, _ = _MEMORY[memory]
                return self._as(I32, address) + bytes((load, 2, 0)), kind
            case ast.BinOp(left, operator, right):
                return self._operate(left, operator, right)
            case ast.Compare(left, [comparison], [right]):
                return self._operate(left, comparison, right)[0], I32
            case ast.UnaryOp(ast.USub(), operand):
                return self._operate(ast.Constant(0), ast.Sub(), operand)
            case ast.UnaryOp(ast.Not(), operand):
                return self._truth(operand) + _IS_ZERO, I32
            case ast.Call(ast.Name("int"), [operand]):
                return self._as(F32, operand) + _TO_INT, I32
            case ast.Call(ast.Name("sqrt" | "floor" as name), [operand]):
                return self._as(F32, operand) + _OF_A_FLOAT[name], F32
            case ast.Call(ast.Name("min" | "max" as name), [first, second]):
                # A second value that is NaN loses.
                wins, kind = self._operate(second, ast.Lt() if name == "min" else ast.Gt(), first)
                return self._as(kind, second) + self._as(kind, first) + wins + _SELECT, kind
        raise NotImplementedError(ast.dump(node))

    def _operate(self, left: ast.expr, operator: ast.AST, right: ast.expr) -> Typed:
        sides = self._value(left), self._value(right)
        kind = F32 if F32 in (sides[0][1], sides[1][1]) or isinstance(operator, ast.Div) else I32
        code = b"".join(side if own == kind else side + _TO_FLOAT for side, own in sides)
        return code + bytes([_OPERATORS[type(operator)][kind == F32]]), kind

    def _as(self, wanted: bytes, node: ast.expr) -> bytes:
        code, kind = self._value(node)
        if (kind, wanted) == (F32, I32):
            raise TypeError(f"{ast.dump(node)} is a float")
        return code if kind == wanted else code + _TO_FLOAT

    def _integers(self, nodes: list[ast.expr]) -> bytes:
        return b"".join(self._as(I32, node) for node in nodes)

    def _truth(self, node: ast.expr) -> bytes:
        code, kind = self._value(node)
        return code if kind == I32 else self._operate(node, ast.NotEq(), ast.Constant(0.0))[0]
