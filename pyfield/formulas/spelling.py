"""Write out a formula as it was read, with every sign and bracket that could be in doubt."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

MINUS = "\N{MINUS SIGN}"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_RAISED = str.maketrans(f"0123456789{MINUS}", SUPERSCRIPTS)
_SIGNS = {"-": MINUS, "*": "·", "<=": "≤", ">=": "≥"}


class Binding(IntEnum):
    """How tightly a part holds together. People disagree about where `a/b` and `a^b` end."""

    LOGIC = 0
    COMPARISON = 1
    SUM = 2
    OPEN_ENDED = 3
    PRODUCT = 4
    POWER = 5
    ATOM = 6


class Spelling(NamedTuple):
    text: str
    binding: Binding = Binding.ATOM

    def within(self, binding: Binding) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def number(value: float) -> Spelling:
    return Spelling(re.sub(r"\.0$|(?<=e)\+0?|(?<=e-)0", "", repr(value)))


def call(name: str, args: Iterable[Spelling]) -> Spelling:
    return Spelling(f"{name}({', '.join(arg.text for arg in args)})")


def negated(part: Spelling) -> Spelling:
    return Spelling(MINUS + part.within(Binding.POWER), Binding.PRODUCT)


def raised(base: Spelling, exponent: Spelling) -> Spelling:
    text = base.within(Binding.ATOM)
    if re.fullmatch(rf"{MINUS}?\d+", exponent.text):
        return Spelling(text + exponent.text.translate(_RAISED), Binding.POWER)
    return Spelling(f"{text}^{exponent.within(Binding.ATOM)}", Binding.OPEN_ENDED)


def joined(left: Spelling, symbol: str, right: Spelling) -> Spelling:
    sign = _SIGNS.get(symbol, symbol)
    if symbol in ("*", "/", "%"):
        text = f"{left.within(Binding.PRODUCT)}{sign}{right.within(Binding.POWER)}"
        return Spelling(text, Binding.PRODUCT if symbol == "*" else Binding.OPEN_ENDED)
    if symbol in ("+", "-"):
        least = Binding.POWER if right.text.startswith(MINUS) else Binding.OPEN_ENDED
        return Spelling(f"{left.text} {sign} {right.within(least)}", Binding.SUM)
    if symbol in ("and", "or"):
        parts = (part.within(Binding.COMPARISON) for part in (left, right))
        return Spelling(f" {sign} ".join(parts), Binding.LOGIC)
    return Spelling(f"{left.text} {sign} {right.text}", Binding.COMPARISON)
