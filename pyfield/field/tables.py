"""Find the tables that a force or a look reads, by the names that its code gives them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from ..compiler.libraries import library_named
from ..compiler.table import Table
from ..laws.declarations import Declaration
from ..render.looks import Look


def tables_of(owner: Declaration | Look) -> dict[str, Table]:
    """Each by its shortest path, such as "likes" or "settings.winds.0"."""
    found: dict[str, Table] = {}
    seen: dict[int, object] = {}
    waiting: list[tuple[str, Any, frozenset[str]]] = [("", owner, frozenset())]
    for path, value, words in waiting:
        if id(value) in seen:
            continue
        seen[id(value)] = value
        if isinstance(value, Table):
            # Two functions may have one name for different tables.
            found[path + "'" * sum(known.rstrip("'") == path for known in found)] = value
        if isinstance(value, FunctionType):
            words = frozenset(_words(value.__code__))
        for name, part in _parts(value, words):
            if not isinstance(part, int | float | str):
                waiting.append((f"{path}.{name}".strip("."), part, words))
    return found


def _words(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _words(constant)


def _parts(value: Any, words: frozenset[str]) -> Iterator[tuple[object, Any]]:
    """`words` are the names in the code that led here."""
    if isinstance(value, Declaration):
        traced = [*value.stages, *value.advances.values(), value.layer]
        yield from (("", one.function) for one in traced if one)
    elif isinstance(value, Look):
        yield from (("", one.function) for one in (value, value.follow, value.reach) if one)
    elif isinstance(value, FunctionType):
        if not library_named(value.__module__):
            space = value.__globals__
            yield from ((name, space[name]) for name in sorted(words) if name in space)
            yield from (*enumerate(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).items())
        for name, cell in zip(value.__code__.co_freevars, value.__closure__ or (), strict=True):
            with suppress(ValueError):
                yield name, cell.cell_contents
    elif isinstance(value, MethodType):
        yield from (("", value.__func__), ("self", value.__self__))
    elif isinstance(value, partial):
        yield from (("", value.func), *enumerate(value.args), *value.keywords.items())
    elif isinstance(value, Mapping):
        yield from value.items()
    elif isinstance(value, list | tuple):
        yield from enumerate(value)
    elif isinstance(value, ModuleType):
        if not library_named(value.__name__):
            yield from ((name, part) for name, part in vars(value).items() if name in words)
    else:
        kind = value if isinstance(value, type) else type(value)
        if kind.__module__ == "types" or not library_named(kind.__module__):
            for holder in (value, *kind.__mro__[:-1]):
                yield from getattr(holder, "__dict__", {}).items()
