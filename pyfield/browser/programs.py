"""Run a user's Python: its scope, its printed output, its result and its errors."""

from __future__ import annotations

import ast
import asyncio
import io
import keyword
import linecache
import re
import sys
import textwrap
import traceback
from collections.abc import Awaitable, Callable, Mapping
from contextvars import ContextVar
from importlib.util import decode_source
from typing import Any, TextIO

import numpy as np

import pyfield

from ..errors import PyfieldError

Write = Callable[[str, str], object]
Evaluate = Callable[[str, dict[str, Any], str], Awaitable[object]]

# A loop that prints must not drown the page.
MOST_OUTPUT_LINES = 2000
MOST_OUTPUT_CHARACTERS = 200_000
DEEPEST_RESULT = 32

# What `__name__` is in a `data-python` file.
MODULE_NAME = "data_python"

_filenames: set[str] = set()
_imported: set[str] = set()
# The event loop holds its tasks only weakly.
_loops: set[asyncio.Future[None]] = set()


class Output:
    """Passes one program's output on, a line at a time."""

    def __init__(self, write: Write) -> None:
        self._write = write
        self._unfinished = {"stdout": "", "stderr": ""}
        self._lines = 0
        self._characters = 0
        self.is_open = True

    def add(self, text: str, stream: str) -> None:
        room = MOST_OUTPUT_CHARACTERS - self._characters
        if room <= 0:
            return
        self._characters += len(text)
        self._lines += text.count("\n")
        if len(text) >= room or self._lines > MOST_OUTPUT_LINES:
            self._characters = MOST_OUTPUT_CHARACTERS
            text = text[:room] + "[further output is left out]\n"
        lines, newline, self._unfinished[stream] = (self._unfinished[stream] + text).rpartition(
            "\n"
        )
        if newline:
            self._write(lines + newline, stream)

    def close(self) -> None:
        self.is_open = False
        for stream, text in self._unfinished.items():
            if text:
                self._write(text, stream)


# Programs that await run side by side, so each task knows its own output.
_output: ContextVar[Output | None] = ContextVar("output", default=None)


class Router(io.TextIOBase):
    """Stands in for a standard stream. What no running program prints goes where it went before."""

    def __init__(self, name: str, original: TextIO) -> None:
        self._name = name
        self._original = original

    def write(self, text: str) -> int:
        output = _output.get()
        if output is None or not output.is_open:
            return self._original.write(text)
        output.add(text, self._name)
        return len(text)

    def flush(self) -> None:
        self._original.flush()


def furnish(namespace: dict[str, Any], field: object) -> None:
    given = {"__name__": "__main__", "np": np, "pyfield": pyfield, "force": pyfield.force}
    namespace.update(given | namespace | {"field": field})


def add_globals(namespace: dict[str, Any], values: Mapping[str, object]) -> None:
    for name in values:
        if not name.isidentifier() or keyword.iskeyword(name):
            raise PyfieldError(f'"{name}" in globals cannot be the name of a Python variable')
        if name == "field":
            raise PyfieldError('"field" in globals would hide the field; call it something else')
    namespace.update(_with_arrays(values))


def _with_arrays(value: Any) -> Any:
    """Pyodide hands a typed array over as a memoryview."""
    if isinstance(value, memoryview):
        return np.array(value)
    if isinstance(value, dict):
        return {key: _with_arrays(item) for key, item in value.items()}
    return [_with_arrays(item) for item in value] if isinstance(value, list) else value


def decode(content: bytes, filename: str) -> str:
    """A file's source, read as Python reads it."""
    try:
        return decode_source(content)
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise PyfieldError(
            f"{filename} cannot be decoded ({error}). Save it as UTF-8, or name its encoding in "
            'a first line such as "# coding: cp1252".'
        ) from None


def register(source: str, filename: str, *, imported: bool = False) -> str:
    """The source as Python wants it. From now on, errors point into this file."""
    source = textwrap.dedent(re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff")))
    # Tracebacks quote the source from here, also those of a force that fails much later.
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    _filenames.add(filename)
    if imported:
        _imported.add(filename)
    return source


def is_users(filename: str) -> bool:
    return filename in _filenames


async def run(
    evaluate: Evaluate, source: str, filename: str, namespace: dict[str, Any], write: Write
) -> object:
    """The value of the last expression, as plain data."""
    source = register(source, filename)
    for name in ("stdout", "stderr"):
        if not isinstance(getattr(sys, name), Router):
            setattr(sys, name, Router(name, getattr(sys, name)))
    output = Output(write)
    token = _output.set(output)
    try:
        return plain(await evaluate(source, namespace, filename))
    finally:
        _output.reset(token)
        output.close()


class _Module:
    """Shows a namespace in sys.modules, where dataclasses and pickle look for it."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.__dict__ = namespace


def show_as_module(namespace: dict[str, Any]) -> None:
    sys.modules[MODULE_NAME] = _Module(namespace)  # type: ignore[assignment]


def as_module(evaluate: Evaluate, warn: Callable[[str], object]) -> Evaluate:
    """Evaluates a `data-python` file. It is done when it ends or comes to an endless loop."""

    async def go_on(loop: str, namespace: dict[str, Any], filename: str) -> None:
        try:
            await evaluate(loop, namespace, filename)
        except (Exception, SystemExit) as error:
            warn(f'data-python="{filename}" failed: {describe(error)["message"]}')

    async def evaluate_module(source: str, namespace: dict[str, Any], filename: str) -> None:
        start, loop = _split_at_endless_loop(source, filename)
        show_as_module(namespace)
        namespace.update(__name__=MODULE_NAME, __file__=filename.rpartition("/")[2])
        try:
            await evaluate(start, namespace, filename)
        finally:
            namespace["__name__"] = "__main__"
        if loop:
            task = asyncio.ensure_future(go_on(loop, namespace, filename))
            _loops.add(task)
            task.add_done_callback(_loops.discard)

    return evaluate_module


def _split_at_endless_loop(source: str, filename: str) -> tuple[str, str]:
    """What comes before a top-level `while True` that awaits, and the rest on its own lines."""
    for statement in ast.parse(source, filename).body:
        match statement:
            case ast.While(test=ast.Constant(value=always)) if always:
                inside = set(map(type, ast.walk(statement)))
                if ast.Await in inside and ast.Break not in inside:
                    *start, loop = source.split("\n", statement.lineno - 1)
                    return "\n".join(start), "\n" * len(start) + loop
    return source, ""


def plain(value: object, parents: tuple[int, ...] = ()) -> object:
    """Data that can be posted to the page. Anything else becomes its repr."""
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind in "biuf":
            return value.tolist()
        value = value.tolist()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if id(value) in parents or len(parents) > DEEPEST_RESULT:
        return "..."
    parents = (*parents, id(value))
    if isinstance(value, Mapping):
        return {str(key): plain(item, parents) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [plain(item, parents) for item in value]
    return repr(value)


def describe(error: BaseException) -> dict[str, object]:
    """An error as the page raises it, pointing at the user's own line."""
    report = traceback.TracebackException.from_exception(error)
    own = [frame for frame in report.stack if frame.filename in _filenames]
    file, line = (own[-1].filename, own[-1].lineno) if own else (None, None)
    text = str(report)  # with Python's "Did you mean"
    if isinstance(error, SyntaxError) and error.filename in _filenames:
        file, line, text = error.filename, error.lineno, error.msg
    if line:
        report.stack[:] = own
    summary = f"{type(error).__name__}: {text}".removesuffix(": ")
    place = f"line {line} of {file}" if file in _imported else f"line {line}"
    return {
        "name": "PythonError",
        "message": f"{summary} ({place})" if line else summary,
        "line": line,
        "traceback": "".join(report.format()),
    }
