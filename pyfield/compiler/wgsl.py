"""Write a kernel as a WGSL compute shader, from the graph that its WebAssembly is made from.

A shader has up to two entry points. `run` does the work on columns, and `finish` stores the sums
and the new numbers. It calls the functions of `engine/shaders/common.wgsl`, and finds what it names
at the same places in its record as the WebAssembly does.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from .emitter import ADDRESS_BYTES, HEADER_BYTES, Name, lowered, target
from .graph import Expression, NotTraceable, in_order
from .kernel import INDEX, OTHER, RUNNING, Kernel
from .lowering import is_mask

# The GPU keeps room for this many sums of each workgroup, and a record has this many words.
MOST_SUMS, RECORD_WORDS = 64, 512
_FLOAT, _BITS, _TRUTH = "f32", "u32", "bool"
# A GPU has no float64, so those instructions work in float32.
_ON_FLOATS = {
    "add": "{0}+{1}",
    "sub": "{0}-{1}",
    "mul": "{0}*{1}",
    "div": "{0}/{1}",
    "neg": "-{0}",
    "nearest": "round({0})",
    "min": "least({0},{1})",
    "max": "greatest({0},{1})",
    "pmin": "select({0},{1},{1}<{0})",
    "pmax": "select({0},{1},{0}<{1})",
    **{name: name + "({0})" for name in ("abs", "sqrt", "floor", "ceil", "trunc")},
}
_COMPARISONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=="}
_ON_BITS = {
    "i32x4.add": "{0}+{1}",
    "i32x4.sub": "{0}-{1}",
    "i32x4.mul": "{0}*{1}",
    "i32x4.shl": "{0}<<{by}u",
    "i32x4.shr_u": "{0}>>{by}u",
    "i32x4.shr_s": "u32(i32({0})>>{by}u)",
    "v128.and": "{0}&{1}",
    "v128.or": "{0}|{1}",
    "v128.xor": "{0}^{1}",
}
_ON_TRUTHS = {"and": "{0}&{1}", "or": "{0}|{1}", "xor": "{0}!={1}", "not": "!{0}"}
# These only move a value between the lanes of a vector.
_SAME_VALUE = ("shuffle", "f64x2.promote_low_f32x4", "f32x4.demote_f64x2_zero")


def shader(kernel: Kernel, mode: str, names: Sequence[Name]) -> str:
    """`names` are those of the kernel's WebAssembly module."""
    inputs, least, (columns, numbers, sums, places, amounts) = lowered(kernel)
    if mode not in ("each", "pairs"):
        raise NotTraceable("its pairs must be taken one after another")
    if len(sums) > MOST_SUMS or len(names) > RECORD_WORDS - HEADER_BYTES // ADDRESS_BYTES:
        raise NotTraceable("it has too many values for a shader")
    if mode == "pairs":
        run = _pairs(_Writer(names, inputs), sums, least)
        sums = {}
    else:
        in_loop = places if inputs else {}
        run = _each(_Writer(names, inputs), columns, sums, in_loop, amounts)
        # `finish` works its numbers out after `run`, where WebAssembly does so before.
        looked_up = {node.value for node in in_order(numbers.values()) if node.op == "gather"}
        if looked_up & {*columns, *map(target, in_loop)}:
            raise NotTraceable("it takes a number from an array that it changes")
    return run + _finish(_Writer(names, inputs), numbers, sums, {} if inputs else places, amounts)


def _each(
    out: _Writer,
    columns: Mapping[str, Expression],
    sums: Mapping[str, Expression],
    places: Mapping[str, Expression],
    amounts: Mapping[str, Expression],
) -> str:
    if not (columns or sums or places):
        return ""
    roots = [*columns.values(), *sums.values(), *places.values(), *map(amounts.__getitem__, places)]
    # Most passes of a step are skipped. A thread with no rows must still come to the sums.
    code = "".join(f"var s{i}=0f;" for i in range(len(sums)))
    code += "if(first_row()+thread.x<end){" + out.compute(roots, 0)
    code += "for(var row=first_row()+thread.x;row<end;row+=stride()){if(is_spared(row)){continue;}"
    code += out.compute(roots, 1)
    code += "".join(f"put({out.at(n)}+row,{out.bits(v)});" for n, v in columns.items())
    code += "".join(f"s{i}+={out.float(node)};" for i, node in enumerate(sums.values()))
    code += out.deposits(places, amounts) + "}}"
    code += "".join(f"keep_sum({i},s{i},thread.x);" for i in range(len(sums)))
    return _entry("run", "let end=end_row();" + code)


def _pairs(out: _Writer, sums: Mapping[str, Expression], least: str) -> str:
    roots = list(sums.values())
    if any(n.op == "variable" and n.value in [OTHER + s for s in sums] for n in in_order(roots)):
        raise NotTraceable("it changes what it reads of neighbours")
    code = "if(thread.x>=end){return;}" + out.compute(roots, 0) + "let cells=lattice();"
    code += "for(var row=thread.x;row<end;row+=stride()){if(!seeks(row)){continue;}"
    code += out.compute(roots, 1)
    for i, name in enumerate(sums):
        code += f"var s{i}={'opaque(0x7f800000)' if name == least else '0f'};"
    code += "var walk=start_walk(cells,row);"
    code += "loop{let other=next_neighbour(cells,&walk);if(other==NONE){break;}"
    code += "if(other==row){continue;}" + out.compute(roots, 2)
    take = "".join(f"s{i}{'=' if least else '+='}{out.float(v)};" for i, v in enumerate(roots))
    code += f"if({out.float(sums[least])}<s{list(sums).index(least)}){{{take}}}" if least else take
    code += "}" + "".join(f"store({out.at(name)}+row,s{i});" for i, name in enumerate(sums))
    return _entry("run", "let end=end_row();" + code + "}")


def _finish(
    out: _Writer,
    numbers: Mapping[str, Expression],
    sums: Mapping[str, Expression],
    places: Mapping[str, Expression],
    amounts: Mapping[str, Expression],
) -> str:
    if not (numbers or sums or places):
        return ""
    code = "".join(f"let s{i}=whole_sum({i},thread.x);" for i in range(len(sums)))
    code += "if(thread.x>0||!is_open()){return;}"
    code += out.compute([*numbers.values(), *places.values(), *map(amounts.__getitem__, places)], 0)
    for i, name in enumerate(sums):
        at = out.at(target(name))
        code += f"store({at},s{i}{f'+number({at})' if name.startswith(RUNNING) else ''});"
    code += "".join(f"put({out.at(name)},{out.bits(node)});" for name, node in numbers.items())
    return _entry("finish", code + out.deposits(places, amounts))


def _entry(name: str, body: str) -> str:
    head = "@compute @workgroup_size(THREADS)"
    return f"{head} fn {name}(@builtin(global_invocation_id) thread:vec3u){{{body}}}\n"


class _Writer:
    """Gives each node a `let`, so that no compiler refuses a constant that overflows."""

    def __init__(self, names: Sequence[Name], inputs: set[Expression]) -> None:
        self._names, self._inputs = names, inputs
        self._values: dict[Expression, tuple[str, str]] = {}
        self._declared: dict[str, str] = {}

    def at(self, name: Name) -> str:
        place = HEADER_BYTES // ADDRESS_BYTES + self._names.index(name)
        return f"word({place})"

    def float(self, node: Expression) -> str:
        name, kind = self._values[node]
        return name if kind == _FLOAT else f"as_float({self.bits(node)})"

    def bits(self, node: Expression) -> str:
        name, kind = self._values[node]
        return {_BITS: name, _FLOAT: f"as_bits({name})", _TRUTH: f"select(0u,~0u,{name})"}[kind]

    def deposits(self, places: Mapping[str, Expression], amounts: Mapping[str, Expression]) -> str:
        return "".join(
            f"deposit({self.at(target(name))}+u32({self.float(place)}),{self.float(amounts[name])});"
            for name, place in places.items()
        )

    def compute(self, roots: Iterable[Expression], level: int) -> str:
        """The nodes that are the same for all (0), a particle's own (1), or a pair's (2)."""
        depth: dict[Expression, int] = {}
        code = []
        for node in in_order(roots):
            depth[node] = max((depth[arg] for arg in node.args), default=0)
            if node in self._inputs:
                depth[node] = 1 + node.value.startswith(OTHER)
            if depth[node] == level and node.op in _SAME_VALUE:
                self._values[node] = self._values[node.args[0]]
            elif depth[node] == level:
                text, kind = self._operation(node)
                # The two halves of a vector in float64 come to the same text.
                if text not in self._declared:
                    self._declared[text] = f"v{len(self._declared)}"
                    code.append(f"let {self._declared[text]}={text};")
                self._values[node] = self._declared[text], kind
        return "".join(code)

    def _operation(self, node: Expression) -> tuple[str, str]:
        op, args, short = node.op, node.args, node.op.partition(".")[2]
        if not args or op == "gather":
            return self._leaf(node)
        if op.startswith("v128.") and is_mask(args[-1]):
            return self._masked(node)
        if op in _ON_BITS:
            return _ON_BITS[op].format(*map(self.bits, args), by=node.value), _BITS
        if op == "f32x4.convert_i32x4_s":
            return f"f32(i32({self.bits(args[0])}))", _FLOAT
        if op == "f64x2.trunc" and args[0].op == "f64x2.div":
            return f"quotient({','.join(map(self.float, args[0].args))})", _FLOAT
        floats = [self.float(arg) for arg in args]
        if short in ("eq", "ne") and args[0] is args[1]:
            return f"{'!' * (short == 'eq')}is_nan({floats[0]})", _TRUTH
        if short == "ne":
            return f"!({floats[0]}=={floats[1]})", _TRUTH
        if op.startswith("f") and short in _COMPARISONS:
            return f"({floats[0]}{_COMPARISONS[short]}{floats[1]})", _TRUTH
        if op.startswith("f") and short in _ON_FLOATS:
            return _ON_FLOATS[short].format(*floats), _FLOAT
        raise NotTraceable(f"it uses {op}, which has no form in a shader")

    def _leaf(self, node: Expression) -> tuple[str, str]:
        name = node.value
        if node.op == "gather":
            return f"bits({self.at(name)}+u32({self.float(node.args[0])}))", _BITS
        if node.op == "integer":
            return f"{name}u", _BITS
        if node.op != "variable":
            with np.errstate(over="ignore"):
                value = np.float32(name)
            is_plain = abs(value) < 1e38 and (value != 0 or not np.signbit(value))
            return (f"{value!s}f" if is_plain else f"opaque({value.view(np.uint32)}u)"), _FLOAT
        if name == INDEX:
            return "f32(row)", _FLOAT
        offset = "" if node not in self._inputs else "+other" if name.startswith(OTHER) else "+row"
        return f"bits({self.at(name.removeprefix(OTHER))}{offset})", _BITS

    def _masked(self, node: Expression) -> tuple[str, str]:
        short, (*values, mask) = node.op.partition(".")[2], node.args
        names = [self._values[arg][0] for arg in node.args]
        if is_mask(node):
            choice = "select({1},{0},{2})" if short == "bitselect" else _ON_TRUTHS[short]
            return choice.format(*names), _TRUTH
        # Bits are chosen as bits, as a GPU may flush a float that looks too small.
        are_floats = all(self._values[value][1] == _FLOAT for value in values)
        given = [*map(self.float if are_floats else self.bits, values), "0"]
        yes, no = given[1::-1] if short == "andnot" else given[:2]
        return f"select({no},{yes},{self._values[mask][0]})", _FLOAT if are_floats else _BITS
