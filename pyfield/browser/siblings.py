"""Lets a `data-python` file import the modules, and read the files, beside it on the server."""

from __future__ import annotations

import builtins
import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from importlib.machinery import ModuleSpec
from types import CodeType, FrameType, ModuleType
from typing import Any

from . import programs

# Gives the bytes at a URL that is relative to the `data-python` file, or None if there is none.
Download = Callable[[str], bytes | None]
Guard = Callable[[CodeType], CodeType]


class SiblingImporter:
    """Stands last on sys.meta_path, so it only sees imports that were about to fail."""

    def __init__(self, download: Download, guard: Guard) -> None:
        self._download, self._guard = download, guard

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        parent = sys.modules.get(name.rpartition(".")[0])
        if path is not None and getattr(parent, "__loader__", None) is not self:
            return None
        # Libraries try many optional imports, and each would be a request.
        if not _is_asked_by_user():
            return None
        stem = name.replace(".", "/")
        for file, is_package in ((f"{stem}.py", False), (f"{stem}/__init__.py", True)):
            source = self._download(file)
            if source is not None:
                spec = ModuleSpec(
                    name,
                    self,  # type: ignore[arg-type]  # importlib.abc is slow to import
                    origin=file,
                    loader_state=source,
                    is_package=is_package,
                )
                spec.has_location = True
                return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        spec, file = vars(module)["__spec__"], vars(module)["__file__"]
        source = programs.register(programs.decode(spec.loader_state, file), file, imported=True)
        exec(self._guard(compile(source, file, "exec", dont_inherit=True)), vars(module))


def is_fallback(name: str, content_type: str, content: bytes) -> bool:
    """Whether a host sent its own page for a missing file, by the rule of web/runtime/source.js."""
    is_html = "html" in content_type and re.match(rb"[^!-~]*<", content) is not None
    return is_html and not name.lower().endswith(("htm", "html"))


def _fetching(function: Callable[..., Any], download: Download) -> Callable[..., Any]:
    """`open` or `os.stat`, but a file that a user's code finds missing is fetched first."""

    @wraps(function)
    def call(*args: Any, **options: Any) -> Any:
        try:
            return function(*args, **options)
        except FileNotFoundError as error:
            name = os.path.relpath(os.fsdecode(error.filename or "."))
            content = download(name) if name[0] != "." and _has_user_on_stack() else None
            if content is None:
                raise
        os.makedirs(os.path.dirname(name) or ".", exist_ok=True)  # noqa: PTH103, PTH120
        with io.FileIO(name, "w") as file:
            file.write(content)
        return function(*args, **options)

    return call


def _has_user_on_stack() -> bool:
    frame: FrameType | None = sys._getframe(2)
    # A traceback looks for the source of each of its frames.
    while frame and frame.f_globals.get("__name__") != "linecache":
        if programs.is_users(frame.f_code.co_filename):
            return True
        frame = frame.f_back
    return False


def _is_asked_by_user() -> bool:
    frame: FrameType | None = sys._getframe(2)
    while frame and "importlib" in frame.f_globals.get("__name__", ""):
        frame = frame.f_back
    return frame is not None and programs.is_users(frame.f_code.co_filename)


def enable(download: Download, guard: Guard) -> None:
    """`open` and `os.stat` are replaced, as it is libraries that call them for the user.

    An audit hook would not do: `np.loadtxt` first asks whether the file exists, which has no event.
    """
    if not any(isinstance(finder, SiblingImporter) for finder in sys.meta_path):
        sys.meta_path.append(SiblingImporter(download, guard))
        builtins.open = io.open = _fetching(io.open, download)
        os.stat = _fetching(os.stat, download)
