"""Your law gets copies of the columns. A write to one that it cannot read again is refused."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import lru_cache, partial
from opcode import opmap
from types import CodeType, FrameType
from typing import Any, NoReturn

import numpy as np

from ..compiler.graph import Value
from ..compiler.kernel import is_tracing
from .declarations import registry

_WRITERS = (np.copyto, np.put, np.putmask, np.place)
# Their frames lie between a law and the copy that it reads or writes.
_GO_BETWEENS = ("numpy", "pyfield.compiler", "pyfield.laws", "pyfield.render.looks")


def own_copy(value: Value, name: str) -> Value:
    """`w = p.w; w *= 2` must not reach the engine's arrays, and `p.w[:] = 0` must not pass."""
    copy, frame = value.copy(), _law_frame()
    if not (copy.ndim and _may_write(frame.f_code)):
        return copy
    if not is_tracing():
        copy = copy.view(_Copy)
    copy.on_write = partial(_check_write, name, frame.f_code, frame.f_lineno)
    return copy


@lru_cache
def _may_write(code: CodeType) -> bool:
    """Any other function gets plain arrays, which are quicker."""
    stores = {opmap.get("STORE_SUBSCR"), opmap.get("STORE_SLICE")}
    keywords = [name for names in code.co_consts if isinstance(names, tuple) for name in names]
    calls = {"fill", "at", *(writer.__name__ for writer in _WRITERS)}
    return bool(stores & set(code.co_code[::2]) or calls & set(code.co_names) or "out" in keywords)


def refuse_write(name: str) -> NoReturn:
    if name in ("heat", "size", "color", "opacity"):
        cure = f"return Effect({name}=...)"
    elif name in ("x", "y", "vx", "vy"):
        cure = f"return Effect({'velocity' if 'v' in name else 'position'}=(..., ...))"
    elif name in ("dx", "dy", "d", "ux", "uy", "w", "speed"):
        cure = f"take a copy with {name} = p.{name}, and use that"
    else:
        cure = f'return Effect(state={{"{name}": ...}})'
        cure += "" if name in registry.columns else f', and declare @force(state={{"{name}": 0}})'
    raise AttributeError(f"a law cannot write to p.{name}; {cure}")


class _Copy(np.ndarray[Any, Any]):
    on_write: Callable[..., None] | None = None

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __setitem__(self, index: Any, value: Any) -> None:
        _note_write(self, is_statement=True)
        super().__setitem__(index, value)

    def fill(self, value: Any) -> None:
        self[...] = value

    def __array_function__(self, function: Any, types: Any, args: Any, keywords: Any) -> Any:
        if function in _WRITERS and args:
            _note_write(args[0], is_statement=True)
        return super().__array_function__(function, types, args, keywords)

    def __array_ufunc__(self, ufunc: Any, method: str, *args: Any, **keywords: Any) -> Any:
        targets = args[:1] if method == "at" else keywords.get("out", ())
        for target in targets:
            _note_write(target, is_statement=method == "at")
        result = getattr(ufunc, method)(
            *_plain(args), **{k: _plain(v) for k, v in keywords.items()}
        )
        return targets[0] if "out" in keywords and len(targets) == 1 else result


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return np.asarray(value) if isinstance(value, _Copy) else value


def _note_write(target: object, is_statement: bool) -> None:
    if isinstance(target, _Copy) and target.on_write:
        target.on_write(target, is_statement)


def _check_write(
    name: str, code: CodeType, line: int, copy: object, is_statement: bool = False
) -> None:
    """`code` took the copy on that line. An expression such as `+=` may just be arithmetic."""
    frame = _law_frame()
    if frame.f_code is not code:
        return
    holders = frozenset(variable for variable, value in frame.f_locals.items() if value is copy)
    if not holders:
        is_lost = frame.f_lineno == line
    else:
        is_lost = is_statement and not _is_used(code, frame.f_lineno, frame.f_lasti, holders)
    if is_lost:
        refuse_write(name)


@lru_cache
def _is_used(code: CodeType, line: int, offset: int, variables: frozenset[str]) -> bool:
    """Whether anything reads these variables, besides the statement that ends at that offset."""
    from dis import get_instructions  # Most laws write to nothing.

    for one in get_instructions(code):
        names = one.argval if isinstance(one.argval, tuple) else (one.argval,)
        is_here = one.positions and one.positions.lineno == line
        is_read = "LOAD_FAST" in one.opname and not (is_here and one.offset < offset)
        if is_read and variables.intersection(names):
            return True
    return not variables.isdisjoint(code.co_cellvars + code.co_freevars)


def _law_frame() -> FrameType:
    frame = sys._getframe()
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith(_GO_BETWEENS):
        frame = frame.f_back
    return frame
