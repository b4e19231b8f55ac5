"""Mistakes that stop a call, and problems that a running field only reports."""

from __future__ import annotations

from typing import Any, NamedTuple


class PyfieldError(ValueError):
    """A mistake in what pyfield was given. The message names the cause."""


class LimitError(PyfieldError):
    """A request past one of the stated limits. Nothing was changed."""


class Problem(NamedTuple):
    """Something wrong that the field works around, such as a mistyped attribute."""

    message: str
    attribute: str | None = None
    value: str | None = None
    body: Any = None
