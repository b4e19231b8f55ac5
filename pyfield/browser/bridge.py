"""The host as JavaScript calls it: every reply leaves as plain data, with no proxy to free."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from js import Object
from pyodide.code import eval_code_async
from pyodide.ffi import JsException, to_js

from . import sibling_imports, wasm
from .host import Host, Reply
from .paint import paint
from .programs import Write

_DOWNLOAD_MS = 20_000


def _for_js(reply: object) -> Any:
    return to_js(reply, dict_converter=Object.fromEntries, create_pyproxies=False)


async def _evaluate(source: str, namespace: dict[str, Any], filename: str) -> object:
    return await eval_code_async(source, namespace, filename=filename, dont_inherit=True)


def _download(url: str) -> str | None:
    """An import cannot await, and a worker may block."""
    from js import XMLHttpRequest  # Node has none.

    request = XMLHttpRequest.new()
    try:
        request.open("GET", url, False)
        request.timeout = _DOWNLOAD_MS
        request.send()
    except JsException:
        return None
    return str(request.responseText) if request.status == 200 else None


class Bridge:
    def __init__(self) -> None:
        wasm.enable()
        self.host = Host(paint, _evaluate)

    def attach(self, field: int, painter: Any) -> None:
        self.host.attach(field, painter)

    def close(self, field: int) -> None:
        self.host.close(field)

    def frame(self, text: str) -> Any:
        return _for_js(self.host.frame(text))

    def call(self, text: str) -> Any:
        return _for_js(self.host.call(text))

    def run(
        self,
        text: str,
        prepared: Awaitable[object],
        starting: Callable[[], object],
        write: Write,
        program: Any = None,
    ) -> asyncio.Future[Any]:
        given = program.to_py() if program else {}
        is_module = bool(given.get("isModule"))
        if is_module:
            sibling_imports.enable(_download)

        async def turn() -> None:
            await prepared
            starting()

        async def converted(running: Awaitable[Reply]) -> Any:
            return _for_js(await running)

        running = self.host.run(text, turn(), write, given.get("globals"), is_module=is_module)
        return asyncio.ensure_future(converted(running))
