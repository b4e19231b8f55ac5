"""Cut a formula into numbers, names and symbols."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from typing import Literal, NamedTuple

from ..errors import PyfieldError
from ..markup.values import quote, read_number
from .errors import FormulaError, UnitOrConstantError
from .spelling import SUPERSCRIPTS
from .units import UNIT, size_of
from .vocabulary import FUNCTIONS, LENGTHS, MODULES, NUMPY_SPELLINGS, RESERVED

_SPACE = re.compile(r"[\s\u200b\ufeff]*")
_NUMBER = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+\u2212]?[0-9]+)?")
_DECIMAL_COMMA = re.compile(r"[0-9]+,[0-9]+([eE][-+\u2212]?[0-9]+)?")
_LETTER = "A-Za-z_\u00b5\u0391-\u03a9\u03b1-\u03bf\u03c1-\u03c9"  # Latin and Greek, without pi.
_WORD = f"[{_LETTER}][{_LETTER}0-9₀-₉]*"
_NAME = re.compile(rf"{_WORD}(\.{_WORD})*")
_EXPONENT = re.compile(f"⁻?[{SUPERSCRIPTS[:10]}]+")
_SYMBOL = re.compile(r"\*\*|[<>=]=|&&|\|\||.", re.DOTALL)
_SPELLINGS = {
    "\N{MINUS SIGN}": "-",
    "\N{EN DASH}": "-",
    "\N{MULTIPLICATION SIGN}": "*",
    "\N{MIDDLE DOT}": "*",
    "\N{DOT OPERATOR}": "*",
    "\N{DIVISION SIGN}": "/",
    "**": "^",
    "≤": "<=",
    "≥": ">=",
    "==": "=",
    "&&": "and",
    "||": "or",
}


# As a whole number box, `2 kg` is kilograms even where `k` and `g` are constants.
_PLAINLY_UNITS = ("kg", "km", "cm", "mm", "ms")


class Language(NamedTuple):
    """What a text may use. With `units` of None it takes no unit. They are a setting's own."""

    variables: tuple[str, ...]
    constants: Mapping[str, float]
    units: Mapping[str, float] | None = None


class Token(NamedTuple):
    kind: Literal["number", "name", "exponent", "unit", "symbol", "end"]
    text: str  # In its plain spelling.
    typed: str
    column: int
    size: float = 1.0  # Of a unit.

    def __str__(self) -> str:
        return "the end" if self.kind == "end" else quote(self.typed)


def tokenize(text: str, language: Language) -> Iterator[Token]:
    """Tokens on demand, so that the leftmost mistake is the one reported."""
    calls: list[bool] = []  # For each open bracket: does it hold a function's arguments?
    at, token = 0, Token("end", "", "", 0)
    while (at := _skip_space(text, at)) < len(text):
        previous, in_call = token.text, bool(calls) and calls[-1]
        unit = _unit_at(text, at, token, language)
        tokens = [unit] if unit else _tokens_at(text, at, language.constants, in_call=in_call)
        token = tokens[-1]
        if token.text == "(":
            calls.append(previous in FUNCTIONS)
        elif token.text == ")" and calls:
            calls.pop()
        yield from tokens
        at = token.column - 1 + len(token.typed)
    while True:
        yield Token("end", "", "", len(text) + 1)


def _skip_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _unit_at(text: str, at: int, previous: Token, language: Language) -> Token | None:
    """The unit that stands here, unless the letters are plainly constants."""
    variables, constants, own = language
    after_number = previous.kind in ("number", "exponent") or previous.text == "pi"
    if own is None or not (after_number or previous.text == ")"):
        return None
    rest = text[at:].rstrip()
    if name := next((name for name in own if name.lower() == rest.lower()), None):
        return Token("unit", name, rest, at + 1, own[name])
    if not after_number or not (match := UNIT.match(text, at)):
        return None
    unit, after, is_spaced = match[0], text[match.end() :].strip(), text[at - 1].isspace()
    if unit in ("g", "h") and variables:  # There they are gravity and a height.
        return None
    words = re.findall(r"[A-Za-z]\w*", _normal(re.sub(f"[{SUPERSCRIPTS}]", "", unit)))
    has_rival = all(set(_factors(word, constants)) & set(constants) for word in words)
    if unit in _PLAINLY_UNITS and not variables and unit not in constants:
        has_rival = False
    if not is_spaced and (has_rival or (len(unit) == 1 and (variables or after))):
        return None
    if unit in ("m", "g", "h"):  # Usually constants, if they are one factor of several.
        word = match[0] if (match := _NAME.match(after)) else ""
        is_factor = bool(word) and word not in ("and", "or")
        if has_rival and is_factor and word not in FUNCTIONS:
            return None
        if not has_rival and (is_factor or after.startswith(tuple("*/(·"))):
            return None
    if has_rival:
        size = size_of(unit)
        reason = (
            f"{quote(unit)} may be a unit or your constant; write *{unit} for the constant, or "
            + ("leave the unit out" if size == 1 else f"*{size:.12g} for the unit")
        )
        raise UnitOrConstantError(reason, at + 1)
    return Token("unit", unit, unit, at + 1, size_of(unit))


def _tokens_at(text: str, at: int, constants: Collection[str], *, in_call: bool) -> list[Token]:
    if not (match := _NAME.match(text, at)):
        return [_token_at(text, at, in_call=in_call)]
    tokens, typed, column = [], match[0], at + 1
    for name in _factors(_normal(typed), constants):
        written = text[column - 1 :][: len(name)]
        plain = name if name in constants else _plain_name(name, column)
        tokens.append(Token("symbol" if plain in ("and", "or") else "name", plain, written, column))
        column += len(name)
    return tokens


def _factors(word: str, constants: Collection[str]) -> list[str]:
    """`kx` is `k` and `x`, and `Acos` is `A` and `cos`, where `k` and `A` are constants."""
    if not constants:
        return [word]
    known, factors, at = sorted({*constants, *RESERVED, *LENGTHS}, key=len, reverse=True), [], 0
    while factor := next((name for name in known if word.startswith(name, at)), ""):
        factors.append(factor)
        at += len(factor)
    return factors if at == len(word) and set(factors) & set(constants) else [word]


def _normal(word: str) -> str:
    """A subscript is its digit, and the micro sign is the letter mu."""
    return unicodedata.normalize("NFKC", word)


def read_constant_name(value: object) -> str:
    if not re.fullmatch(_WORD, name := _normal(str(value).strip())) or len(name) > 20:
        raise PyfieldError(f"{quote(value)} is not a name; use up to 20 letters and digits")
    if name in RESERVED:
        raise PyfieldError(f"{quote(value)} already has a meaning in formulas")
    return name


def _token_at(text: str, at: int, *, in_call: bool) -> Token:
    column = at + 1
    if not in_call and (match := _DECIMAL_COMMA.match(text, at)):
        try:
            return Token("number", repr(read_number(match[0])), match[0], column)
        except PyfieldError as error:
            raise FormulaError(str(error), column) from None
    if match := _NUMBER.match(text, at):
        return Token("number", match[0].replace("\N{MINUS SIGN}", "-"), match[0], column)
    if match := _EXPONENT.match(text, at):
        return Token("exponent", _normal(match[0]), match[0], column)
    if text[at] == "π":
        return Token("name", "pi", "π", column)
    typed = match[0] if (match := _SYMBOL.match(text, at)) else text[at]
    return Token("symbol", _SPELLINGS.get(typed, typed), typed, column)


def _plain_name(typed: str, column: int) -> str:
    *owners, name = typed.lower().split(".")
    if owners and ".".join(owners) not in MODULES:
        raise FormulaError(f"{quote(typed)} is attribute access, which a formula cannot do", column)
    return NUMPY_SPELLINGS.get(name, name)
