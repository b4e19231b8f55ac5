"""The mistakes that a formula can hold."""

from __future__ import annotations

from ..errors import PyfieldError


class FormulaError(PyfieldError):
    """`column` counts characters from 1, and `reason` is the message without it.

    `constant` is the name of a constant that would mend it, if one would.
    """

    def __init__(self, reason: str, column: int, constant: str | None = None) -> None:
        super().__init__(reason, column, constant)
        self.reason = reason
        self.column = column
        self.constant = constant

    def __str__(self) -> str:
        return f"column {self.column}: {self.reason}"


class UnitOrConstantError(FormulaError):
    """As in `0.5 m`, where `m` is a constant. `column` is that of the unit."""


class LetterCaseError(FormulaError):
    """One letter in both cases, as in `t/T`. Whoever writes that means two things by it."""
