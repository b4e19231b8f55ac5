"""Builds the site and hosts it, for tests and benchmarks."""

import os
import subprocess
import sys
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from pyfield.distribution.server import Handler, Mount, Server, content_type

ROOT = Path(__file__).resolve().parent.parent


def build(dist, *flags):
    environment = {**os.environ, "PYFIELD_DIST": str(dist)}
    subprocess.run([sys.executable, ROOT / "build_wheel.py", *flags], env=environment, check=True)
    return dist


@cache
def program_files():
    """The folder of the stock program's files, with the worker's core translated."""
    import build_wheel

    build_wheel.write_generated()
    return build_wheel.kernels_step() / "kernels"


def write_stock_pyodide(folder):
    subprocess.run(["node", ROOT / "tests/stock-pyodide.js", folder, sys.executable], check=True)
    return folder


class Sent(NamedTuple):
    path: str
    status: int
    size: int


class HostHandler(Handler):
    def do_GET(self):  # noqa: N802 - the name http.server calls
        path = self.path.partition("?")[0]
        if self.server.intercept and self.server.intercept(self):
            return
        if path in self.server.files:
            self.reply(HTTPStatus.OK, *self.server.files[path])
        else:
            super().do_GET()

    def reply(self, status, body, headers):
        self.server.sent.append(Sent(self.path, status, 0 if self.command == "HEAD" else len(body)))
        super().reply(status, body, {**headers, **self.server.headers})


class Host(Server):
    """Serves the built site at /, and the checkout's web/, tests/ and node_modules/ beside it.

    `headers` go on every reply. `intercept(handler)` may answer a request and return True.
    """

    def __init__(self, dist):
        mounts = {f"/{name}/": ROOT / name for name in ("web", "tests", "node_modules")}
        mounts["/"] = dist
        public = {prefix: Mount(folder, public=True) for prefix, folder in mounts.items()}
        super().__init__(public, handler=HostHandler)
        self.files = {}
        self.headers = {}
        self.sent = []
        self.intercept = None

    def add(self, path, body, headers=None):
        """Serve text or bytes at a path, and give its URL."""
        kind = content_type(path)
        if isinstance(body, str):
            body, kind = body.encode(), f"{kind}; charset=utf-8"
        path = path.lstrip("/")
        self.files[f"/{path}"] = (body, {"Content-Type": kind, **(headers or {})})
        return self.url + path

    def add_stock_pyodide(self, folder):
        self.mounts["/stock-pyodide/"] = Mount(write_stock_pyodide(folder), public=True)
        return f"{self.url}stock-pyodide/"
