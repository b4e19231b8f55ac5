"""Plays the worker for a Host, in CPython."""

import ast
import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

from pyfield.browser.host import Host


async def evaluate(source, namespace, filename):
    """Pyodide's evaluator, without the last expression: a program leaves `result` instead."""
    code = compile(source, filename, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    if (running := eval(code, namespace)) is not None:
        await running
    return namespace.get("result")


class PageDouble:
    def __init__(self, markup=None, size=(800, 600, 1), **options):
        self.host = Host(evaluate)
        self.output = []
        self.opened = self.call("open", options, size=size, options=markup or {})

    @property
    def field(self):
        return self.host.fields[1].field

    def call(self, method, *arguments, **update):
        request = {"method": method, "args": arguments, "update": {"field": 1, **update}}
        return self.host.work(json.dumps([request]))

    def answer(self, steps=0, **update):
        draw = {"blend": 1, "unlessQuiet": False, "views": [[[None, None]]] * 2}
        job = {"update": {"field": 1, **update}, "steps": steps, "draw": draw}
        return self.host.work(json.dumps([job]))

    def frame(self, **update):
        """The report of a frame, which takes one step if it has a time."""
        return self.answer(int("now" in update), **update)["report"]

    def run(self, source):
        request = {"field": 1, "source": source, "filename": "<python>"}
        write = lambda *printed: self.output.append(printed)  # noqa: E731
        # In a thread of its own, as Playwright may be running an event loop in this one.
        with ThreadPoolExecutor(1) as thread:
            running = self.host.run(request, asyncio.sleep(0), write)
            return thread.submit(asyncio.run, running).result()
