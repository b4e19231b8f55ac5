"""Turns a method's endless recursion into a RecursionError, before it can break the runtime.

`__call__`, `__getattr__` and properties recurse through C. A browser has room for about a hundred
such calls, so Python's own limit of a thousand comes too late.
"""

from __future__ import annotations

import sys
from itertools import cycle
from types import CodeType
from typing import Any

import pyodide_js

# One such call takes 480 bytes of C's stack, and a worker in Chromium dies at about 50,000.
_MOST_BYTES = 38_000
_TOOL = 4
_monitoring: Any = sys.monitoring  # type: ignore[attr-defined]
_is_due = cycle([True] + [False] * 7)


def _check(code: CodeType, _: int) -> None:
    if next(_is_due):
        stack = pyodide_js._module
        if stack._emscripten_stack_get_base() - stack._emscripten_stack_get_current() > _MOST_BYTES:
            raise RecursionError(f"{code.co_qualname} calls itself too deeply for a browser")


def guard(code: CodeType) -> CodeType:
    """Watch the methods that this code defines."""
    owner = code.co_qualname.rpartition(".")[0]
    if owner and not owner.endswith("<locals>"):
        if _monitoring.get_tool(_TOOL) is None:
            _monitoring.use_tool_id(_TOOL, "pyfield")
            _monitoring.register_callback(_TOOL, _monitoring.events.PY_START, _check)
        _monitoring.set_local_events(_TOOL, code, _monitoring.events.PY_START)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            guard(constant)
    return code
