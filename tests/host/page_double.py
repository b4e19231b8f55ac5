"""Plays the page for a Host, in CPython."""

import ast
import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from pyfield.browser.host import Host


async def evaluate(source, namespace, filename):
    """Pyodide's evaluator, without the last expression: a program leaves `result` instead."""
    code = compile(source, filename, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    if (running := eval(code, namespace)) is not None:
        await running
    return namespace.get("result")


class PageDouble:
    def __init__(self, markup=None, size=(800, 600, 1), **options):
        self.host = Host(lambda painter, picture: painter.pictures.append(picture), evaluate)
        self.painter = SimpleNamespace(name="double", pictures=[], sizes=[])
        self.painter.resize = lambda *size: self.painter.sizes.append(size)
        self.painter.paint = lambda bursts, draw: draw([self.painter], None, None)
        self.output = []
        self.opened = self.call("open", options, size=size, options=markup or {})
        self.host.attach(1, self.painter)

    @property
    def field(self):
        return self.host.fields[1].field

    def call(self, method, *arguments, **update):
        request = {"method": method, "args": arguments, "update": {"field": 1, **update}}
        return self.host.call(json.dumps(request))

    def frame(self, **update):
        reports = self.host.frame(json.dumps([{"field": 1, **update}]))
        return reports[0] if reports else {}

    def run(self, source):
        request = json.dumps({"args": [source, "<python>"], "update": {"field": 1}})
        write = lambda *printed: self.output.append(printed)  # noqa: E731
        # In a thread of its own, as Playwright may be running an event loop in this one.
        with ThreadPoolExecutor(1) as thread:
            running = self.host.run(request, asyncio.sleep(0), write)
            return thread.submit(asyncio.run, running).result()
