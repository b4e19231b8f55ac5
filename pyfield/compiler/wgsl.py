"""Write a kernel as WGSL statements, from the graph that its WebAssembly is made from.

A shader is not yet text, because the loader joins a step's kernels into one and leaves out what the
field does not use. It is a list of statements such as "mul 1 3": an operation, and how far back
each operand is. `OPERATIONS` has the WGSL of each. A statement that reads or writes memory starts
with the place of the address in the kernel's record, which is the same as in the WebAssembly.

    number, column, other, gather    read; "other" is a neighbour's column
    =number, =column                 write
    =sum, +sum, least                sum over rows or neighbours; "least" is as in `Results`
    +row, +once                      add an amount at an index, for each row or once
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from .elementary import EXPANSIONS, as_logarithm
from .emitter import ADDRESS_BYTES, HEADER_BYTES, Name, lowered, target
from .graph import Expression, NotTraceable, Value, in_order
from .kernel import INDEX, OTHER, RUNNING, Kernel
from .lowering import is_mask
from .symbols import primitive

# The GPU keeps room for this many sums of each workgroup.
MOST_SUMS = 64
_FLOAT, _BITS, _TRUTH = "f32", "u32", "bool"
# A GPU has no float64, so those instructions work in float32.
_ON_FLOATS = {
    **{"add": "{0}+{1}", "sub": "{0}-{1}", "mul": "{0}*{1}", "div": "{0}/{1}", "neg": "-{0}"},
    **{"nearest": "round({0})", "min": "least({0},{1})", "max": "greatest({0},{1})"},
    **{"pmin": "select({0},{1},{1}<{0})", "pmax": "select({0},{1},{0}<{1})"},
    **{name: name + "({0},{1})" for name in ("quotient", "copysign")},
    **{name: name + "({0})" for name in ("abs", "sqrt", "floor", "ceil", "trunc", "exp", "log")},
}
_ON_BITS = {
    **{"i32x4.add": "{0}+{1}", "i32x4.sub": "{0}-{1}", "i32x4.mul": "{0}*{1}"},
    **{"i32x4.shl": "{0}<<{1}", "i32x4.shr_u": "{0}>>{1}", "i32x4.shr_s": "u32(i32({0})>>{1})"},
    **{"v128.and": "{0}&{1}", "v128.or": "{0}|{1}", "v128.xor": "{0}^{1}"},
}
OPERATIONS = {
    **_ON_FLOATS,
    **_ON_BITS,
    **{"lt": "({0}<{1})", "le": "({0}<={1})", "eq": "{0}=={1}", "is_nan": "is_nan({0})"},
    **{"and": "{0}&{1}", "or": "{0}|{1}", "xor": "{0}!={1}", "not": "!{0}"},
    **{
        "as_float": "bitcast<f32>({0})",
        "as_bits": "bitcast<u32>({0})",
        "to_float": "f32(i32({0}))",
    },
    **{"where": "select({2},{1},{0})", "row": "f32(row)"},
}
_SWAPPED = {"gt": "lt", "ge": "le"}
# These only move a value between the lanes of a vector.
_SAME_VALUE = ("shuffle", "f64x2.promote_low_f32x4", "f32x4.demote_f64x2_zero")
_LARGEST_EXPONENT = 88.72283


def _exp(x: Value) -> Value:
    finite = primitive("gpu.exp", np.clip(x, -104.0, _LARGEST_EXPONENT))
    return np.where(x > _LARGEST_EXPONENT, np.inf, np.where(x == x, finite, x))


# A GPU has instructions for these, which promise nothing at 0, infinity or NaN.
_EXPANSIONS: dict[str, Callable[..., Value]] = {
    **EXPANSIONS,
    "exp": _exp,
    "log": lambda x: as_logarithm(x, primitive("gpu.log", x)),
    "copysign": lambda size, sign: primitive("gpu.copysign", size, sign),
}


def shader(kernel: Kernel, mode: str, names: Sequence[Name]) -> str:
    """`names` are those of the kernel's WebAssembly module."""
    inputs, least, groups = lowered(kernel, _EXPANSIONS)
    columns, numbers, sums, places, amounts = groups
    if mode not in ("each", "pairs"):
        raise NotTraceable("its pairs must be taken one after another")
    if len(sums) > MOST_SUMS:
        raise NotTraceable("it has too many sums for a shader")
    read = {node.value for node in in_order(sums.values()) if node.op == "variable"}
    if mode == "pairs" and read & {OTHER + name for name in sums}:
        raise NotTraceable("it changes what it reads of neighbours")
    # A GPU works new numbers out after the rows, where WebAssembly does so before.
    looked_up = {node.value for node in in_order(numbers.values()) if node.op == "gather"}
    if inputs and looked_up & {*columns, *map(target, places)}:
        raise NotTraceable("it takes a number from an array that it changes")

    out = _Writer(names, inputs)
    for node in in_order(node for group in groups for node in group.values()):
        out.values[node] = out.value_of(node)
    for kind, results in (("=column", columns), ("=number", numbers), ("=sum", sums)):
        for name, node in results.items():
            own = "+sum" if name.startswith(RUNNING) else "least" if name == least else kind
            out.add(f"{own} {out.place(target(name))}", out.float(node))
    for name, index in places.items():
        start = f"{'+row' if inputs else '+once'} {out.place(target(name))}"
        out.add(start, out.float(index), out.float(amounts[name]), is_repeatable=True)
    return ";".join(out.statements)


class _Writer:
    def __init__(self, names: Sequence[Name], inputs: set[Expression]) -> None:
        self._names, self._inputs = names, inputs
        self.statements: list[str] = []
        # The statement that gives each node's value, and its type.
        self.values: dict[Expression, tuple[int, str]] = {}
        self._known: dict[tuple[object, ...], int] = {}

    def place(self, name: Name) -> int:
        return HEADER_BYTES // ADDRESS_BYTES + self._names.index(name)

    def add(self, start: str, *operands: int, is_repeatable: bool = False) -> int:
        """The two halves of a vector in float64 come to the same statement."""
        key, here = (start, *operands), len(self.statements)
        if is_repeatable or key not in self._known:
            self._known[key] = here
            self.statements.append(" ".join([start, *(str(here - one) for one in operands)]))
        return self._known[key]

    def float(self, node: Expression) -> int:
        value, kind = self.values[node]
        return value if kind == _FLOAT else self.add("as_float", self.bits(node))

    def bits(self, node: Expression) -> int:
        value, kind = self.values[node]
        if kind == _TRUTH:
            return self.add("where", value, self.add(f"u32 {2**32 - 1}"), self.add("u32 0"))
        return value if kind == _BITS else self.add("as_bits", value)

    def value_of(self, node: Expression) -> tuple[int, str]:
        op, args, short = node.op, node.args, node.op.partition(".")[2]
        if op in _SAME_VALUE:
            return self.values[args[0]]
        if not args or op == "gather":
            return self._leaf(node), _BITS if op == "integer" else _FLOAT
        if op.startswith("v128.") and any(map(is_mask, args)):
            return self._masked(node)
        if op in _ON_BITS:
            by = [] if node.value is None else [self.add(f"u32 {node.value}")]
            return self.add(op, *map(self.bits, args), *by), _BITS
        if op == "f32x4.convert_i32x4_s":
            return self.add("to_float", self.bits(args[0])), _FLOAT
        if op == "f64x2.trunc" and args[0].op == "f64x2.div":
            return self.add("quotient", *map(self.float, args[0].args)), _FLOAT
        floats = [self.float(arg) for arg in args]
        if short in ("eq", "ne"):
            is_test_for_nan = args[0] is args[1] and args[0].op != "constant"
            test = self.add("is_nan", floats[0]) if is_test_for_nan else self.add("eq", *floats)
            return self.add("not", test) if is_test_for_nan == (short == "eq") else test, _TRUTH
        if short in _SWAPPED:
            return self.add(_SWAPPED[short], *reversed(floats)), _TRUTH
        if not op.startswith("i") and short in (*_ON_FLOATS, "lt", "le"):
            return self.add(short, *floats), _FLOAT if short in _ON_FLOATS else _TRUTH
        raise NotTraceable(f"it uses {op}, which has no form in a shader")

    def _leaf(self, node: Expression) -> int:
        name = node.value
        if node.op == "gather":
            return self.add(f"gather {self.place(name)}", self.float(node.args[0]))
        if node.op == "integer":
            return self.add(f"u32 {name}")
        if node.op != "variable":
            with np.errstate(over="ignore"):
                return self.add(f"f32 {np.float32(name)!s}".replace("inf", "Infinity"))
        if name == INDEX:
            return self.add("row")
        kind = "other" if name.startswith(OTHER) else "column" if node in self._inputs else "number"
        return self.add(f"{kind} {self.place(name.removeprefix(OTHER))}")

    def _masked(self, node: Expression) -> tuple[int, str]:
        short, args = node.op.partition(".")[2], node.args
        if is_mask(node) and short != "bitselect":
            return self.add(short, *(self.values[arg][0] for arg in args)), _TRUTH
        *values, mask = args if is_mask(args[-1]) else reversed(args)
        if is_mask(node):
            return self.add("where", *(self.values[arg][0] for arg in (mask, *values))), _TRUTH
        # Bits are chosen as bits, as a GPU may flush a float that looks too small.
        kind = _FLOAT if all(self.values[value][1] == _FLOAT for value in values) else _BITS
        given = [*map(self.float if kind == _FLOAT else self.bits, values)]
        given += [self.add(f"{kind} 0")] if len(given) == 1 else []
        yes, no = reversed(given) if short == "andnot" else given
        return self.add("where", self.values[mask][0], yes, no), kind
