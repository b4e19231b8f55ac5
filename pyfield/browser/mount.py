"""A field in a page that already runs Pyodide or PyScript."""

from __future__ import annotations

import asyncio
import json
import sys
from collections.abc import Awaitable, Callable
from functools import cache
from importlib.resources import files
from typing import Any

from ..errors import PyfieldError
from ..field import Field


def mount(target: Any = None, **options: object) -> asyncio.Future[Field]:
    """Scan the page and draw a field on it, or in `target`, an element or a selector.

    The keywords are those of the script tag. The field starts by itself; await the result to get
    its `Field`.
    """
    if sys.platform != "emscripten":
        raise PyfieldError("mount() draws in a web page and needs Pyodide; use Field here")
    import js

    if not hasattr(js, "document"):
        raise PyfieldError(
            "mount() needs the page's own thread, and this Python runs in a worker; "
            "use the pyfield.js script tag there"
        )
    return asyncio.ensure_future(_mount(target, json.dumps(options)))


async def _mount(target: Any, options: str) -> Field:
    from pyodide.ffi import JsException

    open_field = await _start()
    try:
        return await open_field(target, options)
    except JsException as error:
        raise PyfieldError(error.message.removeprefix("pyfield: ")) from None


@cache
def _start() -> asyncio.Future[Callable[[Any, str], Awaitable[Field]]]:
    return asyncio.ensure_future(_load_observer())


async def _load_observer() -> Callable[[Any, str], Awaitable[Field]]:
    import js
    from pyodide.code import run_js
    from pyodide.ffi import create_proxy, to_js

    from .bridge import Bridge

    source = (files("pyfield.browser") / "in-place.js").read_text(encoding="utf-8")
    kind = to_js({"type": "text/javascript"}, dict_converter=js.Object.fromEntries)
    url = js.URL.createObjectURL(js.Blob.new(to_js([source]), kind))
    module = await run_js("(url) => import(url)")(url)
    js.URL.revokeObjectURL(url)
    bridge = Bridge()
    mount_in_page = module.start(create_proxy(bridge))

    async def open_field(target: Any, options: str) -> Field:
        number = await mount_in_page(target, options)
        return bridge.host.fields[number].field

    return open_field
