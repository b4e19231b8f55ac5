"""Tell a library's code from a user's, and which libraries a compiled law may call."""

from __future__ import annotations

import sys
from typing import Any

# Their functions depend on their arguments alone, but for the exceptions below.
PURE_LIBRARIES = frozenset(
    """abc bisect builtins cmath collections colorsys contextlib copy dataclasses enum fractions
    functools heapq itertools json math numbers numpy operator pyfield re statistics string types
    typing""".split()  # noqa: SIM905
)
IMPURE_FUNCTIONS = frozenset(
    """__import__ breakpoint eval exec globals input open datetime64 fromfile genfromtxt load
    loadtxt memmap save savetxt savez savez_compressed seterr""".split()  # noqa: SIM905
)
_IMMUTABLE_TYPE_FLAG = 1 << 8


def is_written_in_c(cls: type) -> bool:
    return bool(cls.__flags__ & _IMMUTABLE_TYPE_FLAG)


def library_named(module: object) -> str:
    """The library that a module's name belongs to, or "" for a user's module."""
    if str(module).startswith("numpy.random"):
        return "numpy.random"
    top = str(module).partition(".")[0]
    others = ("numpy", "pyfield", "js", "pyodide", "_pyodide")
    return top.lstrip("_") if top in sys.stdlib_module_names or top in others else ""


def library_of(cls: type) -> str:
    """A user's file may have the name of a library, so the library must hold the class."""
    is_held = getattr(sys.modules.get(cls.__module__), cls.__name__, None) is cls
    return library_named(cls.__module__) if is_held or is_written_in_c(cls) else ""


def library_of_globals(namespace: dict[str, Any]) -> str:
    # `_collections_abc` goes by another name than the one that it is held under.
    name = getattr(namespace.get("__spec__"), "name", None) or namespace.get("__name__", "")
    is_held = getattr(sys.modules.get(name), "__dict__", None) is namespace
    return library_named(name) if is_held else ""
