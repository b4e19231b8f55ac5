"""Parse formulas and conditions into the engine's expression graph.

condition  = both {"or" both}
both       = comparison {"and" comparison}
comparison = sum {("<" | "<=" | ">" | ">=" | "=") sum}
sum        = product {("+" | "-") product}
product    = signed {["*" | "/" | "%"] signed}
signed     = {"+" | "-"} power
power      = atom ["^" signed]
atom       = number | name | name "(" sum {"," sum} ")" | "(" condition ")"
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..compiler.graph import Node, apply, constant, variable
from ..markup.values import nearest
from .errors import FormulaError
from .tokens import Token, tokenize
from .vocabulary import CONSTANTS, FUNCTIONS, VARIABLES, operate

MAX_FORMULA_LENGTH = 2_000
MAX_FORMULA_DEPTH = 50

_SUMS = {"+": "add", "-": "subtract"}
_PRODUCTS = {"*": "multiply", "/": "divide", "%": "remainder"}
_SUPERSCRIPTS = {"²": 2, "³": 3}
_RELATIONS = {"<": "less", "<=": "less_equal", ">": "greater", ">=": "greater_equal", "=": "equal"}
_LOGIC = {"and": "logical_and", "or": "logical_or"}


class Comparison(NamedTuple):
    """`margin`, the left side minus the right, stands in `relation` (a ufunc's name) to zero."""

    relation: str
    margin: Node


def parse_formula(text: str) -> Node:
    parser = _Parser(text, VARIABLES, compares=False)
    return parser.whole()


def parse_condition(text: str) -> tuple[Node, list[Comparison]]:
    """The comparisons, and the logic that joins them: its variable "0" is the first of them."""
    parser = _Parser(text, (*VARIABLES, "speed"), compares=True)
    return parser.truth(parser.whole()), parser.comparisons


def _is_truth(node: Node) -> bool:
    return node.op in _LOGIC.values() or (node.op == "variable" and node.value.isdigit())


class _Parser:
    def __init__(self, text: str, variables: tuple[str, ...], *, compares: bool) -> None:
        if len(text) > MAX_FORMULA_LENGTH:
            reason = f"a formula has at most {MAX_FORMULA_LENGTH:,} characters, not {len(text):,}"
            raise FormulaError(reason, MAX_FORMULA_LENGTH + 1)
        self.comparisons: list[Comparison] = []
        self._variables = variables
        self._expression = self._either if compares else self._sum
        self._tokens = tokenize(text)
        self._next = next(self._tokens)
        self._depth = 0

    def whole(self) -> Node:
        node = self._expression()
        if self._next.kind != "end":
            raise self._expected("an operator or the end")
        return node

    def truth(self, node: Node) -> Node:
        if not _is_truth(node):
            raise self._expected("a comparison (<, <=, >, >= or =)")
        return node

    def _take(self) -> Token:
        token, self._next = self._next, next(self._tokens)
        return token

    def _require(self, symbol: str, wanted: str) -> None:
        if self._next.text != symbol:
            raise self._expected(wanted)
        self._take()

    def _expected(self, what: str) -> FormulaError:
        return FormulaError(f"expected {what}, found {self._next}", self._next.column)

    def _nested(self, rule: Callable[[], Node], opener: Token) -> Node:
        self._depth += 1
        if self._depth > MAX_FORMULA_DEPTH:
            reason = f"a formula is nested at most {MAX_FORMULA_DEPTH} levels deep"
            raise FormulaError(reason, opener.column)
        node = rule()
        self._depth -= 1
        return node

    def _operate(self, ufunc: str, at: Token, *args: Node) -> Node:
        _require_numbers(at, *args)
        return operate(ufunc, *args)

    def _either(self) -> Node:
        node = self._both()
        while self._next.text == "or":
            self.truth(node)
            self._take()
            node = apply(_LOGIC["or"], node, self.truth(self._both()))
        return node

    def _both(self) -> Node:
        node = self._comparison()
        while self._next.text == "and":
            self.truth(node)
            self._take()
            node = apply(_LOGIC["and"], node, self.truth(self._comparison()))
        return node

    def _comparison(self) -> Node:
        node = left = self._sum()
        while self._next.text in _RELATIONS:
            relation = self._take()
            right = self._sum()
            margin = self._operate("subtract", relation, left, right)
            truth = variable(str(len(self.comparisons)))
            self.comparisons.append(Comparison(_RELATIONS[relation.text], margin))
            node = truth if node is left else apply(_LOGIC["and"], node, truth)
            left = right
        return node

    def _sum(self) -> Node:
        node = self._product()
        while self._next.text in _SUMS:
            sign = self._take()
            node = self._operate(_SUMS[sign.text], sign, node, self._product())
        return node

    def _product(self) -> Node:
        node = self._signed()
        while True:
            token = self._next
            if token.text in _PRODUCTS:
                self._take()
                node = self._operate(_PRODUCTS[token.text], token, node, self._signed())
            elif token.kind == "name" or token.text == "(":
                node = self._operate("multiply", token, node, self._power())
            else:
                return node

    def _signed(self) -> Node:
        first, negative = self._next, False
        while self._next.text in _SUMS:
            negative ^= self._take().text == "-"
        node = self._power()
        return self._operate("negative", first, node) if negative else node

    def _power(self) -> Node:
        base, token = self._atom(), self._next
        if token.text in _SUPERSCRIPTS:
            return self._operate("power", self._take(), base, constant(_SUPERSCRIPTS[token.text]))
        if token.text == "^":
            return self._operate("power", token, base, self._nested(self._signed, self._take()))
        return base

    def _atom(self) -> Node:
        token = self._next
        if token.kind == "number":
            return constant(float(self._take().text))
        if token.text == "(":
            node = self._nested(self._expression, self._take())
            self._require(")", f'")" to close the bracket at column {token.column}')
            return node
        if token.kind != "name":
            raise self._expected('a number, a name or "("')
        if token.text in FUNCTIONS:
            return self._call(self._take())
        if token.text in CONSTANTS:
            return constant(CONSTANTS[self._take().text])
        if token.text in self._variables:
            return variable(self._take().text)
        raise self._unknown(token)

    def _call(self, name: Token) -> Node:
        function = FUNCTIONS[name.text]
        self._require("(", f'"(" after {name}')
        args = [self._nested(self._sum, name)]
        while self._next.text == "," and (function.takes_more or len(args) < function.arguments):
            self._take()
            args.append(self._nested(self._sum, name))
        takes = f"{name.text} takes {'at least ' * function.takes_more}{function.arguments}"
        if len(args) < function.arguments:
            raise self._expected(f'"," and another argument ({takes})')
        self._require(")", f'")" ({takes} argument{"s" * (function.arguments > 1)})')
        _require_numbers(name, *args)
        return function.build(*args)

    def _unknown(self, name: Token) -> FormulaError:
        cure = f"expected {', '.join(self._variables)}, pi, e or a function such as sin"
        if len(name.text) > 1 and set(name.text) <= set("txyz"):
            cure = f'did you mean "{"*".join(name.text[:8])}"?'
        elif close := nearest(name.text, [*self._variables, *CONSTANTS, *FUNCTIONS], 0.65):
            cure = f'did you mean "{close}"?'
        return FormulaError(f"{name} is not a known name; {cure}", name.column)


def _require_numbers(at: Token, *args: Node) -> None:
    if any(map(_is_truth, args)):
        raise FormulaError(f"expected a number beside {at}, found a comparison", at.column)
