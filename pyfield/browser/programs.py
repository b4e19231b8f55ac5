"""Run a user's Python: its scope, its printed output, its result and its errors."""

from __future__ import annotations

import io
import linecache
import re
import sys
import textwrap
import traceback
from collections.abc import Awaitable, Callable, Mapping
from contextvars import ContextVar
from typing import Any, TextIO

import numpy as np

import pyfield

Write = Callable[[str, str], object]
Evaluate = Callable[[str, dict[str, Any], str], Awaitable[object]]

# A loop that prints must not drown the page.
MOST_OUTPUT_LINES = 2000
MOST_OUTPUT_CHARACTERS = 200_000
DEEPEST_RESULT = 32

_filenames: set[str] = set()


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


async def run(
    evaluate: Evaluate, source: str, filename: str, namespace: dict[str, Any], write: Write
) -> object:
    """The value of the last expression, as plain data."""
    source = textwrap.dedent(re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff")))
    # Tracebacks quote the source from here, also those of a force that fails much later.
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    _filenames.add(filename)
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
    line, text = own[-1].lineno if own else None, str(report)  # with Python's "Did you mean"
    if isinstance(error, SyntaxError) and error.filename in _filenames:
        line, text = error.lineno, error.msg
    if line:
        report.stack[:] = own
    summary = f"{type(error).__name__}: {text}".removesuffix(": ")
    return {
        "name": "PythonError",
        "message": f"{summary} (line {line})" if line else summary,
        "line": line,
        "traceback": "".join(report.format()),
    }
