"""Shorthand for passes. `core.program.Pass` says what they hold."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

from ..compiler.kernel import Kernel, Results
from ..core.program import Pass

# What a pass does. Those from "append" on have no kernel; `routines` says what they do.
WITH_KERNEL = ("each", "once", "pairs", "contacts")
ACTIONS = (*WITH_KERNEL, "append", "remove", "reset", "rank", "sort", "links", "event", "tick")


def each(function: Callable[..., Results], *settings: Hashable, **details: Any) -> Pass:
    return Pass("each", Kernel(function, settings), **details)


def once(function: Callable[..., Results], *settings: Hashable, **details: Any) -> Pass:
    return Pass("once", Kernel(function, settings), **details)


def pairs(function: Callable[..., Results], *settings: Hashable, **details: Any) -> Pass:
    return Pass("pairs", Kernel(function, settings), **details)


def action(name: str, *arguments: str | int, **details: Any) -> Pass:
    return Pass(name, arguments=arguments, **details)
