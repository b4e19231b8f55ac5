"""The mistake that a formula can hold."""

from __future__ import annotations

from ..errors import PyfieldError


class FormulaError(PyfieldError):
    """`column` counts characters from 1, and `reason` is the message without it."""

    def __init__(self, reason: str, column: int) -> None:
        super().__init__(reason, column)
        self.reason = reason
        self.column = column

    def __str__(self) -> str:
        return f"column {self.column}: {self.reason}"
