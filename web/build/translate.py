"""Translate `pyfield.core` to JavaScript, so that the worker runs the code that Python does.

It follows what the entry points refer to. Functions and classes become their like, and any other
global becomes the data that it holds now. Python's operators and built-ins keep their meaning
through web/worker/loader/builtins.js. Anything else is refused, with its file and line.

    python -m web.build.translate core|gpu OUT
"""

from __future__ import annotations

import ast
import builtins
import inspect
import json
import math
import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from pyfield.core.gpu import Gpu
from pyfield.core.page.host import Host
from pyfield.core.program import Column, Option, Pass, Variant
from pyfield.core.simulation import Simulation
from pyfield.core.store import Store
from pyfield.errors import PyfieldError
from pyfield.markup.params import Param

ENTRY_POINTS = {
    "core": (Host, Simulation, Store, PyfieldError, Column, Option, Param, Pass, Variant),
    # Only a field on the GPU fetches this.
    "gpu": (Gpu,),
}
_PACKAGES = ("pyfield.core", "pyfield.markup", "pyfield.errors", "pyfield.limits")
_BUILTINS = (Path(__file__).parents[1] / "worker/loader/builtins.js").read_text("utf-8")
_HEAD = """// @ts-nocheck
// Made by web/build/translate.py.
import * as py from "./builtins.js";"""
_NATIVE = {ast.Sub: "-", ast.Div: "/", ast.Pow: "**", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">"}
_NATIVE |= {ast.GtE: ">="}
_OPERATORS = {ast.Add: "add", ast.Mult: "times", ast.Mod: "modulo", ast.FloorDiv: "floorDivide"}
_TYPES = {"float": "number", "int": "number", "str": "string", "bool": "boolean", "None": "void"}
_METHODS = {
    name for kind in (str, float, list, dict, set, re.Pattern, re.Match) for name in dir(kind)
}
_RESERVED = "default new this case function var let const delete in of arguments".split()  # noqa: SIM905


class UntranslatableError(Exception):
    pass


def _is_ours(thing: object) -> bool:
    return isinstance(thing, type | FunctionType) and thing.__module__.startswith(_PACKAGES)


def _is_record(thing: object) -> bool:
    return isinstance(thing, type) and hasattr(thing, "_fields")


def _builtin(name: str) -> str:
    if not re.search(rf"^export (const|function\*?|class) {name}\b", _BUILTINS, re.MULTILINE):
        raise UntranslatableError(f"builtins.js has no {name}")
    return f"py.{name}"


class Module:
    def __init__(self) -> None:
        self._names: dict[int, str] = {}
        # A class comes after its base, and data after the classes that it is made of.
        self._classes: dict[type, str] = {}
        self._functions: list[str] = []
        self._data: list[str] = []
        self.methods: dict[str, list[FunctionType]] = {}
        for name, module in [*sys.modules.items()]:
            for owner in vars(module).values() if name.startswith(_PACKAGES) else ():
                is_class = isinstance(owner, type) and _is_ours(owner)
                for key, member in vars(owner).items() if is_class else ():
                    if isinstance(member, FunctionType) and _is_ours(member):
                        self.methods.setdefault(key, []).append(member)

    def text(self, entry_points: Iterable[type]) -> str:
        exports = [f"{self.refer(one, one.__name__)} as {one.__name__}" for one in entry_points]
        parts = [_HEAD, *self._classes.values(), *self._functions, *self._data]
        return "\n".join([*parts, f"export {{ {', '.join(exports)} }};\n"])

    def refer(self, thing: Any, name: str) -> str:
        """An expression for the value of a global."""
        if thing is None or isinstance(thing, str | int | float):
            return self.literal(thing)
        if callable(thing) and not _is_ours(thing):
            return _builtin(getattr(thing, "__name__", name))
        if id(thing) not in self._names:
            unique = self._names[id(thing)] = f"{name}${len(self._names)}"
            if isinstance(thing, type):
                self._define_class(thing, unique)
            elif isinstance(thing, FunctionType):
                self._functions.append(Function(self, thing).text(f"function{{}} {unique}"))
            else:
                self._data.append(f"const {unique} = {self.literal(thing)};")
        return self._names[id(thing)]

    def literal(self, value: Any) -> str:
        def listed(items: Iterable[Any]) -> str:
            return ", ".join(map(self.literal, items))

        if isinstance(value, float) and math.isinf(value):
            return "Infinity" if value > 0 else "(-Infinity)"
        if value is None or isinstance(value, str | int | float):
            return (
                f"({value})" if isinstance(value, int | float) and value < 0 else json.dumps(value)
            )
        if _is_record(type(value)):
            return f"new {self.refer(type(value), type(value).__name__)}({listed(value)})"
        if isinstance(value, tuple | list):
            return f"[{listed(value)}]"
        if isinstance(value, Mapping):
            return f"new Map([{listed(value.items())}])"
        if isinstance(value, re.Pattern):
            flags = "i" * bool(value.flags & re.IGNORECASE) + "s" * bool(value.flags & re.DOTALL)
            return f"new RegExp({json.dumps(value.pattern)}, 'u{flags}')"
        if callable(value):
            return self.refer(value, value.__name__)
        raise UntranslatableError(f"a {type(value).__name__} is not data")

    def _define_class(self, cls: Any, name: str) -> None:
        base = cls.__bases__[0]
        if _is_record(cls):
            defaults = [f"[{json.dumps(f)}]" for f in cls._fields if f not in cls._field_defaults]
            defaults += map(self.literal, cls._field_defaults.items())
            parent = f"py.record(() => [{', '.join(defaults)}], {json.dumps(cls._fields)})"
        else:
            parent = "py.Instance" if base is object else self.refer(base, base.__name__)
        self._classes[cls], members = "", []
        for key, member in vars(cls).items():
            if isinstance(member, property):
                parts = {"get": member.fget, "set": member.fset}.items()
                members += [Function(self, f).text(f"{kind} {key}") for kind, f in parts if f]
            elif _is_ours(member) and key != "__repr__":
                members.append(Function(self, member).text(f"{{}}{key}"))
        self._classes[cls] = "\n".join([f"class {name} extends {parent} {{", *members, "}"])


class Function:
    def __init__(self, module: Module, function: Any) -> None:
        self._module, self._function = module, function
        self._scopes: list[set[str]] = []

    def text(self, head: str) -> str:
        """In `head`, braces stand for the star of a generator."""
        node = ast.parse(textwrap.dedent(inspect.getsource(self._function))).body[0]
        assert isinstance(node, ast.FunctionDef)
        head = head.format("*" * inspect.isgeneratorfunction(self._function))
        arguments, body = self._signature_and_body(node)
        types = [
            f"@param {{{_type(argument.annotation)}}} {argument.arg}"
            for argument in node.args.args
            if argument.arg != "self"
        ]
        types.append(f"@returns {{{_type(node.returns)}}}")
        return f"/** {' '.join(types)} */\n{head}({arguments}) {body}"

    def _signature_and_body(self, node: ast.FunctionDef | ast.Lambda) -> tuple[str, str]:
        given = node.args
        if given.kwarg or given.kwonlyargs:
            raise self._refusal(node)
        names = [argument.arg for argument in given.args if argument.arg != "self"]
        defaults = [""] * (len(names) - len(given.defaults))
        defaults += [f" = {self._value(default)}" for default in given.defaults]
        arguments = [_safe(name) + default for name, default in zip(names, defaults, strict=True)]
        if given.vararg:
            names.append(given.vararg.arg)
            arguments.append(f"...{given.vararg.arg}")
        own = sorted(_assigned_in(node) - set(names))
        self._scopes.append({*names, *own})
        statements = [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body
        declared = f"let {', '.join(map(_safe, own))};\n" if own else ""
        body = f"{{\n{declared}{self._block(statements)}}}"
        self._scopes.pop()
        return ", ".join(arguments), body

    def _refusal(self, node: ast.AST, reason: object = "it is outside the subset") -> SystemExit:
        code = self._function.__code__
        line = code.co_firstlineno + getattr(node, "lineno", 1) - 1
        return SystemExit(f"{code.co_filename}:{line}: {ast.unparse(node)[:60]}: {reason}")

    def _block(self, statements: Iterable[ast.stmt]) -> str:
        return "".join(f"{text}\n" for text in map(self._statement, statements) if text)

    def _statement(self, node: ast.stmt) -> str:
        value, block = self._value, self._block
        match node:
            case ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                return ""
            case ast.Expr(expression):
                return f"{value(expression)};"
            case ast.Assign([target], given) | ast.AnnAssign(target, _, ast.expr() as given):
                return f"{self._assign(target, value(given))};"
            case ast.Assign(targets, given):
                each = "; ".join(self._assign(target, "$") for target in targets)
                return f"{{ const $ = {value(given)}; {each}; }}"
            case ast.AugAssign(target, operator, given):
                return f"{self._assign(target, value(ast.BinOp(target, operator, given)))};"
            case ast.Return(given):
                return f"return {value(given) if given else 'null'};"
            case ast.If(test, body, other):
                otherwise = f" else {{\n{block(other)}}}" if other else ""
                return f"if ({self._truth(test)}) {{\n{block(body)}}}{otherwise}"
            case ast.While(test, body, []):
                return f"while ({self._truth(test)}) {{\n{block(body)}}}"
            case ast.For(target, items, body, []):
                head = f"{self._pattern(target)} of py.iterate({value(items)})"
                return f"for ({head}) {{\n{block(body)}}}"
            case ast.FunctionDef(name):
                return "{} = ({}) => {};".format(name, *self._signature_and_body(node))
            case ast.Raise(None):
                return "throw $error;"
            case ast.Raise(ast.Name("NotImplementedError")):
                return "throw new Error();"
            case ast.Raise(ast.expr() as error):
                return f"throw {value(error)};"
            case ast.Try(body, [], [], last):
                return f"try {{\n{block(body)}}} finally {{\n{block(last)}}}"
            case ast.Try(body, [ast.ExceptHandler(ast.expr() as kind, name, handler)], [], []):
                check = f"if (!($error instanceof {value(kind)})) throw $error;\n"
                check += f"{name} = $error;\n" if name else ""
                return f"try {{\n{block(body)}}} catch ($error) {{\n{check}{block(handler)}}}"
        raise self._refusal(node)

    def _assign(self, target: ast.expr, given: str) -> str:
        match target:
            case ast.Subscript(owner, ast.Slice(start, end, None)):
                return f"py.setSlice({self._values([owner, start, end])}, {given})"
            case ast.Subscript(owner, key):
                return f"py.setItem({self._values([owner, key])}, {given})"
            case ast.Tuple(parts) if any(isinstance(part, ast.Subscript) for part in parts):
                each = ", ".join(self._assign(part, f"$[{at}]") for at, part in enumerate(parts))
                return f"(($) => ({each}))({given})"
        return f"{self._pattern(target)} = {given}"

    def _pattern(self, target: ast.expr) -> str:
        if isinstance(target, ast.Tuple):
            return f"[{', '.join(map(self._pattern, target.elts))}]"
        if isinstance(target, ast.Attribute):
            return f"{self._value(target.value)}.{target.attr}"
        return self._value(target)

    def _values(self, nodes: Iterable[ast.expr | None]) -> str:
        return ", ".join(self._value(node) if node else "null" for node in nodes)

    def _truth(self, node: ast.expr) -> str:
        match node:
            case ast.Compare() | ast.UnaryOp(ast.Not()):
                return self._value(node)
            case ast.BoolOp(operator, parts):
                joint = " && " if isinstance(operator, ast.And) else " || "
                return f"({joint.join(map(self._truth, parts))})"
        return f"py.bool({self._value(node)})"

    def _value(self, node: ast.expr) -> str:
        try:
            return self._expression(node)
        except UntranslatableError as error:
            raise self._refusal(node, error) from None

    def _expression(self, node: ast.expr) -> str:
        value, values, truth = self._value, self._values, self._truth
        if (found := self._global(node)) is not _LOCAL:
            return self._module.refer(found, ast.unparse(node).rpartition(".")[2])
        match node:
            case ast.Constant(constant):
                return self._module.literal(constant)
            case ast.Name(name):
                return "this" if name == "self" else _safe(name)
            case ast.Attribute(owner, name) if name in self._module.methods:
                # The comment lets the bundler shorten a private name here too.
                return f"py.member({value(owner)}, /* @__KEY__ */ {name!r})"
            case ast.Attribute(owner, name):
                return f"{value(owner)}.{name}"
            case ast.Subscript(owner, ast.Slice(start, end, None)):
                return f"py.slice({values([owner, start, end])})"
            case ast.Subscript(owner, key):
                return f"py.item({values([owner, key])})"
            case ast.Tuple(items) | ast.List(items):
                return f"[{values(items)}]"
            case ast.Set(items):
                return f"new Set([{values(items)}])"
            case ast.Dict(keys, items):
                pairs = zip(keys, items, strict=True)
                parts = (f"[{values([k, v])}]" if k else f"...{value(v)}" for k, v in pairs)
                return f"py.dict([{', '.join(parts)}])"
            case ast.Starred(items):
                return f"...py.iterate({value(items)})"
            case ast.JoinedStr(pieces):
                return f"({' + '.join(map(value, pieces))})"
            case ast.FormattedValue(shown, -1, form):
                return f"py.format({values([shown, form])})" if form else f"py.str({value(shown)})"
            case ast.IfExp(test, yes, no):
                return f"({truth(test)} ? {value(yes)} : {value(no)})"
            case ast.NamedExpr(target, given):
                return f"({value(target)} = {value(given)})"
            case ast.Lambda():
                return "(({}) => {})".format(*self._signature_and_body(node))
            case ast.UnaryOp(ast.Not(), operand):
                return f"!{truth(operand)}"
            case ast.UnaryOp(ast.USub(), operand):
                return f"(-{value(operand)})"
            case ast.BoolOp(operator, [first, *others]):
                rest = value(others[0] if len(others) == 1 else ast.BoolOp(operator, others))
                name = "both" if isinstance(operator, ast.And) else "either"
                return f"py.{name}({value(first)}, () => {rest})"
            case ast.BinOp(left, operator, right) if type(operator) in _NATIVE:
                return f"({value(left)} {_NATIVE[type(operator)]} {value(right)})"
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return f"py.{_OPERATORS[type(operator)]}({values([left, right])})"
            case ast.Compare(left, operators, rights):
                sides = zip([left, *rights], operators, rights, strict=False)
                return f"({' && '.join(self._comparison(*side) for side in sides)})"
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
                return self._comprehension(loops, lambda: value(item))
            case ast.SetComp(item, loops):
                return f"new Set({self._comprehension(loops, lambda: value(item))})"
            case ast.DictComp(key, item, loops):
                return f"py.dict({self._comprehension(loops, lambda: f'[{values([key, item])}]')})"
            case ast.Yield(ast.expr() as given):
                return f"yield {value(given)}"
            case ast.YieldFrom(items):
                return f"yield* py.iterate({value(items)})"
            case ast.Call():
                return self._call(node)
        raise self._refusal(node)

    def _comparison(self, left: ast.expr, operator: ast.cmpop, right: ast.expr) -> str:
        a, b = self._value(left), self._value(right)
        negation = "!" * isinstance(operator, ast.NotEq | ast.NotIn | ast.IsNot)
        match operator:
            case ast.Eq() | ast.NotEq():
                return f"{negation}py.equal({a}, {b})"
            case ast.In() | ast.NotIn():
                return f"{negation}py.contains({b}, {a})"
            case ast.Is() | ast.IsNot():
                return f"{negation}({a} {'==' if b == 'null' else '==='} {b})"
        return f"{a} {_NATIVE[type(operator)]} {b}"

    def _comprehension(self, loops: list[ast.comprehension], item: Callable[[], str]) -> str:
        """Also a generator expression is worked out at once."""
        loop, items = loops[0], self._value(loops[0].iter)
        self._scopes.append({n.id for n in ast.walk(loop.target) if isinstance(n, ast.Name)})
        head = f"({self._pattern(loop.target)}) =>"
        tests = "".join(f".filter({head} {self._truth(test)})" for test in loop.ifs)
        inner = self._comprehension(loops[1:], item) if loops[1:] else item()
        self._scopes.pop()
        return f"py.list({items}){tests}.{'flatMap' if loops[1:] else 'map'}({head} {inner})"

    def _call(self, node: ast.Call) -> str:
        called, found = node.func, self._global(node.func)
        keywords = {str(k.arg): k.value for k in node.keywords if k.arg != "strict"}
        if (
            isinstance(called, ast.Subscript) and self._global(called.value) is list
        ):  # such as list[int]()
            return f"{self._value(called.value)}()"
        if found is isinstance:
            kinds = [n for n in ast.walk(node.args[1]) if isinstance(n, ast.Name)]
            return f"py.isinstance({self._values([node.args[0], *kinds])})"
        if found is not _LOCAL or not isinstance(called, ast.Attribute):
            is_class = isinstance(found, type) and (_is_ours(found) or issubclass(found, Exception))
            arguments = self._arguments(node, keywords, found)
            return f"{'new ' * is_class}{self._value(called)}({arguments})"
        owner, name = self._value(called.value), called.attr
        if name == "_replace":
            changes = ", ".join(f"{key}: {self._value(given)}" for key, given in keywords.items())
            return f"{owner}.withChanges({{ {changes} }})"
        arguments = self._arguments(node, keywords, _LOCAL)
        if name not in _METHODS:
            return f"{owner}.{name}({arguments})"
        if name not in self._module.methods and not re.search(rf"\b{name}[:(,]", _BUILTINS):
            raise UntranslatableError(f"builtins.js has no method {name}")
        return f"py.call({owner}, {name!r}, {arguments})"

    def _arguments(self, node: ast.Call, keywords: dict[str, ast.expr], called: Any) -> str:
        """JavaScript has no keywords, so each goes to its place."""
        if keywords and not _is_ours(called):
            raise UntranslatableError("only our own functions and classes take keywords")
        names = list(inspect.signature(called).parameters)[len(node.args) :] if keywords else []
        placed = [self._value(keywords[n]) if n in keywords else "undefined" for n in names]
        return ", ".join([*map(self._value, node.args), *placed])

    def _global(self, node: ast.expr) -> Any:
        """What a global name, or a name in an imported module, stands for."""
        match node:
            case ast.Name(name) if name != "self" and all(name not in s for s in self._scopes):
                return {**vars(builtins), **self._function.__globals__}[name]
            case ast.Attribute(owner, name) if isinstance(found := self._global(owner), ModuleType):
                return getattr(found, name)
        return _LOCAL


_LOCAL = object()


def _safe(name: str) -> str:
    return f"{name}_" if name in _RESERVED else name


def _type(annotation: ast.expr | None) -> str:
    return _TYPES.get(ast.unparse(annotation), "any") if annotation else "any"


def _assigned_in(function: ast.AST) -> set[str]:
    """Its local variables, less those of the functions and comprehensions inside it."""
    names = set()
    for node in ast.iter_child_nodes(function):
        if isinstance(node, ast.FunctionDef | ast.ExceptHandler) and node.name:
            names.add(node.name)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        if not isinstance(node, ast.FunctionDef | ast.Lambda | ast.comprehension):
            names |= _assigned_in(node)
    return names


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(Module().text(ENTRY_POINTS[sys.argv[1]]), "utf-8")
