"""Cut a formula into numbers, names and symbols."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..errors import PyfieldError
from ..markup.values import quote, read_number
from .errors import FormulaError
from .vocabulary import FUNCTIONS, MODULES, NUMPY_SPELLINGS

_SPACE = re.compile(r"[\s\u200b\ufeff]*")
_NUMBER = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+\u2212]?[0-9]+)?")
_DECIMAL_COMMA = re.compile(r"[0-9]+,[0-9]+([eE][-+\u2212]?[0-9]+)?")
_NAME = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", re.ASCII)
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


class Token(NamedTuple):
    kind: Literal["number", "name", "symbol", "end"]
    text: str  # In its plain spelling.
    typed: str
    column: int

    def __str__(self) -> str:
        return "the end" if self.kind == "end" else quote(self.typed)


def tokenize(text: str) -> Iterator[Token]:
    """Tokens on demand, so that the leftmost mistake is the one reported."""
    calls: list[bool] = []  # For each open bracket: does it hold a function's arguments?
    at, previous = 0, ""
    while (at := _skip_space(text, at)) < len(text):
        token = _token_at(text, at, in_call=bool(calls) and calls[-1])
        if token.text == "(":
            calls.append(previous in FUNCTIONS)
        elif token.text == ")" and calls:
            calls.pop()
        yield token
        at, previous = at + len(token.typed), token.text
    while True:
        yield Token("end", "", "", len(text) + 1)


def _skip_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _token_at(text: str, at: int, *, in_call: bool) -> Token:
    column = at + 1
    if not in_call and (match := _DECIMAL_COMMA.match(text, at)):
        try:
            return Token("number", repr(read_number(match[0])), match[0], column)
        except PyfieldError as error:
            raise FormulaError(str(error), column) from None
    if match := _NUMBER.match(text, at):
        return Token("number", match[0].replace("\N{MINUS SIGN}", "-"), match[0], column)
    if match := _NAME.match(text, at):
        name = _plain_name(match[0], column)
        return Token("symbol" if name in ("and", "or") else "name", name, match[0], column)
    if text[at] == "π":
        return Token("name", "pi", "π", column)
    typed = match[0] if (match := _SYMBOL.match(text, at)) else text[at]
    return Token("symbol", _SPELLINGS.get(typed, typed), typed, column)


def _plain_name(typed: str, column: int) -> str:
    *owners, name = typed.lower().split(".")
    if owners and ".".join(owners) not in MODULES:
        raise FormulaError(f"{quote(typed)} is attribute access, which a formula cannot do", column)
    return NUMPY_SPELLINGS.get(name, name)
