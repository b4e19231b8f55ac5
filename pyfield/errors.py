"""Mistakes that stop a call, and problems that a running field only reports."""

from __future__ import annotations

import warnings
from typing import Any, NamedTuple


class PyfieldError(ValueError):
    """A mistake in what pyfield was given. The message names the cause."""


class LimitError(PyfieldError):
    """A request past one of the stated limits. Nothing was changed."""


def about(name: str, error: PyfieldError) -> PyfieldError:
    """The same mistake, with the name of what it is in."""
    message = f"{name}: {error}"
    return LimitError(message) if isinstance(error, LimitError) else PyfieldError(message)


def warn_of_assignment(owner: str, name: str) -> None:
    """The assignment still goes ahead, as a program may keep a value of its own by that name."""
    message = f"assigning to {owner}.{name} changes nothing; call {owner}.set({name}=...)"
    warnings.warn(message, RuntimeWarning, stacklevel=3)


class Problem(NamedTuple):
    """Something wrong that the field works around, such as a mistyped attribute."""

    message: str
    attribute: str | None = None
    value: str | None = None
    body: Any = None
