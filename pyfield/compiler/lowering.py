"""Rewrite a graph of numpy operations as a graph of SIMD instructions."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from .assembler import SIMD
from .graph import Expression, NotTraceable, Value, apply, constant, in_order
from .symbols import from_node, node_of

_ARITHMETIC = {
    "add": "f32x4.add",
    "subtract": "f32x4.sub",
    "multiply": "f32x4.mul",
    "divide": "f32x4.div",
    "negative": "f32x4.neg",
    "absolute": "f32x4.abs",
    "sqrt": "f32x4.sqrt",
    "floor": "f32x4.floor",
    "ceil": "f32x4.ceil",
    "trunc": "f32x4.trunc",
    "rint": "f32x4.nearest",
    "maximum": "f32x4.max",
    "minimum": "f32x4.min",
}
_COMPARISONS = {
    "less": "f32x4.lt",
    "less_equal": "f32x4.le",
    "greater": "f32x4.gt",
    "greater_equal": "f32x4.ge",
    "equal": "f32x4.eq",
    "not_equal": "f32x4.ne",
}
_LOGIC = {
    "logical_and": "v128.and",
    "logical_or": "v128.or",
    "logical_xor": "v128.xor",
    "logical_not": "v128.not",
}
_LEAVES = ("variable", "constant", "integer", "wide")
# Marks a node whose lanes are all ones or all zeros instead of numbers.
_MASK = "mask"
_ZERO, _ONE = constant(0), constant(1)

# By name, each function that has no instruction, written with those that have one.
Expansions = Mapping[str, Callable[..., Value]]


def lower(roots: Sequence[Expression], expansions: Expansions) -> list[Expression]:
    """The same values as float32 vectors, from instructions, gathers and leaves only."""
    lowered: dict[Expression, Expression] = {}

    def visit(node: Expression) -> Expression:
        if node not in lowered:
            if node.op in expansions:
                expanded = expansions[node.op](*map(from_node, node.args))
                lowered[node] = visit(node_of(expanded))
            else:
                lowered[node] = _instruction(node, [visit(arg) for arg in node.args])
        return lowered[node]

    for node in in_order(roots):
        visit(node)
    return [_number(lowered[root]) for root in roots]


def _instruction(node: Expression, args: list[Expression]) -> Expression:
    op = node.op
    if op == "constant" and isinstance(node.value, bool):
        return apply("f32x4.eq", _ZERO, _ZERO if node.value else _ONE, value=_MASK)
    if op in _LEAVES:
        return node
    if op in SIMD or op == "shuffle":
        return apply(op, *args, value=node.value)
    if op in _LOGIC:
        return apply(_LOGIC[op], *map(_mask, args), value=_MASK)
    if op == "where":
        return _choice(_mask(args[0]), args[1], args[2])
    numbers = [_number(arg) for arg in args]
    if op == "positive":
        return numbers[0]
    if op == "gather" or op.startswith("gpu."):
        return apply(op, *numbers, value=node.value)
    if op in _COMPARISONS:
        return apply(_COMPARISONS[op], *numbers, value=_MASK)
    if op in _ARITHMETIC:
        return _arithmetic(_ARITHMETIC[op], numbers)
    raise NotTraceable(f"it uses np.{op}, which has no kernel form here")


def _arithmetic(instruction: str, args: list[Expression]) -> Expression:
    for this, other in zip(args, reversed(args), strict=True):
        if instruction == "f32x4.mul" and other is _ONE:
            return this
        # pmax is one machine instruction to max's eight, and passes on a NaN in its first place.
        if instruction in ("f32x4.max", "f32x4.min") and _is_plain_constant(other):
            return apply(instruction.replace(".", ".p"), this, other)
    return apply(instruction, *args)


def _choice(mask: Expression, yes: Expression, no: Expression) -> Expression:
    if is_mask(yes) and is_mask(no):
        return apply("v128.bitselect", yes, no, mask, value=_MASK)
    yes, no = _number(yes), _number(no)
    if no is _ZERO:
        return apply("v128.and", yes, mask)
    if yes is _ZERO:
        return apply("v128.andnot", no, mask)
    return apply("v128.bitselect", yes, no, mask)


def _is_plain_constant(node: Expression) -> bool:
    return node.op == "constant" and node.value == node.value


def is_mask(node: Expression) -> bool:
    return node.op not in ("variable", "gather") and node.value == _MASK


def _mask(node: Expression) -> Expression:
    return node if is_mask(node) else apply("f32x4.ne", node, _ZERO, value=_MASK)


def _number(node: Expression) -> Expression:
    return apply("v128.and", node, _ONE) if is_mask(node) else node
