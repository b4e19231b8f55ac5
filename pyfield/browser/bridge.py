"""The host as JavaScript calls it: every reply leaves as plain data, with no proxy to free."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from js import Object
from pyodide.code import eval_code_async
from pyodide.ffi import to_js

from . import wasm
from .host import Host, Reply
from .paint import paint
from .programs import Write


def _for_js(reply: object) -> Any:
    return to_js(reply, dict_converter=Object.fromEntries, create_pyproxies=False)


async def _evaluate(source: str, namespace: dict[str, Any], filename: str) -> object:
    return await eval_code_async(source, namespace, filename=filename, dont_inherit=True)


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
        self, text: str, prepared: Awaitable[object], starting: Callable[[], object], write: Write
    ) -> asyncio.Future[Any]:
        async def turn() -> None:
            await prepared
            starting()

        async def converted(running: Awaitable[Reply]) -> Any:
            return _for_js(await running)

        return asyncio.ensure_future(converted(self.host.run(text, turn(), write)))
