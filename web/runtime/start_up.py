"""Runs as `sitecustomize`, and makes Python's start cheaper until `finish` is called."""

import gc
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import SourcelessFileLoader
from types import ModuleType

# The standard library tries these, and does without.
SKIPPED = ("ssl", "bz2", "lzma", "compression.zstd", "nt", "_winapi", "msvcrt", "_wmi")
# These are imported at the start, and seldom used.
DEFERRED = ("_colorize", "pickle", "platform", "difflib")
# The build lists each module of the first download here, with its bytecode file.
with open(f"{__file__}.index", "rb") as index:  # noqa: PTH123 - pathlib is not loaded yet
    FILES = dict(line.split() for line in index.read().decode().splitlines())


class Deferring(SourcelessFileLoader):
    """Runs a module when one of its names is first asked for."""

    def exec_module(self, module: ModuleType) -> None:
        def load(name: str) -> object:
            if name == "__path__":
                raise AttributeError(name)
            del module.__getattr__
            SourcelessFileLoader.exec_module(self, module)
            return getattr(module, name)

        vars(module)["__getattr__"] = load


class Index:
    """Spares each import a search of the file system, where every call crosses to JavaScript."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        file = FILES.get(name)
        if file is None:
            return None
        folder, cached, base = file.rpartition("/__pycache__/")
        origin = f"{folder}/{base.partition('.')[0]}.py" if cached else file
        loader = Deferring if name in DEFERRED else SourcelessFileLoader
        spec = ModuleSpec(name, loader(name, file), origin=origin)
        spec.has_location, spec.cached = True, file
        if "/__init__." in file:
            spec.submodule_search_locations = [origin.rpartition("/")[0]]
        return spec


def finish() -> None:
    sys.meta_path.remove(Index)
    for name in SKIPPED:
        del sys.modules[name]
    gc.freeze()
    gc.enable()


# Start-up makes little garbage, and looking for it costs a twentieth of the time.
gc.disable()
sys.modules.update(dict.fromkeys(SKIPPED))  # type: ignore[arg-type]
sys.meta_path.insert(len(sys.meta_path) - 1, Index)
