"""The host as JavaScript calls it: every reply leaves as plain data, with no proxy to free."""

from __future__ import annotations

import ast
import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from js import Object, encodeURI
from pyodide.code import CodeRunner
from pyodide.ffi import JsException, to_js

from . import recursion, siblings, wasm
from .host import Answer, Host
from .programs import Write

_DOWNLOAD_MS = 20_000


def _for_js(reply: object) -> Any:
    return to_js(reply, dict_converter=Object.fromEntries, create_pyproxies=False)


async def _evaluate(source: str, namespace: dict[str, Any], filename: str) -> object:
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    runner = CodeRunner(source, filename=filename, flags=flags, dont_inherit=True).compile()
    recursion.guard(runner.code)
    return await runner.run_async(namespace)


def _download(path: str) -> bytes | None:
    """An import cannot await, and a worker may block."""
    from js import XMLHttpRequest  # Node has none.

    request = XMLHttpRequest.new()
    try:
        request.open("GET", encodeURI(path), False)
        request.timeout = _DOWNLOAD_MS
        request.responseType = "arraybuffer"
        request.send()
    except JsException:
        return None
    if request.status not in (200, 206):
        return None
    content, kind = bytes(request.response.to_bytes()), request.getResponseHeader("content-type")
    return None if siblings.is_fallback(path, kind or "", content) else content


class Bridge:
    def __init__(self) -> None:
        wasm.enable()
        self.host = Host(_evaluate)
        # The event loop holds its tasks only weakly.
        self._running: set[asyncio.Future[Any]] = set()

    def close(self, field: int) -> None:
        self.host.close(field)

    def use_gpu(self, field: int, port: Any, screens: Any) -> None:
        self.host.fields[field].use_gpu(port, screens, _for_js)

    def refuse_gpu(self, field: int, reason: str) -> None:
        self.host.fields[field].engine.obstacle = reason

    def work(self, text: str, silent: bool, arrays: Any = None) -> Any:
        return _for_js(self.host.work(text, silent, arrays.to_py() if arrays else None))

    def run(
        self, run: Any, prepared: Awaitable[object], starting: Callable[[], object], write: Write
    ) -> asyncio.Future[Any]:
        program = run.to_py()
        if program.get("isModule"):
            baked = {name: text.encode("latin-1") for name, text in program["files"]}
            siblings.enable(lambda n: baked[n] if n in baked else _download(n), recursion.guard)

        async def turn() -> None:
            await prepared
            starting()

        async def converted(running: Awaitable[Answer]) -> Any:
            return _for_js(await running)

        task = asyncio.ensure_future(converted(self.host.run(program, turn(), write)))
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return task
