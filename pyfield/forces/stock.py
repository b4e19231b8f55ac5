"""The tests hold the built-in forces to be pure and finite, so they run without the checks."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..laws import declarations

_Declare = Callable[[Callable[..., Any]], declarations.Declaration]


def force(**options: Any) -> _Declare:
    return declarations.force(**{"checked": False, **options})


def unlisted_force(**options: Any) -> _Declare:
    return declarations.unlisted_force(checked=False, **options)
