"""Parse formulas and conditions into the engine's expression graph.

condition  = both {"or" both}
both       = comparison {"and" comparison}
comparison = sum {("<" | "<=" | ">" | ">=" | "=") sum}
sum        = product {("+" | "-") product}
product    = signed [unit] {["*" | "/" | "%"] signed [unit]}
signed     = {"+" | "-"} power
power      = atom ["°"] ["^" signed | superscript]
atom       = number | name | name "(" sum {"," sum} ")" | "(" condition ")"
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import NamedTuple

from ..compiler.graph import Expression, apply, constant, variable
from ..markup.values import nearest
from . import spelling
from .errors import FormulaError, LetterCaseError
from .spelling import Binding, Spelling
from .tokens import Language, Token, tokenize
from .vocabulary import CONSTANTS, FUNCTIONS, LENGTHS, RESERVED, operate

MAX_FORMULA_LENGTH = 2_000
MAX_FORMULA_DEPTH = 50

_SUMS = {"+": "add", "-": "subtract"}
_PRODUCTS = {"*": "multiply", "/": "divide", "%": "remainder"}
_RELATIONS = {"<": "less", "<=": "less_equal", ">": "greater", ">=": "greater_equal", "=": "equal"}
_LOGIC = {"and": "logical_and", "or": "logical_or"}


class Comparison(NamedTuple):
    """`margin`, the left side minus the right, stands in `relation` (a ufunc's name) to zero."""

    relation: str
    margin: Expression


class Parsed(NamedTuple):
    """In a condition, the variable "0" of `graph` is the first of `comparisons`, and so on."""

    graph: Expression
    comparisons: list[Comparison]
    reading: str
    notes: tuple[str, ...]  # Where it may not mean what its author thinks.
    constants: frozenset[str]  # Those that it uses.
    unit: str  # Its only unit, if that ends it.


class _Part(NamedTuple):
    node: Expression
    spelling: Spelling


def parse(text: str, language: Language, *, compares: bool = False) -> Parsed:
    if len(text) > MAX_FORMULA_LENGTH:
        reason = f"a formula has at most {MAX_FORMULA_LENGTH:,} characters, not {len(text):,}"
        raise FormulaError(reason, MAX_FORMULA_LENGTH + 1)
    return _Parser(text, language, compares=compares).whole()


def _is_truth(node: Expression) -> bool:
    return node.op in _LOGIC.values() or (node.op == "variable" and node.value.isdigit())


class _Parser:
    def __init__(self, text: str, language: Language, *, compares: bool) -> None:
        self._text = text
        self._variables, self._constants = language.variables, language.constants
        self._own_units = language.units or {}
        self._units: list[Token] = []
        self._compares = compares
        self._expression = self._either if compares else self._sum
        self._tokens = tokenize(text, language)
        self._next = next(self._tokens)
        self._depth = 0
        self._comparisons: list[Comparison] = []
        self._used: set[str] = set()
        self._letters: dict[str, Token] = {}
        self._notes: list[str] = []

    def whole(self) -> Parsed:
        part = self._expression()
        if self._next.kind != "end":
            raise self._expected("an operator or the end")
        if self._compares:
            self._truth(part)
        notes, used = tuple(dict.fromkeys(self._notes)), frozenset(self._used)
        ends = len(self._units) == 1 and self._text.rstrip().endswith(self._units[0].typed)
        unit = self._units[0].text if ends else ""
        return Parsed(part.node, self._comparisons, part.spelling.text, notes, used, unit)

    def _truth(self, part: _Part) -> _Part:
        if not _is_truth(part.node):
            raise self._expected("a comparison (<, <=, >, >= or =)")
        return part

    def _take(self) -> Token:
        token, self._next = self._next, next(self._tokens)
        return token

    def _require(self, symbol: str, wanted: str) -> None:
        if self._next.text != symbol:
            raise self._expected(wanted)
        self._take()

    def _expected(self, what: str) -> FormulaError:
        return FormulaError(f"expected {what}, found {self._next}", self._next.column)

    def _nested(self, rule: Callable[[], _Part], opener: Token) -> _Part:
        self._depth += 1
        if self._depth > MAX_FORMULA_DEPTH:
            reason = f"a formula is nested at most {MAX_FORMULA_DEPTH} levels deep"
            raise FormulaError(reason, opener.column)
        part = rule()
        self._depth -= 1
        return part

    def _either(self) -> _Part:
        part = self._both()
        while self._next.text == "or":
            part = _logic(self._truth(part), self._take().text, self._truth(self._both()))
        return part

    def _both(self) -> _Part:
        part = self._comparison()
        while self._next.text == "and":
            part = _logic(self._truth(part), self._take().text, self._truth(self._comparison()))
        return part

    def _comparison(self) -> _Part:
        part = left = self._sum()
        while self._next.text in _RELATIONS:
            relation = self._take()
            right = self._sum()
            margin = _operate("subtract", relation, left, right)
            truth = _Part(
                variable(str(len(self._comparisons))),
                spelling.joined(left.spelling, relation.text, right.spelling),
            )
            self._comparisons.append(Comparison(_RELATIONS[relation.text], margin))
            part = truth if part is left else _logic(part, "and", truth)
            left = right
        return part

    def _sum(self) -> _Part:
        part = self._product()
        while self._next.text in _SUMS:
            sign = self._take()
            part = _arithmetic(part, sign.text, self._product(), sign)
        return part

    def _product(self) -> _Part:
        part = self._signed()
        while True:
            token = self._next
            if token.kind == "unit":
                part = self._measured(part)
            elif token.text in _PRODUCTS:
                self._take()
                factor = self._signed()
                # `1/2 cm` is half a centimetre, and `x/2 cm` is x over two centimetres.
                is_figure = re.fullmatch(r"[\W\dπ]*", part.spelling.text.replace("e", ""))
                is_own = self._next.text in self._own_units and not self._variables
                if self._next.kind == "unit" and not (is_figure or is_own):
                    factor = self._measured(factor)
                part = _arithmetic(part, token.text, factor, token)
            elif token.kind == "name" or token.text == "(":
                part = _arithmetic(part, "*", self._power(), token)
            else:
                return part

    def _measured(self, part: _Part) -> _Part:
        self._units.append(unit := self._take())
        node = _operate("multiply", unit, part, _number(unit.size))
        text = f"{part.spelling.within(Binding.PRODUCT)} {unit.text}"
        return _Part(node, Spelling(text, Binding.OPEN_ENDED))

    def _signed(self) -> _Part:
        first, negative = self._next, False
        while self._next.text in _SUMS:
            negative ^= self._take().text == "-"
        part = self._power()
        if negative:
            return _Part(_operate("negative", first, part), spelling.negated(part.spelling))
        return part

    def _power(self) -> _Part:
        base = self._atom()
        if self._next.text == "°":
            node = _operate("multiply", self._take(), base, _number(math.pi / 180))
            base = _Part(node, Spelling(base.spelling.within(Binding.ATOM) + "°", Binding.POWER))
        token = self._next
        if token.kind == "exponent":
            text = self._take().text
            exponent = _Part(constant(float(text.replace(spelling.MINUS, "-"))), Spelling(text))
        elif token.text == "^":
            exponent = self._nested(self._signed, self._take())
        else:
            return base
        node = _operate("power", token, base, exponent)
        return _Part(node, spelling.raised(base.spelling, exponent.spelling))

    def _atom(self) -> _Part:
        token = self._next
        if token.kind == "number":
            return _number(float(self._take().text))
        if token.text == "(":
            part = self._nested(self._expression, self._take())
            self._require(")", f'")" to close the bracket at column {token.column}')
            return part
        if token.kind != "name":
            raise self._expected('a number, a name or "("')
        if token.text in FUNCTIONS:
            return self._call(self._take())
        node = self._named(token)
        return _Part(node, Spelling("π" if self._take().text == "pi" else token.text))

    def _named(self, name: Token) -> Expression:
        if name.text in self._constants:
            if name.typed != name.text and name.typed.lower() == name.text:
                reason = f'{name} is not the constant "{name.text}", as case matters in constants'
                raise LetterCaseError(reason, name.column, name.typed)
            self._used.add(name.text)
            return constant(self._constants[name.text])
        if name.typed in LENGTHS and self._variables:
            axes, note = LENGTHS[name.typed]
            self._notes.append(note)
            return FUNCTIONS["hypot"].build(*map(variable, axes))
        if name.text not in (*CONSTANTS, *self._variables):
            raise self._unknown(name)
        if len(name.text) == len(name.typed) == 1:
            self._check_case(name)
        return constant(CONSTANTS[name.text]) if name.text in CONSTANTS else variable(name.text)

    def _check_case(self, letter: Token) -> None:
        first = self._letters.setdefault(letter.text, letter)
        if first.typed != letter.typed:
            capital = first if first.typed.isupper() else letter
            reason = (
                f'{capital} would be read as "{letter.text}", which is here too; '
                f"write a number for it, or add a constant {capital.typed}"
            )
            raise LetterCaseError(reason, capital.column, capital.typed)
        if letter.typed != letter.text:
            self._notes.append(f"{letter.typed} is read as {letter.text}")

    def _call(self, name: Token) -> _Part:
        function = FUNCTIONS[name.text]
        self._require("(", f'"(" after {name}, as in {name.text}({self._bare_argument(name)})')
        args = [self._nested(self._sum, name)]
        while self._next.text == "," and (function.takes_more or len(args) < function.arguments):
            self._take()
            args.append(self._nested(self._sum, name))
        takes = f"{name.text} takes {'at least ' * function.takes_more}{function.arguments}"
        if len(args) < function.arguments - function.optional:
            raise self._expected(f'"," and another argument ({takes})')
        if self._next.text == ",":
            self._refuse_decimal_comma(name)
        self._require(")", f'")" ({takes} argument{"s" * (function.arguments > 1)})')
        _require_numbers(name, *args)
        self._note_call(name, args[0])
        spelt = spelling.call(name.text.replace("log", "ln"), (arg.spelling for arg in args))
        return _Part(function.build(*(arg.node for arg in args)), spelt)

    def _bare_argument(self, function: Token, length: int = 0) -> str:
        """The `45°` of `cos45°`. `length` is that of the name up to the argument."""
        rest = self._text[function.column - 1 + (length or len(function.typed)) :]
        return match[1] if (match := re.match(r"\s*([\d.]+\s?°?|\w+)", rest)) else "x"

    def _refuse_decimal_comma(self, function: Token) -> None:
        column = self._next.column
        before = re.search(r"\d+$", self._text[: column - 1])
        if before and (after := re.match(r"\d+", self._text[column:])):
            count = FUNCTIONS[function.text].arguments
            reason = (
                f"{function.text} takes {count} argument{'s' * (count > 1)}, and a comma here "
                f"begins another; a decimal is written as {before[0]}.{after[0]}"
            )
            raise FormulaError(reason, column)

    def _note_call(self, name: Token, first: _Part) -> None:
        if name.text == "log":
            self._notes.append("log is the natural logarithm")
        elif name.typed in ("Asin", "Acos"):
            self._notes.append(f"{name.typed} is the inverse of {name.typed[1:]}, not A times it")
        elif name.text in ("sin", "cos", "tan") and _looks_like_degrees(first):
            self._notes.append("angles are in radians; degrees are written as in 45°")

    def _unknown(self, name: Token) -> FormulaError:
        known = [*self._variables, *self._constants, *CONSTANTS]
        cure = f"expected {', '.join(known)} or a function such as sin"
        missing = None
        if call := re.match(r"(.*?)(a?(?:sin|cos|tan)|sqrt)(?=[\dtxyzα-ω])", name.typed):
            argument = self._bare_argument(name, call.end()).strip()
            cure = f'did you mean "{call[0]}({argument})"?'
        elif len(name.text) > 1 and set(name.text) <= set("txyzrv") and name.typed.islower():
            cure = f'did you mean "{"*".join(re.findall("v[xyz]|.", name.text[:8]))}"?'
        elif len(name.text) > 2 and (close := nearest(name.text, [*known, *FUNCTIONS], 0.65)):
            cure = f'did you mean "{close}"?'
        elif not re.search(r"[\d.]\s+$", self._text[: name.column - 1]) or len(name.text) == 1:
            lengths = LENGTHS if self._variables else ()
            missing = _likely_constant(name.typed, [*self._constants, *RESERVED, *lengths])
        return FormulaError(f"{name} is not a known name; {cure}", name.column, missing)


def _looks_like_degrees(angle: _Part) -> bool:
    is_large = angle.node.op == "constant" and abs(angle.node.value) > math.tau
    return is_large and not re.search("°|π| deg| rad", angle.spelling.text)


def _likely_constant(word: str, known: list[str]) -> str | None:
    """A short word such as `kx` is a product of letters, and a long one such as `omega` a name."""
    letters = re.findall(r"v[xyz]|[^\W\d_]\d*", word)
    names = letters if len(letters) <= 3 and "_" not in word else [word]
    return next((name for name in names if name not in known and "." not in name), None)


def _number(value: float) -> _Part:
    return _Part(constant(value), spelling.number(value))


def _logic(left: _Part, word: str, right: _Part) -> _Part:
    node = apply(_LOGIC[word], left.node, right.node)
    return _Part(node, spelling.joined(left.spelling, word, right.spelling))


def _arithmetic(left: _Part, symbol: str, right: _Part, at: Token) -> _Part:
    node = _operate((_SUMS | _PRODUCTS)[symbol], at, left, right)
    return _Part(node, spelling.joined(left.spelling, symbol, right.spelling))


def _operate(ufunc: str, at: Token, *args: _Part) -> Expression:
    _require_numbers(at, *args)
    return operate(ufunc, *(arg.node for arg in args))


def _require_numbers(at: Token, *args: _Part) -> None:
    if any(_is_truth(arg.node) for arg in args):
        raise FormulaError(f"expected a number beside {at}, found a comparison", at.column)
