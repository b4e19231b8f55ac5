"""Lets a `data-python` file import the modules and packages beside it on the server."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType

from . import programs

# Gives the bytes at a URL that is relative to the `data-python` file, or None if there is none.
Download = Callable[[str], bytes | None]


class SiblingImporter:
    """Stands last on sys.meta_path, so it only sees imports that were about to fail."""

    def __init__(self, download: Download) -> None:
        self._download = download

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
            # The host of a single-page app answers with HTML for a missing file.
            if source is not None and not source.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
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
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))


def _is_asked_by_user() -> bool:
    frame: FrameType | None = sys._getframe(2)
    while frame and "importlib" in frame.f_globals.get("__name__", ""):
        frame = frame.f_back
    return frame is not None and programs.is_users(frame.f_code.co_filename)


def enable(download: Download) -> None:
    if not any(isinstance(finder, SiblingImporter) for finder in sys.meta_path):
        sys.meta_path.append(SiblingImporter(download))
